"""The rules, in a folder for each mechanic. They touch no file, clock or global random source."""
