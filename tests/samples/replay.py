"""Plays a sample game in memory, and compares what it publishes with what is stored."""

import io
import re
from base64 import b64decode
from difflib import unified_diff
from itertools import islice
from tempfile import TemporaryDirectory

from PIL import Image, ImageChops, ImageStat

import gmtools
from gmtools.actions.publish import publish
from gmtools.workbook.new_book.samples import Sample
from tests.support.books import cells

_EMBEDDED = re.compile(rb"base64,([\w+/=]{100,})")  # Not the blank one in the script of the map.
_NOT_STORED = ("public/map-named", "public/rules", "public/sign-up")
_PICTURES = (".png", ".gif")


def replay(name, stops=(None,)):
    """The book after the last turn, and each turn's events. `stops` are the stages to pause at."""
    sample = Sample.named(name)
    book, events = sample.content().in_memory(), {}
    for turn in sample.turns:
        sample.type_turn(book, turn)
        events[turn] = [e for stop in stops for e in gmtools.resolve(book, until=stop).events]
    return book, events


def fresh_updates(name, book):
    """Each turn's public update."""
    turns = Sample.named(name).turns
    return {turn: gmtools.export(book, turn=turn, format="markdown") for turn in turns}


def stored_folder(name):
    return Sample.named(name).folder / "published"


def stored_files(name):
    folder = stored_folder(name)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.glob("*/*")}


def fresh_files(book):
    """What is stored of the last turn: all that is public, and the two briefings with most news.

    A chronicle has the pictures, so of a game that is over only the update's posts are kept with
    it. The named map, the rules and the sign-up form are left out, to keep the samples small.
    """
    with TemporaryDirectory() as folder:
        written = publish(book, folder, formats="markdown").files
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in written}
    files = {n: data for n, data in files.items() if not n.startswith(_NOT_STORED)}
    briefings = (n for n in files if n.startswith("private/") and n.endswith(".md"))
    private = sorted(briefings, key=lambda n: -len(files[n].partition(b"\n## Turn ")[0]))
    kept = ("public/chronicle", "public/update") if "public/chronicle.html" in files else "public/"
    return {n: data for n, data in files.items() if n.startswith(kept) or n in private[:2]}


def same(name, one, other):
    """Text and cells exactly. Pictures loosely, since each system draws letters its own way."""
    if name.endswith(_PICTURES):
        return _alike(one, other)
    if name.endswith(".xlsx"):
        return cells(io.BytesIO(one)) == cells(io.BytesIO(other))
    ours, theirs = (_EMBEDDED.split(data.replace(b"\r\n", b"\n")) for data in (one, other))
    pictures = zip(map(b64decode, ours[1::2]), map(b64decode, theirs[1::2]), strict=True)
    return ours[::2] == theirs[::2] and all(_alike(*pair) for pair in pictures)


def difference(name, stored, fresh):
    """The start of a diff between the two, for a test that fails."""

    def lines(data):
        if name.endswith(".xlsx") and data:
            sheets = cells(io.BytesIO(data)).items()
            return [f"{title} {n}: {row}" for title, rows in sheets for n, row in rows.items()]
        return [] if name.endswith(_PICTURES) else _EMBEDDED.sub(b"", data).decode().splitlines()

    diff = unified_diff(lines(stored), lines(fresh), f"stored {name}", "fresh", n=1, lineterm="")
    return "\n".join(islice(diff, 60)) or f"{name}: a picture differs."


def _alike(one, other):
    small = [Image.open(io.BytesIO(png)).convert("RGB").resize((160, 100)) for png in (one, other)]
    return max(ImageStat.Stat(ImageChops.difference(*small)).mean) < 3
