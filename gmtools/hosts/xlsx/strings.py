"""The shared strings, parsed a block at a time. Most of a long game's are in logs, and unread."""

import re
from itertools import islice

from gmtools.hosts.xlsx import xml

_ITEM = re.compile(rb"<(?:[\w.-]+:)?si[\s/>]")
_BLOCK = 1_000


class Strings(dict[str, str]):
    """By number, as a cell gives it."""

    def __init__(self, data: bytes) -> None:
        self._data = data = xml.plain(data)
        items = islice(_ITEM.finditer(data), 0, None, _BLOCK)
        can_be_cut = b"extLst>" not in data
        self._cuts = [*(item.start() for item in items), data.rfind(b"</")] if can_be_cut else []

    def __missing__(self, index: str) -> str:
        number = int(index)
        if str(number) not in self:
            self._load(number // _BLOCK)
        if str(number) not in self:
            raise IndexError(number)
        return self[str(number)]

    def _load(self, block: int) -> None:
        data, cuts, first = self._data, self._cuts, 0
        if len(cuts) > 2:
            data = data[: cuts[0]] + data[cuts[block] : cuts[block + 1]] + data[cuts[-1] :]
            first = block * _BLOCK
        for number, item in enumerate(xml.parse(data).iterfind(xml.tag("si")), first):
            self[str(number)] = xml.string_in(item)
