"""What each resolve changed: to undo it, and to tell the GM's own edits from ours."""
