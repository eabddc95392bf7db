"""The GM's templates and map, of which a hidden sheet holds a copy for any other computer.

The sheet has a record for each file, and then the index, so that a look at its last row tells
whether anything has changed. It is no part of a turn: the Journal and Undo leave it alone.
"""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from gmtools import limits
from gmtools.cells import Edit, Host
from gmtools.core.columns import Setting
from gmtools.hosts import files
from gmtools.hosts.file_names import file_key, file_names
from gmtools.problems import Findings, InputError, Problem, quote
from gmtools.workbook import archive
from gmtools.workbook.packing import Record, Records
from gmtools.workbook.settings import SettingValues
from gmtools.workbook.sheets.logs import Archive, FilesSheet
from gmtools.workbook.sheets.rules import MAP_IMAGE, TEMPLATES, Settings
from gmtools.workbook.table import Tables

KINDS = (MAP_IMAGE, *TEMPLATES.values())
"""The picture comes first, so that a changed template does not have it written again."""
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".tif", ".tiff")
_TEXTS = (".j2", ".jinja", ".jinja2", ".txt", ".md", ".html")
_INDEX, _VERSIONS_KEPT = "index", 20


@dataclass(frozen=True)
class Stored:
    """`typed` is as Settings had it. `earlier` are the digests of the copies that it replaced."""

    typed: str
    digest: str
    saved_at: int
    earlier: tuple[str, ...] = ()


class OwnFile(NamedTuple):
    """`path` is None for the workbook's copy."""

    name: str
    data: bytes
    path: Path | None


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _limit(kind: Setting[str]) -> int:
    return limits.STORED_PICTURE if kind is MAP_IMAGE else limits.STORED_TEMPLATE


def _noun(kind: Setting[str]) -> str:
    return "picture" if kind is MAP_IMAGE else "template"


