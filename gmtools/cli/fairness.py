"""The commands that check the dice."""

COMMANDS = ()
