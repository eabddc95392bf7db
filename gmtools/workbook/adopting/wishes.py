"""The GM's corrections to a mapping, such as `Nations.Colour` for `Flag`."""

from collections.abc import Mapping, Sequence

from gmtools.names import closest, squeeze, tidy
from gmtools.problems import InputError, Problem, quote
from gmtools.workbook.naming import NONE, Key, key
from gmtools.workbook.sheets import TABLES

Wishes = Mapping[Key, str]


def read_wishes(mapping: Mapping[str, str], sheets: Sequence[str] = ()) -> Wishes:
    """With `sheets`, a name with no full stop in it is a column of any of those."""
    names = {key(table.title): table.title for table in TABLES} | {
        key(table.title, column.name): f"{table.title}.{column.name}"
        for table in TABLES
        for column in table.columns
    }
    spellings = {
        key(table.title, spelt): key(table.title, column.name)
        for table in TABLES
        for column in table.columns
        for spelt in column.aliases
    } | {known: known for known in names}
    wishes, problems = dict[Key, str](), []
    for ours, theirs in mapping.items():
        full = [f"{sheet}.{ours}" for sheet in sheets if "." not in ours] or [ours]
        keys = [spellings[k] for name in full if (k := key(*name.split(".", 1))) in spellings]
        wishes |= dict.fromkeys(keys, NONE if squeeze(theirs) == NONE else tidy(theirs) or NONE)
        if not keys:
            near = closest(full[0], names.values()) or "Nations.Colour"
            message = f"gmtools has no sheet or column {quote(ours)}. Write, say, {near}."
            problems.append(Problem("", message))
    if problems:
        raise InputError(problems)
    return wishes
