"""Fills a folder with a turn's files, in place of those that were published there before.

A list in the folder says which files are ours, and what each held. Only those are ever removed.
"""

import hashlib
import json
import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from itertools import chain, count
from pathlib import Path

from gmtools.hosts import files
from gmtools.problems import InputError, Problem

LIST = ".gmtools-published.json"
KEPT = "kept"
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


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _read_list(folder: Path) -> dict[str, list[str]]:
    try:
        listed = json.loads((folder / LIST).read_bytes())
        return {name: list(listed[name]) for name in listed if _OURS.fullmatch(name)}
    except (OSError, ValueError, TypeError, IndexError):
        return {}


def _write_list(folder: Path, listed: Mapping[str, list[str]]) -> None:
    files.save(folder / LIST, json.dumps(listed, indent=0, sort_keys=True).encode("ascii"))


def _holds(path: Path, digests: Iterable[str]) -> bool:
    return not path.is_symlink() and path.is_file() and _digest(path.read_bytes()) in digests


def _check(folder: Path, fresh: Mapping[str, list[str]], old: Mapping[str, list[str]]) -> None:
    for path in (folder, *sorted({(folder / name).parent for name in fresh})):
        if os.path.lexists(path) and not path.is_dir():
            raise InputError(f"{path} is a file. Move it away, or name another folder.")
    ours, advice = set(map(_key, old)), "Move it away, or publish to another folder."
    problems = [
        Problem(str(path), f"gmtools did not write this, and will not replace it. {advice}")
        for name in fresh
        if os.path.lexists(path := folder / name)
        and _key(name) not in ours
        and not _holds(path, fresh[name])
    ]
    if problems:
        raise InputError(problems)
    for name in old:
        files.check_writable(folder / name)


def _set_aside(folder: Path, name: str) -> Problem:
    path, kept = folder / name, folder / KEPT
    names = chain([path.name], (f"{n} {path.name}" for n in count(2)))
    target = next(kept / option for option in names if not os.path.lexists(kept / option))
    kept.mkdir(exist_ok=True)
    path.rename(target)
    return Problem("", f"You had changed {name}, so your version is now {KEPT}/{target.name}.")


def fill(folder: Path, contents: Mapping[str, bytes]) -> list[Problem]:
    """One of our files that the GM has changed is moved aside, with a warning."""
    fresh, old = {name: [_digest(data)] for name, data in contents.items()}, _read_list(folder)
    warnings = []
    try:
        _check(folder, fresh, old)
        # Both are listed first, so that a run that is cut short leaves no file of ours unknown.
        _write_list(folder, {name: old.get(name, []) + fresh.get(name, []) for name in old | fresh})
        for name, digests in old.items():
            if _holds(folder / name, digests + fresh.get(name, [])):
                (folder / name).unlink()
            elif os.path.lexists(folder / name):
                warnings.append(_set_aside(folder, name))
    except OSError as error:
        reason = (error.strerror or "it is in use").lower()
        raise InputError(f"{error.filename or folder} cannot be replaced: {reason}.") from None
    for name, data in contents.items():
        files.save(folder / name, data)
    _write_list(folder, fresh)
    return warnings
