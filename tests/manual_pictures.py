"""Takes the manual's pictures, in LibreOffice Calc and Chromium: python -m tests.manual_pictures

The game is the one that docs/first-game.md plays, but for Start, which shows the demo.
"""

import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageGrab

import gmtools
from tests.support import office
from tests.support.books import table, type_in

DOCS = Path(__file__).parent.parent / "docs"
HAS_RESULT = "result = document.CurrentController.hasInfobar('gmtools')"
SHOW_ONLY = """
sheet = document.Sheets.getByName("Orders")
document.CurrentController.setActiveSheet(sheet)
for index, header in enumerate({headers}):
    sheet.Columns.getByIndex(index).IsVisible = header in {shown}
document.CurrentController.select(sheet.getCellByPosition({headers}.index("Ruling"), 2))
"""
TOP_OF_THE_CELLS = 135


def save(picture, name):
    picture.convert("RGB").quantize(128).save(DOCS / "images" / name, optimize=True)


def photograph(calc, name, box):
    time.sleep(3)  # Calc paints in its own time, and tells no one when it is done.
    save(ImageGrab.grab(box, xdisplay=calc.env["DISPLAY"]), name)


def show_orders(calc, book, *shown):
    calc.show(book)
    calc.run(SHOW_ONLY.format(headers=list(table(book, "Orders")[0]), shown=shown))
    time.sleep(3)


def first_game(folder):
    """The workbook with its question open, and a copy in which the turn is resolved."""
    book = folder / "game.xlsx"
    gmtools.new(book, seed="the pictures of the manual")
    type_in(book, "Settings", {"Game": "The Thaw"})
    page = (DOCS / "first-game.md").read_text(encoding="utf-8")
    for thread in re.findall(r"(?s)```text\n(.*?)```", page):
        type_in(book, "Inbox", [{"Post": line} for line in thread.splitlines()])
        gmtools.read_inbox(book)
    (question,) = gmtools.questions(book)
    resolved = Path(shutil.copy(book, folder / "resolved.xlsx"))
    gmtools.answer(resolved, {question.row: 1})
    gmtools.resolve(resolved)
    return book, resolved


def main(folder):
    asking, resolved = first_game(folder)
    page, shot = gmtools.publish(resolved, folder / "out").copy_page, folder / "page.png"
    chromium = ["chromium", "--headless", "--no-sandbox", "--window-size=900,620"]
    subprocess.run([*chromium, f"--screenshot={shot}", page.as_uri()], check=True)
    save(Image.open(shot), "copy-page.png")

    env = office.environment(folder)
    subprocess.run([sys.executable, "-m", "gmtools", "setup"], env=env, check=True)
    with office.Office(env) as calc:
        calc.show(gmtools.demo(folder, resolved=False, buttons=False).book)
        calc.click("Resolve Turn", lambda: calc.run(HAS_RESULT))
        photograph(calc, "start.png", (0, 0, *office.SCREEN))

        show_orders(calc, asking, "Nation", "Order", "Ruling", "Read As")
        calc.dispatch(".uno:DataSelect")
        photograph(calc, "question.png", (0, TOP_OF_THE_CELLS, 925, TOP_OF_THE_CELLS + 335))

        show_orders(calc, resolved, "Nation", "Order", "Status", "Result")
        photograph(calc, "results.png", (0, TOP_OF_THE_CELLS, 895, TOP_OF_THE_CELLS + 235))


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(temporary))
