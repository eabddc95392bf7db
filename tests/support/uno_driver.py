"""Runs under the system's Python, which has UNO, and answers one JSON call a line.

Text that is set in a cell is taken as typed, as Excel takes it, and an apostrophe keeps it text.
"""

import json
import sys
import time

import uno
from com.sun.star.accessibility.AccessibleRole import TABLE
from com.sun.star.connection import NoConnectException


def connect(pipe):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
    for _ in range(1200):
        try:
            context = resolver.resolve(f"uno:pipe,name={pipe};urp;StarOffice.ComponentContext")
            return context.ServiceManager
        except NoConnectException:
            time.sleep(0.25)
    raise TimeoutError("LibreOffice did not start")


def option(name, value):
    return uno.createUnoStruct("com.sun.star.beans.PropertyValue", Name=name, Value=value)


def area_of(address):
    edges = (address.StartRow, address.StartColumn, address.EndRow, address.EndColumn)
    return [edge + 1 for edge in edges]


def grid_in(window):
    if window.AccessibleRole == TABLE:
        return window
    children = map(window.getAccessibleChild, range(window.AccessibleChildCount))
    return next(filter(None, (grid_in(child.AccessibleContext) for child in children)), None)


def words_in(window):
    children = map(window.getAccessibleChild, range(window.AccessibleChildCount))
    own = window.getText() if hasattr(window, "getText") else window.AccessibleName
    return " ".join([own, *(words_in(child.AccessibleContext) for child in children)])


class Driver:
    def __init__(self, pipe):
        create = self.create = connect(pipe).createInstance
        self.desktop = create("com.sun.star.frame.Desktop")
        self.dispatcher = create("com.sun.star.frame.DispatchHelper")
        self.document = None

    def open(self, url):
        previous = self.document
        self.document = self.desktop.loadComponentFromURL(url, "_blank", 0, ())
        if previous:
            previous.close(True)

    def save_copy(self, url):
        self.document.storeToURL(url, (option("FilterName", "Calc MS Excel 2007 XML"),))

    def dispatch(self, url):
        self.dispatcher.executeDispatch(self.document.CurrentController.Frame, url, "", 0, ())

    def basic(self, function, lines):
        """Call a function of our extension on the document."""
        url = f"vnd.sun.star.script:GMTools.Toolbar.{function}?language=Basic&location=application"
        script = self.document.getScriptProvider().getScript(url)
        return script.invoke((self.document, tuple(lines)), (), ())[0]

    def run(self, source):
        """Statements about `document`. What they leave in `result` is the answer."""
        scope = {"document": self.document, "uno": uno}
        exec(source, scope)
        return scope.get("result")

    def button(self, caption):
        layout = self.document.CurrentController.Frame.LayoutManager
        toolbar = layout.getElement("private:resource/toolbar/addon_org.gmtools.toolbar")
        items = toolbar.RealInterface.AccessibleContext if toolbar else None
        for index in range(items.AccessibleChildCount if items else 0):
            item = items.getAccessibleChild(index).AccessibleContext
            if item.AccessibleName == caption:
                corner, size = item.getLocationOnScreen(), item.getSize()
                return corner.X + size.Width // 2, corner.Y + size.Height // 2
        return None

    def cell_on_screen(self, row, column):
        """A point just inside a cell of the sheet in view, if that has not been scrolled."""
        view = self.document.CurrentController
        corner = view.ActiveSheet.getCellByPosition(column - 1, row - 1).Position
        grid = grid_in(view.Frame.ComponentWindow.AccessibleContext).getLocationOnScreen()
        scale = 96 / 2540 * view.ZoomValue / 100
        return grid.X + round(corner.X * scale) + 20, grid.Y + round(corner.Y * scale) + 8

    def dialog_text(self):
        toolkit = self.document.CurrentController.Frame.ContainerWindow.Toolkit
        windows = (toolkit.getTopWindow(n).AccessibleContext for n in range(toolkit.TopWindowCount))
        return " ".join(words_in(w) for w in windows if w and w.AccessibleName == "gmtools")

    def clipboard(self):
        """What it holds, by type."""
        held = self.create("com.sun.star.datatransfer.clipboard.SystemClipboard").getContents()
        return {kind.MimeType: held.getTransferData(kind) for kind in held.getTransferDataFlavors()}

    def _sheet(self, name):
        return self.document.Sheets.getByName(name)

    def _range(self, sheet, area):
        top, left, bottom, right = (edge - 1 for edge in area)
        return self._sheet(sheet).getCellRangeByPosition(left, top, right, bottom)

    def used(self, sheet):
        cursor = self._sheet(sheet).createCursor()
        cursor.gotoEndOfUsedArea(False)
        return [1, 1, *area_of(cursor.RangeAddress)[2:]]

    def values(self, sheet, area):
        return self._range(sheet, area).getDataArray()

    def formulas(self, sheet, area):
        """Calc marks text that looks like something else, and Excel does not."""
        rows = self._range(sheet, area).getFormulaArray()
        return [[cell.removeprefix("'") for cell in row] for row in rows]

    def set_values(self, sheet, area, rows):
        cells = self._range(sheet, area)
        is_text = self.number_format(sheet, area) == "@"
        cells.setDataArray(
            [[v.removeprefix("'") if isinstance(v, str) else v for v in row] for row in rows]
        )
        for down, row in enumerate(rows):
            for across, value in enumerate(row):
                if isinstance(value, str) and value and value[0] != "'" and not is_text:
                    cells.getCellByPosition(across, down).FormulaLocal = value

    def number_format(self, sheet, area):
        parts = self._range(sheet, area).UniqueCellFormatRanges
        keys = {part.getByIndex(0).NumberFormat for part in parts}
        codes = {self.document.NumberFormats.getByKey(key).FormatString for key in keys}
        return codes.pop() if len(codes) == 1 else None

    def merged(self, sheet, area):
        return self._range(sheet, area).getIsMerged()

    def set_width(self, sheet, area, width):
        self._range(sheet, area).Columns.Width = width * 196

    def tables(self, sheet):
        number = self._sheet(sheet).RangeAddress.Sheet
        ranges = self.document.DatabaseRanges
        areas = {name: ranges.getByName(name).DataArea for name in ranges.ElementNames}
        return {name: area_of(area) for name, area in areas.items() if area.Sheet == number}

    def set_table(self, name, sheet, area):
        ranges, address = self.document.DatabaseRanges, self._range(sheet, area).RangeAddress
        if ranges.hasByName(name):
            ranges.getByName(name).setDataArea(address)
        else:
            ranges.addNewByName(name, address)


def main():
    driver = Driver(sys.argv[1])
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        try:
            reply = {"result": getattr(driver, name)(*arguments)}
        except Exception as error:
            reply = {"error": repr(error)}
        print(json.dumps(reply), flush=True)


main()
