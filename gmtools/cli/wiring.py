"""The commands that connect the buttons to this Python."""

from gmtools.cli.output import reporting


def setup() -> None:
    """Tell the buttons in Excel to use this installation."""
    from gmtools.hosts.wiring import wire

    with reporting():
        for path in wire():
            print(f"Wrote {path}")


COMMANDS = (setup,)
