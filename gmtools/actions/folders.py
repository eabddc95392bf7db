"""Fills a folder with a turn's files, in place of those that were published there before.

A list in the folder says which files are ours, and what each held. Only those are ever removed.
"""

import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from itertools import chain, count
from pathlib import Path

from gmtools.hosts import files, locks
from gmtools.hosts.outputs import KEPT, Digests, digest, holds, list_bytes, read_list, unused
from gmtools.hosts.swapping import swap
from gmtools.problems import InputError, Problem

LIST = ".gmtools-published.json"
_PARTS = ("public", "private", "gm")
_OURS = re.compile(r"(public|private|gm)/[^/\\:.\x00][^/\\:\x00]{0,200}")
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|conin|conout|(com|lpt)[\d¹²³])")
_LONGEST_NAME = 80
"""In bytes, which leaves room for the folder on Windows."""


def file_names(names: Iterable[str]) -> dict[str, str]:
    """For each name, one that any system takes, and that differs from the others by more than case.

    A name that needs no change keeps it, whatever others would come out the same.
    """
    safe, taken = {name: _safe(name) for name in names}, set[str]()
    for name in sorted(safe, key=lambda name: (safe[name] != name, name)):
        options = chain([safe[name]], (f"{safe[name]} ({n})" for n in count(2)))
        safe[name] = next(option for option in options if _key(option) not in taken)
        taken.add(_key(safe[name]))
    return safe


def _key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).upper().casefold()


def _safe(name: str) -> str:
    kept = (c if unicodedata.category(c)[0] in "LMN" or c in "-'" else " " for c in name)
    words = unicodedata.normalize("NFC", " ".join("".join(kept).split()))
    short = words.encode()[:_LONGEST_NAME].decode(errors="ignore").strip(" -'") or "Nation"
    return f"{short} (nation)" if _DEVICE.fullmatch(short) else short


def _check(folder: Path, fresh: Digests, old: Digests) -> None:
    for path in (folder, *sorted({(folder / name).parent for name in fresh})):
        if os.path.lexists(path) and not path.is_dir():
            raise InputError(f"{path} is a file. Move it away, or name another folder.")
    ours, advice = set(map(_key, old)), "Move it away, or publish to another folder."
    problems = [
        Problem(str(path), f"gmtools did not write this, and will not replace it. {advice}")
        for name in fresh
        if os.path.lexists(path := folder / name)
        and _key(name) not in ours
        and not holds(path, fresh[name])
    ]
    if problems:
        raise InputError(problems)


def _plan(folder: Path, fresh: Digests) -> tuple[dict[Path, Path | None], set[str]]:
    """Where each old file goes, if anywhere, and the files that are right as they are."""
    old = {name: held for name, held in read_list(folder / LIST).items() if _OURS.fullmatch(name)}
    _check(folder, fresh, old)
    dropped = {_key(name) for name in old.keys() - fresh.keys()}
    right = {n for n in fresh if _key(n) not in dropped and holds(folder / n, fresh[n])}
    going: dict[Path, Path | None] = {}
    for name in sorted(old.keys() - right):
        if holds(path := folder / name, old[name]):
            files.check_writable(path)
            going[path] = None
        elif os.path.lexists(path):
            files.check_closed(path)
            going[path] = unused(folder / KEPT / path.name, set(filter(None, going.values())))
    return going, right


def fill(folder: Path, contents: Mapping[str, bytes]) -> list[Problem]:
    """All or nothing. One of our files that the GM has changed is moved aside, with a warning."""
    fresh, listing = {name: [digest(data)] for name, data in contents.items()}, folder / LIST
    with locks.exclusive(f"publishing in {folder.resolve()}", wait=30) as free:
        if not free:
            raise InputError(f"Another gmtools is publishing in {folder}. Wait for it to end.")
        try:
            going, right = _plan(folder, fresh)
            leftovers = [d for part in ("", *_PARTS) for d in (folder / part).glob(files.DRAFTS)]
        except OSError as error:
            culprit = error.filename or folder
            raise InputError(f"{culprit} cannot be replaced: {files.reason(error)}.") from None
        # The old list goes last and the new one comes first, so that even if the power fails,
        # each file of ours that is there is on the list that is there.
        coming = {folder / name: data for name, data in contents.items() if name not in right}
        going |= {listing: None} if os.path.lexists(listing) else {}
        warnings = swap(going, {listing: list_bytes(fresh)} | coming)
        files.remove(leftovers)
    for path, kept in going.items():
        if kept:
            name = path.relative_to(folder).as_posix()
            message = f"You had changed {name}, so your version is now {KEPT}/{kept.name}."
            warnings.append(Problem("", message))
    return warnings
