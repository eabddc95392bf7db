"""A file that another program holds, with Windows' refusals played by a mock.

tests/installed/test_windows.py has the same under Wine.
"""

import errno
import os
from types import SimpleNamespace

import pytest

import gmtools
from gmtools.hosts import files


@pytest.fixture
def holder(game_xlsx, monkeypatch):
    """It holds the workbook for as long as gmtools pauses `holder.pauses` times."""
    held, rename, replace = SimpleNamespace(pauses=99, on_leaving=None), os.rename, os.replace

    def refusing(real, code):
        def move(source, target):
            if held.pauses > 0 and os.fspath(target) == str(game_xlsx):
                error = PermissionError(errno.EACCES, "Access is denied", source, None, target)
                error.winerror = code
                raise error
            real(source, target)

        return move

    def pause(seconds):
        held.pauses -= 1
        if held.pauses == 0 and held.on_leaving:
            game_xlsx.write_bytes(held.on_leaving)

    monkeypatch.setattr(os, "replace", refusing(replace, 5))
    monkeypatch.setattr(os, "rename", refusing(rename, 32))
    monkeypatch.setattr(files, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(files.time, "sleep", pause)
    return held


def test_a_held_workbook_is_said_to_be_held(game_xlsx, holder):
    before = game_xlsx.read_bytes()
    with pytest.raises(gmtools.InputError, match=r"another program has it open.*Close it there"):
        gmtools.resolve(game_xlsx)
    assert game_xlsx.read_bytes() == before and not files.backups_of(game_xlsx)


def test_a_short_hold_is_waited_out(game_xlsx, holder):
    before, holder.pauses = game_xlsx.read_bytes(), 3
    gmtools.resolve(game_xlsx)
    assert game_xlsx.read_bytes() != before


def test_what_the_holder_wrote_meanwhile_is_not_lost(game_xlsx, holder):
    holder.pauses, holder.on_leaving = 2, b"the GM's latest"
    with pytest.raises(gmtools.InputError, match="changed by something else"):
        gmtools.resolve(game_xlsx)
    assert game_xlsx.read_bytes() == b"the GM's latest"


def test_a_file_that_is_only_forbidden_is_not_called_held(game_xlsx):
    error = PermissionError(errno.EACCES, "Access is denied", str(game_xlsx))
    assert files.reason(error) == "access is denied"
