"""The commands that take in the players' posts."""

COMMANDS = ()
