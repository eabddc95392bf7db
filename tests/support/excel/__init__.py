"""What stands in for Excel: a model of it, and the two bridges by which xlwings reaches one."""
