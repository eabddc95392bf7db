"""The data that ships with gmtools: presets, the world, macros and samples."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries the data inside the package; a checkout keeps it beside the package.
_ROOT = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent

TEMPLATES = _ROOT / "workbook_templates"
MACROS = _ROOT / "macros"
SAMPLES = _ROOT / "samples"

CELLS_MODULE, XLWINGS_MODULE = "GMToolsCells", "GMToolsXlwings"
"""The names of two VBA modules that Python calls back."""

PROJECT_NAME = "gmtools"
"""Given to xlwings' VBA module, which then reads gmtools.conf and leaves xlwings.conf alone."""


def release() -> str:
    """The version of this code. What pip recorded for a checkout may be older than the checkout."""
    import importlib.metadata
    import tomllib

    if _ROOT.parent == _PACKAGE:
        return importlib.metadata.version(PROJECT_NAME)
    with (_ROOT / "pyproject.toml").open("rb") as file:
        return str(tomllib.load(file)["project"]["version"])
