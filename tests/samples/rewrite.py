"""Rewrites what is stored of the samples: python -m tests.samples.rewrite [--map]"""

import argparse
import io
from pathlib import Path

from PIL import Image

import gmtools
from gmtools.workbook.making.samples import sample_names
from tests.samples.replay import fresh_updates, replay

README_MAP = Path(__file__).parents[2] / "docs" / "images" / "demo-map.png"


def rewrite_updates(name):
    book, _ = replay(name)
    for path, text in fresh_updates(name, book).items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
        print(f"Wrote {path}")


def redraw_map():
    """In 256 colours, which keeps the file small."""
    book, _ = replay("demo")
    picture = Image.open(io.BytesIO(gmtools.draw_map(book, width=1800).data)).convert("RGB")
    picture.quantize(method=Image.Quantize.FASTOCTREE).save(README_MAP, optimize=True)
    print(f"Wrote {README_MAP}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Rewrite the samples' stored updates.")
    parser.add_argument("--map", action="store_true", help="also redraw the README's map")
    with_map = parser.parse_args().map
    for name in sample_names():
        rewrite_updates(name)
    if with_map:
        redraw_map()
