"""The commands that the manual tells a GM to type, and what they should lead to."""

import re
import shlex
from pathlib import Path

from tests.samples.replay import same, stored_files

ROOT = Path(__file__).parents[2]
LARGEST_INSTALL = 220_000_000
_COMMITMENT = re.compile(rb"commitment for turn 8: (\w{64})")


def command(start, page="README.md"):
    """The words of the first command on a page that starts so."""
    text = (ROOT / page).read_text(encoding="utf-8")
    return shlex.split(re.search(rf"(?m)^{re.escape(start)}.*$", text)[0])


def size(folder):
    """In bytes, without bytecode."""
    found = (p for p in folder.rglob("*") if p.is_file() and not p.is_symlink())
    return sum(path.stat().st_size for path in found if path.suffix != ".pyc")


def differences_from_the_sample(published):
    """The stored files of the demo's turn that a folder, published as Markdown, does not match.

    Each demo draws its own dice for the next turn, so its commitment to those may differ.
    """
    stored = stored_files("demo")
    assert {name.partition("/")[0] for name in stored} == {"public", "private"}
    found = {name: (published / name).read_bytes() for name in stored}
    ours, theirs = (_COMMITMENT.search(f["public/update.md"])[1] for f in (found, stored))
    return [n for n in stored if not same(n, found[n].replace(ours, theirs), stored[n])]
