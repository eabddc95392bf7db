"""Keeps two gmtools processes out of each other's way."""

import hashlib
import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path


@contextmanager
def exclusive(name: str, wait: float = 0) -> Iterator[bool]:
    """Gives False if another process still holds `name` after `wait` seconds.

    SQLite's lock is the one that Python has on every system, and it ends with its process.
    """
    key = hashlib.sha256(f"{os.getenv('USER')} {name}".encode("utf-8", "replace")).hexdigest()[:16]
    with ExitStack() as held:
        try:
            path = Path(tempfile.gettempdir(), f"gmtools-{key}.lock")
            lock = held.enter_context(closing(sqlite3.connect(path, timeout=wait)))
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
            free = True
        except (OSError, sqlite3.Error) as error:  # With nowhere to keep a lock, go without.
            free = getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY
        yield free
