"""Plays a sample game in memory."""

import gmtools
from gmtools.workbook.making.memory import MemoryBook
from gmtools.workbook.making.samples import Sample


def replay(name, stops=(None,)):
    """The book after the last turn, and each turn's events. `stops` are the stages to pause at."""
    sample = Sample.named(name)
    book, events = MemoryBook(sample.content()), {}
    for turn in sample.turns:
        sample.type_turn(book, turn)
        events[turn] = [e for stop in stops for e in gmtools.resolve(book, until=stop).events]
    return book, events


def fresh_updates(name, book):
    """Each turn's public update, by the file that stores it."""
    sample = Sample.named(name)
    return {
        sample.folder / "updates" / f"turn-{turn}.md": gmtools.export(
            book, turn=turn, format="markdown"
        )
        for turn in sample.turns
    }
