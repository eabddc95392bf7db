"""Takes the manual's pictures of the workbook, in LibreOffice Calc: python -m tests.manual_pictures

The game is the one that docs/first-game.md plays, but for Start, which shows the demo.
"""

import re
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import ImageGrab

import gmtools
from tests.support import office
from tests.support.books import table, type_in

DOCS = Path(__file__).parent.parent / "docs"
SHOW_ONLY = """
sheet = document.Sheets.getByName("Orders")
document.CurrentController.setActiveSheet(sheet)
for index, header in enumerate({headers}):
    sheet.Columns.getByIndex(index).IsVisible = header in {shown}
"""


def photograph(calc, name, box):
    time.sleep(3)  # Calc paints in its own time, and tells no one when it is done.
    picture = ImageGrab.grab(box, xdisplay=calc.env["DISPLAY"])
    picture.quantize(128).save(DOCS / "images" / name, optimize=True)


def show_orders(calc, book, *shown):
    """Gives the corner of the cells, on the screen."""
    calc.show(book)
    headers = list(table(book, "Orders")[0])
    calc.run(SHOW_ONLY.format(headers=headers, shown=shown))
    time.sleep(3)
    return 0, calc.cell_on_screen(1, 1)[1] - 8


def main(folder):
    env = office.environment(folder)
    subprocess.run([sys.executable, "-m", "gmtools", "setup"], env=env, check=True)
    book = folder / "game.xlsx"
    gmtools.new(book, seed="the manual's pictures")
    page = (DOCS / "first-game.md").read_text(encoding="utf-8")
    for thread in re.findall(r"(?s)```text\n(.*?)```", page):
        type_in(book, "Inbox", [{"Post": line} for line in thread.splitlines()])
        gmtools.read_inbox(book)
    (question,) = gmtools.questions(book)
    resolved = folder / "resolved.xlsx"
    resolved.write_bytes(book.read_bytes())
    gmtools.answer(resolved, {question.row: 1})
    gmtools.resolve(resolved)

    with office.Office(env) as calc:
        calc.show(gmtools.demo(folder, resolved=False, buttons=False).book)
        calc.click(
            "Resolve Turn",
            lambda: calc.run("result = document.CurrentController.hasInfobar('gmtools')"),
        )
        photograph(calc, "start.png", (0, 0, *office.SCREEN))

        left, top = show_orders(calc, book, "Nation", "Order", "Ruling", "Read As")
        ruling = list(table(book, "Orders")[0]).index("Ruling") + 1
        calc.xdotool("mousemove", *calc.cell_on_screen(question.row, ruling), "click", 1)
        calc.dispatch(".uno:DataSelect")
        photograph(calc, "question.png", (left, top, left + 1000, top + 300))

        left, top = show_orders(calc, resolved, "Nation", "Order", "Status", "Result")
        photograph(calc, "results.png", (left, top, left + 1000, top + 200))


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(temporary))
