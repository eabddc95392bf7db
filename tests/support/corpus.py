"""Other people's workbooks, from the folder that GMTOOLS_CORPUS names."""

import os
from pathlib import Path

import pytest

from tests.support import strict

_FOLDER = os.environ.get("GMTOOLS_CORPUS")
FILES = sorted(Path(_FOLDER).glob("*.xls[xm]")) if _FOLDER else []
READABLE = [
    path
    for path in FILES
    if b"purl.oclc.org/ooxml" not in strict.parts(path.read_bytes())["_rels/.rels"]
]
"""All but those in the strict format."""
needs_corpus = pytest.mark.skipif(not FILES, reason="GMTOOLS_CORPUS names no folder of workbooks")
