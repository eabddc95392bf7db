"""Whatever fails while a folder is filled, it is left wholly old or wholly new."""

import errno
import os
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

import gmtools
from gmtools.actions import publish

OLD = {
    "public/update-1-of-2.txt": b"one",
    "public/update-2-of-2.txt": b"two",
    "public/map.png": b"old map",
    "public/chart.png": b"same",
    "private/Cuba.txt": b"old Cuba",
    "private/Peru.txt": b"old Peru",
}
NEW = {
    "public/update.txt": b"all",
    "public/map.png": b"new map",
    "public/chart.png": b"same",
    "private/Cuba.txt": b"new Cuba",
    "gm/edition.html": b"all of it",
}
THE_GMS = {"public/flag.png": b"flag", "kept/Cuba.txt": b"edited"}


def tree(folder):
    """With hidden files and empty folders."""
    found = {p: p.is_file() and p.read_bytes() for p in folder.rglob("*")}
    return {path.relative_to(folder).as_posix(): data for path, data in found.items()}


def contents(folder):
    return {name: data for name, data in tree(folder).items() if data and name != publish.LIST}


@pytest.fixture
def folder(tmp_path):
    publish.fill(tmp_path, OLD)
    (tmp_path / "public/flag.png").write_bytes(b"flag")
    (tmp_path / "private/Cuba.txt").write_bytes(b"edited")
    return tmp_path


def fail(patch, calls, when, error):
    def failing(real):
        def call(*arguments, **options):
            if when(arguments):
                raise error
            return real(*arguments, **options)

        return call

    for name in calls:
        patch.setattr(os, name, failing(getattr(os, name)))


def hold_open(patch, path):
    """As a viewer on Windows does."""
    error = PermissionError(errno.EACCES, "It is being used by another process")
    calls = ("replace", "rename", "unlink", "remove")
    fail(patch, calls, lambda paths: path in map(Path, paths), error)


@pytest.mark.parametrize("name", [*sorted(OLD.keys() - {"public/chart.png"}), publish.LIST])
def test_a_file_that_is_held_open_is_named_and_nothing_changes(name, folder, monkeypatch):
    before = tree(folder)
    with monkeypatch.context() as patch, pytest.raises(gmtools.InputError) as caught:
        hold_open(patch, folder / name)
        publish.fill(folder, NEW)
    assert f"{folder / name} could not be replaced" in str(caught.value)
    assert tree(folder) == before
    publish.fill(folder, NEW)
    assert contents(folder) == NEW | THE_GMS


def test_a_file_that_does_not_change_may_stay_open(folder, monkeypatch):
    hold_open(monkeypatch, folder / "public/chart.png")
    publish.fill(folder, NEW)
    assert contents(folder) == NEW | THE_GMS


@pytest.mark.parametrize("is_first", [True, False], ids=["a new folder", "again"])
@pytest.mark.parametrize(
    "error", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()], ids=repr
)
def test_a_failure_at_each_step(is_first, error, folder, monkeypatch):
    target, before = folder / "out/turn-1" if is_first else folder, tree(folder)
    for step in count():
        calls = count()
        with monkeypatch.context() as patch:
            fail(patch, ("fsync", "rename"), lambda _, c=calls, s=step: next(c) == s, error)
            try:
                publish.fill(target, NEW)
                break
            except gmtools.InputError as caught:
                assert str(target) in str(caught) and "Make room on the disk" in str(caught)
            except KeyboardInterrupt:
                pass
        assert tree(folder) == before
    assert step >= 2 * len(NEW)
    assert contents(target) == (NEW if is_first else NEW | THE_GMS)


DIES = f"""
import itertools, os, pathlib, sys
from gmtools.actions import publish
steps, rename = itertools.count(), os.rename
os.rename = lambda *paths: os._exit(9) if next(steps) == int(sys.argv[2]) else rename(*paths)
publish.fill(pathlib.Path(sys.argv[1]), {NEW!r})
"""


@pytest.mark.parametrize("step", [2, 6, 8])
def test_after_a_kill_old_and_new_are_not_mixed_and_the_next_run_mends_it(step, folder):
    command = [sys.executable, "-c", DIES, folder, str(step)]
    assert subprocess.run(command, cwd=Path(__file__).parents[2]).returncode == 9
    left = contents(folder).items()
    assert not (left & (OLD.items() - NEW.items()) and left & (NEW.items() - OLD.items()))
    publish.fill(folder, NEW)
    assert contents(folder) == NEW | THE_GMS


def test_a_file_of_the_gms_that_differs_from_ours_only_by_case_is_not_replaced(folder):
    if (own := folder / "private/PERU.txt").exists():
        pytest.skip("this file system ignores case")
    own.write_bytes(b"the GM's")
    before = tree(folder)
    with pytest.raises(gmtools.InputError, match=r"PERU\.txt"):
        publish.fill(folder, {"private/PERU.txt": b"ours"})
    assert tree(folder) == before
