"""MG-01 to MG-24: the treasury, trade, satisfaction and blocs."""
