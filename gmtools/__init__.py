"""gmtools resolves the turns of a forum nation game in its GM's own workbook.

The functions are loaded on first use, so that `gmtools --help` stays quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from gmtools.problems import InputError, Problem

if TYPE_CHECKING:
    from gmtools.actions.adopting import adopt
    from gmtools.actions.bordering import draft_borders
    from gmtools.actions.calculating import odds_land, odds_ratio, odds_sea
    from gmtools.actions.correcting import correct
    from gmtools.actions.exporting import export, export_posts
    from gmtools.actions.fairness import commitment, luck
    from gmtools.actions.history import history
    from gmtools.actions.importing import import_csv, new_from_csv
    from gmtools.actions.mapping import draw_map, map_png
    from gmtools.actions.ordering import add_orders, read_inbox
    from gmtools.actions.previewing import preview
    from gmtools.actions.publishing import publish
    from gmtools.actions.resolving import check, resolve
    from gmtools.actions.starting import demo, new
    from gmtools.actions.templating import copy_template
    from gmtools.actions.undoing import undo
    from gmtools.actions.verifying import verify

__all__ = [
    "InputError",
    "Problem",
    "add_orders",
    "adopt",
    "check",
    "commitment",
    "copy_template",
    "correct",
    "demo",
    "draft_borders",
    "draw_map",
    "export",
    "export_posts",
    "history",
    "import_csv",
    "luck",
    "map_png",
    "new",
    "new_from_csv",
    "odds_land",
    "odds_ratio",
    "odds_sea",
    "preview",
    "publish",
    "read_inbox",
    "resolve",
    "undo",
    "verify",
]

_ACTIONS = {
    "add_orders": "ordering",
    "adopt": "adopting",
    "check": "resolving",
    "commitment": "fairness",
    "copy_template": "templating",
    "correct": "correcting",
    "demo": "starting",
    "draft_borders": "bordering",
    "draw_map": "mapping",
    "export": "exporting",
    "export_posts": "exporting",
    "history": "history",
    "import_csv": "importing",
    "luck": "fairness",
    "map_png": "mapping",
    "new": "starting",
    "new_from_csv": "importing",
    "odds_land": "calculating",
    "odds_ratio": "calculating",
    "odds_sea": "calculating",
    "preview": "previewing",
    "publish": "publishing",
    "read_inbox": "ordering",
    "resolve": "resolving",
    "undo": "undoing",
    "verify": "verifying",
}


def __getattr__(name: str) -> object:
    if name not in _ACTIONS:
        raise AttributeError(f"module 'gmtools' has no attribute {name!r}")
    return getattr(import_module(f"gmtools.actions.{_ACTIONS[name]}"), name)
