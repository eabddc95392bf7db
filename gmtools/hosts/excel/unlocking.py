"""Gets past a sheet's protection and its filters for a write, and puts them back.

xlwings has no calls for these, so they use Excel's Windows interface. On a Mac they fail and do
nothing: a protected sheet is then reported, and filtered rows are written one by one.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import xlwings as xw

_ALLOWANCES = (
    *("AllowFormattingCells", "AllowFormattingColumns", "AllowFormattingRows"),
    *("AllowInsertingColumns", "AllowInsertingRows", "AllowInsertingHyperlinks"),
    *("AllowDeletingColumns", "AllowDeletingRows"),
    *("AllowSorting", "AllowFiltering", "AllowUsingPivotTables"),
)


@contextmanager
def unprotected(sheet: xw.Sheet) -> Iterator[None]:
    """Only protection with no password, which is there against slips of the hand."""
    with ExitStack() as afterwards:
        with suppress(Exception):
            if (api := sheet.api).ProtectContents:
                options = {name: getattr(api.Protection, name) for name in _ALLOWANCES}
                options.update(
                    DrawingObjects=api.ProtectDrawingObjects, Scenarios=api.ProtectScenarios
                )
                api.Unprotect("")  # With no argument at all, Excel would ask for the password.
                afterwards.callback(api.Protect, Contents=True, **options)
        yield


@contextmanager
def unfiltered(sheet: xw.Sheet) -> Iterator[None]:
    """The filter keeps its criteria, and afterwards goes by the new values."""
    with ExitStack() as afterwards:
        with suppress(Exception):
            owners = [sheet.api, *(table.api for table in sheet.tables)]
            for active in (owner.AutoFilter for owner in owners):
                if active is not None and active.FilterMode:
                    active.Range.EntireRow.Hidden = False
                    afterwards.callback(active.ApplyFilter)
        yield
