"""Making a new workbook: its rows from text data, its look, and its macros."""
