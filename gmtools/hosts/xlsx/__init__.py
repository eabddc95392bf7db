"""An .xlsx or .xlsm file, read and patched in place of being loaded and saved whole."""
