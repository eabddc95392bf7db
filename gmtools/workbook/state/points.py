"""The Map Points column, which only the map reads."""

import re

from gmtools.problems import Unreadable, quote
from gmtools.workbook.kinds import Kind, Typed, as_text

_NUMBER = re.compile(r"-?\d{1,9}(?:\.\d+)?")
_BETWEEN = re.compile(r"px|[xy×=:,;/|&()\[\]\s，；]|and", re.IGNORECASE)


class Points(Kind[tuple[tuple[int, int], ...]]):
    """Pairs of numbers, however they are set apart: `120,45; 300,88` or `(120, 45) (300, 88)`."""

    blank = ()

    def read(self, value: Typed) -> tuple[tuple[int, int], ...]:
        text = as_text(value)
        if not isinstance(value, str):
            raise Unreadable(
                f"{text} is one number, perhaps because the spreadsheet took the comma for part of"
                " it. Write the point in brackets, such as (120, 450)."
            )
        groups = [_BETWEEN.sub(" ", group).split() for group in text.split(";")]
        words = [word for group in groups for word in group]
        paired = all(len(group) % 2 == 0 for group in groups) or all(len(g) < 2 for g in groups)
        if not words or len(words) % 2 or not paired or not all(map(_NUMBER.fullmatch, words)):
            raise Unreadable(
                f"{quote(text)} is not a list of points. Give each as pixels across and down, such"
                " as 120,45; 300,88."
            )
        numbers = [int(float(word)) for word in words]
        return tuple(zip(numbers[::2], numbers[1::2], strict=True))


POINTS = Points()
