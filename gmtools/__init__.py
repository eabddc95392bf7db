"""gmtools resolves the turns of a forum nation game in its GM's own workbook.

The functions are loaded on first use, so that `gmtools --help` stays quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from gmtools.problems import InputError, Problem

if TYPE_CHECKING:
    from gmtools.actions.add_orders import add_orders, read_inbox
    from gmtools.actions.add_rules import add_rules
    from gmtools.actions.add_sign_ups import add_sign_ups
    from gmtools.actions.adopt import adopt
    from gmtools.actions.answer import answer, questions
    from gmtools.actions.autopilot import plan_autopilot
    from gmtools.actions.borders import draft_borders
    from gmtools.actions.check_and_resolve import check, preview, resolve
    from gmtools.actions.collect import collect
    from gmtools.actions.dice_checks import commitment, luck, verify
    from gmtools.actions.disputes import dispute
    from gmtools.actions.gm_dice import apply_battle, battle, roll
    from gmtools.actions.history import history
    from gmtools.actions.import_csv import import_csv, new_from_csv
    from gmtools.actions.maps import draw_map, map_png
    from gmtools.actions.new_game import demo, new
    from gmtools.actions.odds import odds_land, odds_ratio, odds_sea
    from gmtools.actions.own_files import copy_files, copy_template
    from gmtools.actions.publish import export, export_posts, publish
    from gmtools.actions.reminders import remind
    from gmtools.actions.send import send
    from gmtools.actions.simulate import simulate
    from gmtools.actions.try_formula import try_formula
    from gmtools.actions.undo import correct, undo

__all__ = [
    "InputError",
    "Problem",
    "add_orders",
    "add_rules",
    "add_sign_ups",
    "adopt",
    "answer",
    "apply_battle",
    "battle",
    "check",
    "collect",
    "commitment",
    "copy_files",
    "copy_template",
    "correct",
    "demo",
    "dispute",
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
    "plan_autopilot",
    "preview",
    "publish",
    "questions",
    "read_inbox",
    "remind",
    "resolve",
    "roll",
    "send",
    "simulate",
    "try_formula",
    "undo",
    "verify",
]

_ACTIONS = {
    "add_orders": ("add_orders", "read_inbox"),
    "add_rules": ("add_rules",),
    "add_sign_ups": ("add_sign_ups",),
    "adopt": ("adopt",),
    "import_csv": ("import_csv", "new_from_csv"),
    "answer": ("answer", "questions"),
    "autopilot": ("plan_autopilot",),
    "borders": ("draft_borders",),
    "check_and_resolve": ("check", "preview", "resolve"),
    "collect": ("collect",),
    "dice_checks": ("commitment", "luck", "verify"),
    "disputes": ("dispute",),
    "gm_dice": ("apply_battle", "battle", "roll"),
    "history": ("history",),
    "maps": ("draw_map", "map_png"),
    "new_game": ("demo", "new"),
    "odds": ("odds_land", "odds_ratio", "odds_sea"),
    "own_files": ("copy_files", "copy_template"),
    "publish": ("export", "export_posts", "publish"),
    "reminders": ("remind",),
    "send": ("send",),
    "simulate": ("simulate",),
    "try_formula": ("try_formula",),
    "undo": ("correct", "undo"),
}


def __getattr__(name: str) -> object:
    for module, names in _ACTIONS.items():
        if name in names:
            return getattr(import_module(f"gmtools.actions.{module}"), name)
    raise AttributeError(f"module 'gmtools' has no attribute {name!r}")
