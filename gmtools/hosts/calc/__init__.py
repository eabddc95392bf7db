"""A workbook that is open in LibreOffice Calc, reached through our extension."""
