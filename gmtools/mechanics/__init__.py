"""The rules, in a folder for each mechanic. They touch no file, clock or global random source."""

from functools import cache
from importlib import import_module
from pkgutil import walk_packages


@cache
def import_all() -> None:
    """Have every mechanic declare its events and roll wordings. A turn loads only those in play."""
    for module in walk_packages(__path__, f"{__name__}."):
        import_module(module.name)
