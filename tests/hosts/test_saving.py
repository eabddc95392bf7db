"""Whatever happens during a save, the book is whole: as it was, or resolved."""

import errno
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

import gmtools
from gmtools.hosts import files
from tests.support.books import cells, table, type_in
from tests.support.games import problems
from tests.support.kept import kept_book

DIES_AT_A_STEP = """
import itertools, os, sys, gmtools
resolve, steps = gmtools.resolve, itertools.count(1)
def step(real):
    def run(*args):
        if next(steps) == int(sys.argv[2]): os._exit(9)
        real(*args)
        if next(steps) == int(sys.argv[2]): os._exit(9)
    return run
os.fsync, os.replace = step(os.fsync), step(os.replace)
resolve(sys.argv[1])
"""


def drafts(book):
    return list(book.parent.rglob("*.tmp"))


def test_the_backup_is_the_file_as_it_was_and_plays_the_same_turn(game_xlsx, tmp_path):
    before = game_xlsx.read_bytes()
    backup = gmtools.resolve(game_xlsx).backup
    assert backup.read_bytes() == before
    assert backup.name.endswith(" before turn 5 economy.xlsx")
    restored = backup.rename(tmp_path / "restored.xlsx")
    gmtools.resolve(restored)
    assert cells(restored) == cells(game_xlsx)
    assert not drafts(game_xlsx)


def test_backups_rotate_and_other_files_stay(tmp_path):
    book, other = tmp_path / "war [1].xlsx", tmp_path / "war [1] 2.xlsx"
    other.write_bytes(b"other")
    with files.backed_up(other, "turn 1") as others:
        kept = others.with_name("war [1] my own copy.xlsx")
        kept.touch()
    book.touch()
    steps = ("orders for turn {}", "answers for turn {}", "turn {} economy", "publishing turn {}")
    occasions = [step.format(turn) for turn in range(1, 27) for step in steps]
    for occasion in occasions:
        with files.backed_up(book, occasion):
            pass
    left = [backup.stem.partition(" before ")[2] for _, backup in files.backups_of(book)]
    assert left == [f"turn {turn} economy" for turn in (10, 20, 22, 23)] + occasions[-10:]
    assert others.exists() and kept.exists()


@pytest.mark.parametrize(
    ("lock", "program"), [("~$game.xlsx", "Excel"), (".~lock.game.xlsx#", "LibreOffice")]
)
def test_a_book_that_is_open_is_refused_but_can_be_checked(game_xlsx, lock, program):
    game_xlsx.with_name(lock).touch()
    assert f"open in {program}" in problems(game_xlsx)[""]
    assert "unsaved changes" in gmtools.check(game_xlsx).warnings[0].message


def test_a_read_only_book_is_refused_but_can_be_resolved_elsewhere(game_xlsx, tmp_path):
    game_xlsx.chmod(0o444)
    assert "read-only" in problems(game_xlsx)[""]
    assert table(gmtools.resolve(game_xlsx, output=tmp_path / "next.xlsx").saved, "Battle Log")


@pytest.mark.parametrize(("full_at", "words"), [(1, "No backup"), (2, "is as it was")])
def test_a_full_disk(game_xlsx, monkeypatch, full_at, words):
    writes = []

    def fsync(descriptor):
        writes.append(descriptor)
        if len(writes) == full_at:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    message = problems(game_xlsx)[""]
    assert words in message and "no space left" in message
    assert not drafts(game_xlsx) and not files.backups_of(game_xlsx)


@pytest.mark.parametrize("step", range(1, 9))
@pytest.mark.slow
def test_a_kill_at_each_step_of_a_save(game_xlsx, tmp_path, step):
    before = game_xlsx.read_bytes()
    resolved = gmtools.resolve(game_xlsx, output=tmp_path / "whole.xlsx").saved.read_bytes()
    command = [sys.executable, "-c", DIES_AT_A_STEP, game_xlsx, str(step)]
    assert subprocess.run(command, cwd=Path(__file__).parents[2]).returncode == 9
    assert game_xlsx.read_bytes() == (resolved if step == 8 else before)
    assert all(backup.read_bytes() == before for _, backup in files.backups_of(game_xlsx))

    for draft in drafts(game_xlsx):
        os.utime(draft, (0, time.time() - 7200))
    gmtools.resolve(game_xlsx, allow_empty=True)
    assert not drafts(game_xlsx)


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda book: type_in(book, "Orders", [{"Nation": "Cuba", "Order": "build 1 army"}]),
        gmtools.resolve,
    ],
    ids=["an edit", "another resolve"],
)
def test_a_file_that_changes_mid_run_is_left_as_changed(game_xlsx, monkeypatch, meanwhile):
    changed = []

    def save(*arguments):
        monkeypatch.undo()
        meanwhile(game_xlsx)
        changed.append(game_xlsx.read_bytes())
        files.save(*arguments)

    monkeypatch.setattr(files, "save", save)
    with pytest.raises(gmtools.InputError, match="changed by something else"):
        gmtools.resolve(game_xlsx)
    assert [game_xlsx.read_bytes()] == changed


@pytest.mark.slow
def test_of_two_resolves_at_once_only_one_counts(game_xlsx, tmp_path):
    once = gmtools.resolve(game_xlsx, output=tmp_path / "once.xlsx").saved
    command = [sys.executable, "-m", "gmtools", "resolve", game_xlsx]
    runs = [subprocess.Popen(command, cwd=Path(__file__).parents[2]) for _ in range(2)]
    assert sorted(run.wait() for run in runs) == [0, 1]
    assert game_xlsx.read_bytes() == once.read_bytes()
    assert len(files.backups_of(game_xlsx)) == 1


def test_a_lock_is_held_by_one_at_a_time(tmp_path):
    with files.exclusive(str(tmp_path)) as first, files.exclusive(str(tmp_path)) as second:
        assert first and not second
    with files.exclusive(str(tmp_path)) as later:
        assert later


@pytest.mark.skipif(os.name == "nt", reason="links and modes are POSIX")
def test_a_link_stays_a_link_and_the_mode_stays(game_xlsx, tmp_path):
    game_xlsx.chmod(0o600)
    (link := tmp_path / "link.xlsx").symlink_to(game_xlsx)
    backup = gmtools.resolve(link).backup
    assert link.is_symlink() and table(game_xlsx, "Battle Log")
    assert game_xlsx.stat().st_mode & 0o777 == backup.stat().st_mode & 0o777 == 0o600


FULL_DISK = """
import resource, signal, gmtools.cli
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
gmtools.cli.main()
"""


@pytest.mark.skipif(os.name == "nt", reason="a limit on the size of files is POSIX")
@pytest.mark.parametrize("more", [[], ["--output", "kept.xlsm"]], ids=["in place", "buttons"])
def test_writes_that_really_fail_while_adopting(tmp_path, more):
    before = kept_book(book := tmp_path / "kept.xlsx").read_bytes()
    command = [sys.executable, "-B", "-c", FULL_DISK, "adopt", book, *more]
    paths = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])}
    run = subprocess.run(command, cwd=tmp_path, env=paths, capture_output=True, text=True)
    assert run.returncode == 1 and "file too large" in run.stderr and "fault" not in run.stderr
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [book]
    assert book.read_bytes() == before
