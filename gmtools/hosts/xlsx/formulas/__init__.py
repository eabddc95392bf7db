"""The GM's formulas: what each reads, whether its saved value holds, and its value if not."""
