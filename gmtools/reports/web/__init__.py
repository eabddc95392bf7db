"""What the pages carry: their styles and scripts, and the data from which they draw the map."""

from functools import cache
from pathlib import Path

import msgspec

_ENCODER = msgspec.json.Encoder(decimal_format="number")


@cache
def asset(name: str) -> str:
    """The text of a file in this folder."""
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


def data_block(name: str, value: object) -> str:
    """A value for a page's script to read. No text in it can end the block or open a tag."""
    text = _ENCODER.encode(value).replace(b"<", rb"\u003c").decode()
    return f'<script type="application/json" id="{name}">{text}</script>\n'
