"""Rewrites what is stored of the samples: python -m tests.samples.rewrite [NAME...]"""

import argparse
import io
import shutil
from pathlib import Path

from PIL import Image

import gmtools
from gmtools.actions.turn_reports import TurnReports
from gmtools.reports.charts import small_png
from gmtools.workbook.new_book.samples import sample_names
from tests.samples.replay import fresh_files, replay, stored_folder

README_MAP = Path(__file__).parents[2] / "docs" / "images" / "demo-map.png"


def write(path, data):
    """A picture goes in 256 colours, which keeps it small."""
    path.parent.mkdir(parents=True, exist_ok=True)
    is_map = path.name.endswith("map.png")
    path.write_bytes(small_png(Image.open(io.BytesIO(data))) if is_map else data)


def rewrite(name):
    book, _ = replay(name)
    files, folder = fresh_files(book), stored_folder(name)
    shutil.rmtree(folder, ignore_errors=True)
    for file, data in files.items():
        write(folder / file, data)
    print(f"Wrote {folder}")
    if name == "demo":
        write(README_MAP, gmtools.draw_map(book, width=1800).data)
        print(f"Wrote {README_MAP}")
    if name == "cold-war-1960":
        maps = TurnReports(book, None, None, None).maps.for_players
        write(README_MAP.with_name("close-up.png"), maps.named.close_up("Hanseatic League"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Rewrite the samples' published output.")
    parser.add_argument("names", nargs="*", metavar="NAME", help="by default every sample")
    for name in parser.parse_args().names or sample_names():
        rewrite(name)
