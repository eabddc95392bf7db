"""All that uses openpyxl: a script's Workbook as a host, and new workbooks of plain values."""