class OwnFiles:
    """A file on this computer outranks the workbook's copy, unless that copy has replaced it."""

    def __init__(self, host: Host, settings: SettingValues, folder: Path | None) -> None:
        self._host, self._settings, self._folder = host, settings, folder
        self._table = Tables(host, Findings()).open(FilesSheet, whole=False) if self._any else None
        self.warnings: list[Problem] = []

    @cached_property
    def _any(self) -> bool:
        return any(map(self._typed, KINDS)) or FilesSheet.title in self._host.sheet_names()

    def _typed(self, kind: Setting[str]) -> str:
        return files.typed_path(self._settings[kind])

    def _problem(self, kind: Setting[str], message: str) -> Problem:
        return Problem(self._settings.where(kind), message)

    def _records(self) -> Iterator[Record]:
        return iter(Records(self._table) if self._table else ())

    @cached_property
    def index(self) -> dict[str, Stored]:
        """By the name of the setting. It is empty if it is damaged, and is then made anew."""
        with suppress(InputError):
            if (last := next(self._records(), None)) and last.stage == _INDEX:
                return last.decode(dict[str, Stored])
        return {}

    def copy_of(self, kind: Setting[str]) -> bytes:
        """Raises InputError if it is damaged."""
        stored = next((record for record in self._records() if record.stage == kind.name), None)
        with suppress(InputError):
            data = stored.decode(bytes) if stored else b""
            if _digest(data) == self.index[kind.name].digest and len(data) <= _limit(kind):
                return data
        advice = "Put the file beside the workbook, or ask for it again."
        message = f"the workbook's copy of this {_noun(kind)} is damaged. {advice}"
        raise InputError([self._problem(kind, message)])

    @cached_property
    def plain_names(self) -> dict[str, str]:
        """What each copy is called when it is taken out: no folder, and an ending of its kind."""
        names: dict[str, str] = {}
        for kind in (kind for kind in KINDS if kind.name in self.index):
            path = PurePosixPath(files.typed_path(self.index[kind.name].typed))
            endings = _PICTURES if kind is MAP_IMAGE else _TEXTS
            ending = path.suffix if path.suffix.lower() in endings else endings[0]
            words = re.sub(r"(?<=\w)[_.](?=\w)", "-", path.stem)
            safe = file_names([words])[words]
            name = (path.stem if safe == words else safe) + ending
            is_taken = file_key(name) in map(file_key, names.values())
            names[kind.name] = f"{kind.name} {name}" if is_taken else name
        return names

    def _stored(self, kind: Setting[str]) -> Stored | None:
        """The copy of the file that Settings now names."""
        stored = self.index.get(kind.name)
        return stored if stored and stored.typed == self._typed(kind) else None

    def places(self, kind: Setting[str]) -> Iterator[Path]:
        """Where Settings says that the file is, and where its copy is taken out to."""
        if (typed := self._typed(kind)) and (self._folder or Path(typed).is_absolute()):
            yield (self._folder or Path()) / typed
        if self._folder and self._stored(kind):
            yield self._folder / self.plain_names[kind.name]

    def path(self, kind: Setting[str]) -> Path | None:
        # Path's own test fails on a name that is too long.
        return next(filter(os.path.isfile, self.places(kind)), None)

    def _read(self, kind: Setting[str], path: Path) -> bytes:
        try:
            return files.read_bytes(path)
        except InputError as error:
            raise InputError([self._problem(kind, f"{path.name}: {error}")]) from None

    def is_outdated(self, kind: Setting[str], path: Path, data: bytes) -> bool:
        """Whether the file is one that another GM has since replaced, and was not saved again."""
        stored = self.index.get(kind.name)
        is_earlier = stored and _digest(data) in stored.earlier and self._stored(kind)
        return bool(stored and is_earlier and int(path.stat().st_mtime) <= stored.saved_at)

    def find(self, kind: Setting[str]) -> OwnFile | None:
        """What Settings names, if anything. Raises InputError if it is nowhere."""
        if not (typed := self._typed(kind)):
            return None
        path, stored = self.path(kind), self._stored(kind)
        if path and not self.is_outdated(kind, path, data := self._read(kind, path)):
            if stored.digest != _digest(data) if stored else self._is_under_way():
                late = (
                    f"the workbook takes in {path.name} as it now is at its next change. To send it"
                    " to another GM before that, run gmtools files on it."
                )
                self._warn(kind, self._refusal(kind, path) or late)
            return OwnFile(path.name, data, path)
        if stored:
            if path:
                self._warn(kind, self._outdated(path))
            return OwnFile(self.plain_names[kind.name], self.copy_of(kind), None)
        wanted = (self._folder or Path()) / typed
        if self._folder is None and not wanted.is_absolute():
            message = (
                f"the workbook has no folder on this computer. Give the {_noun(kind)}'s full path."
            )
        else:
            message = (
                f"there is no {_noun(kind)} {quote(wanted.name)} in {wanted.parent.absolute()}."
            )
            message += " Check its name, " + (
                "with the ending such as .png."
                if kind is MAP_IMAGE
                else "or clear this cell to use the built-in one."
            )
        raise InputError([self._problem(kind, message)])

    def _is_under_way(self) -> bool:
        """Before that, the first resolve is sure to come."""
        return archive.last_stage(Tables(self._host, Findings()).glance(Archive)) is not None

    def _warn(self, kind: Setting[str], message: str) -> None:
        if (warning := self._problem(kind, message)) not in self.warnings:
            self.warnings.append(warning)

    @staticmethod
    def _outdated(path: Path) -> str:
        return (
            f"the workbook has a newer {path.name} than this computer, and uses that. To get"
            " it out,"
            " run gmtools files on the workbook. To go back to yours, save that file again."
        )

    def _refusal(self, kind: Setting[str], path: Path) -> str:
        """Why the file is not taken in.

        A mailed workbook must not collect any file that it names.
        """
        apart = "It works here, but another GM needs the file too."
        if path.stat().st_size > _limit(kind):
            most = f"{_limit(kind) // 1024**2} MB"
            return f"{path.name} is over the limit of {most} for a copy in the workbook. {apart}"
        real, folder = path.resolve(), self._folder and self._folder.resolve()
        below = real.relative_to(folder).parts if folder and real.is_relative_to(folder) else ["."]
        endings = _PICTURES if kind is MAP_IMAGE else _TEXTS[:3]
        if any(part.startswith(".") for part in below) and real.suffix.lower() not in endings:
            return f"to be copied into the workbook, {path.name} must be in its folder. {apart}"
        return ""

    def edits(self) -> list[Edit]:
        """What brings the copies up to date.

        One is dropped only if its file is on this computer.
        """
        index, fresh = dict(self.index), dict[str, bytes]()
        for kind in KINDS:
            with suppress(InputError, OSError):  # Whatever needs the file will say what is wrong.
                self._take_in(kind, index, fresh)
        if index == self.index or not (table := self._table):
            return []
        old = {record.stage: record.rows for record in self._records()}
        names = [kind.name for kind in KINDS if kind.name in index]
        pairs = takewhile(
            lambda p: p[0] == p[1] not in fresh, zip(names, reversed(old), strict=False)
        )
        staying = [name for name, _ in pairs]
        table.clear(row for name, rows in old.items() if name not in staying for row in rows)
        for kind in (kind for kind in KINDS if kind.name in names[len(staying) :]):
            try:
                data = fresh[kind.name] if kind.name in fresh else self.copy_of(kind)
            except InputError:
                del index[kind.name]
            else:
                Records(table).append(0, kind.name, data)
        if index:
            Records(table).append(0, _INDEX, index)
        edits = table.edits()
        if obstacles := table.findings.problems or self._host.obstacles(edits):
            lack = "Your templates and map are not copied into the workbook."
            self.warnings.append(Problem(obstacles[0].where, f"{obstacles[0].message} {lack}"))
            return []
        return edits

    def _take_in(
        self, kind: Setting[str], index: dict[str, Stored], fresh: dict[str, bytes]
    ) -> None:
        path, old = self.path(kind), index.get(kind.name)
        if path is None:
            is_here = old and self._folder and os.path.isfile(self._folder / old.typed)  # noqa: PTH113
            if is_here and not self._typed(kind):
                del index[kind.name]
        elif refusal := self._refusal(kind, path):
            self._warn(kind, refusal)
            index.pop(kind.name, None)
        elif self.is_outdated(kind, path, data := self._read(kind, path)):
            return
        elif not old or (old.typed, old.digest) != (self._typed(kind), _digest(data)):
            earlier = (*old.earlier, old.digest)[-_VERSIONS_KEPT:] if old else ()
            earlier = tuple(digest for digest in earlier if digest != _digest(data))
            saved_at = max(int(path.stat().st_mtime), old.saved_at if old else 0)
            index[kind.name] = Stored(self._typed(kind), _digest(data), saved_at, earlier)
            fresh[kind.name] = data


def files_of(host: Host, folder: Path | None) -> OwnFiles:
    """For any workbook, even one that is no game or has faults."""
    return OwnFiles(host, SettingValues(Tables(host, Findings())[Settings]), folder)
