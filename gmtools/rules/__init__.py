"""The rules. They touch no file, clock or global random source: dice are passed in."""
