"""Where a workbook lives. Each host reads cells and applies edits, and knows nothing of games."""
