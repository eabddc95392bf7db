"""Taking over a workbook that the GM already keeps, and tables that they bring."""
