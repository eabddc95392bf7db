"""Gets past a sheet's protection and its filters for a write, and puts them back.

xlwings has no calls for these, so they use Excel's Windows interface. On a Mac they fail and do
nothing: a protected sheet is then reported, and filtered rows are written one by one.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any

from gmtools.hosts.excel.sheet import LiveSheet

_AND, _OR, _VALUES = 1, 2, 7
_ALLOWANCES = (
    *("AllowFormattingCells", "AllowFormattingColumns", "AllowFormattingRows"),
    *("AllowInsertingColumns", "AllowInsertingRows", "AllowInsertingHyperlinks"),
    *("AllowDeletingColumns", "AllowDeletingRows"),
    *("AllowSorting", "AllowFiltering", "AllowUsingPivotTables"),
)


@contextmanager
def unprotected(sheet: LiveSheet) -> Iterator[None]:
    """Only protection with no password, which is there against slips of the hand."""
    with ExitStack() as afterwards:
        with suppress(Exception):
            if (api := sheet.sheet.api).ProtectContents:
                options = {name: getattr(api.Protection, name) for name in _ALLOWANCES}
                options.update(
                    DrawingObjects=api.ProtectDrawingObjects, Scenarios=api.ProtectScenarios
                )
                api.Unprotect("")  # With no argument at all, Excel would ask for the password.
                afterwards.callback(_quietly, partial(api.Protect, Contents=True, **options))
        yield


@contextmanager
def unfiltered(sheet: LiveSheet) -> Iterator[None]:
    """A filter by colour or by date cannot be read back, so it stays on."""
    with ExitStack() as afterwards:
        with suppress(Exception):
            for owner in (*(found.table.api for found in sheet.tables), sheet.sheet.api):
                if (active := owner.AutoFilter) is not None and active.FilterMode:
                    fields = list(_fields(active.Filters))
                    active.ShowAllData()
                    for field in fields:
                        afterwards.callback(_quietly, partial(_filter, owner, field))
        yield


def _fields(filters: Any) -> Iterator[dict[str, object]]:
    for number in range(1, filters.Count + 1):
        if (field := filters.Item(number)).On:
            operator = field.Operator
            if operator not in (0, _AND, _OR, _VALUES):
                raise ValueError("not a filter that can be made again")
            yield {
                "Field": number,
                "Criteria1": field.Criteria1,
                **({"Operator": operator} if operator else {}),
                **({"Criteria2": field.Criteria2} if operator in (_AND, _OR) else {}),
            }


def _filter(owner: Any, field: dict[str, object]) -> None:
    """The range is asked for anew, since its table may have grown."""
    owner.AutoFilter.Range.AutoFilter(**field)


def _quietly(restore: Callable[[], object]) -> None:
    """The edits are made by now, and must not be reported as failed for want of this."""
    with suppress(Exception):
        restore()
