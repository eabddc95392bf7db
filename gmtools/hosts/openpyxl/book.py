"""An openpyxl Workbook as a host."""

from openpyxl import Workbook

from gmtools.hosts.openpyxl.mirroring import mirror
from gmtools.hosts.openpyxl.snapshot import snapshot
from gmtools.hosts.xlsx.book import Models, XlsxBook
from gmtools.problems import InputError


class OpenpyxlBook(XlsxBook):
    """A snapshot of a Workbook, which is read and edited by the same code as a file's bytes.

    The Workbook itself changes only on `write_back`, and no file does.
    """

    def __init__(self, workbook: object, models: Models) -> None:
        if not isinstance(workbook, Workbook):
            kind = type(workbook).__name__
            raise InputError(f"A book must be a path or an openpyxl Workbook, not {kind}.")
        self._workbook = workbook
        super().__init__(snapshot(workbook), models)

    def check_writable(self) -> None:
        if self._workbook.read_only:
            raise InputError("This Workbook cannot be changed. Load it without read_only.")

    def write_back(self, before: bytes, after: bytes) -> None:
        """Change the Workbook, which is like `before`, to be like `after`."""
        self.check_writable()
        if after != before:
            mirror(self._workbook, before, after)
