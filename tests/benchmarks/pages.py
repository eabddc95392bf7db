"""The size of the pages, and their share of publishing: python -m tests.benchmarks.pages [BOOK]

With no workbook it is the sample cold-war-1960, which has 25 players.
"""

import gc
import sys
import time
from tempfile import TemporaryDirectory
from unittest.mock import patch

import gmtools
from gmtools.actions.turn_reports import TurnReports
from tests.samples.replay import replay


def publishing(book):
    """The CPU time that it takes, and the size of each page."""
    with TemporaryDirectory() as folder:
        start = time.process_time()
        files = gmtools.publish(book, folder).files
        spent = time.process_time() - start
        pages = (path for path in files if path.suffix == ".html")
        return spent, {f"{path.parent.name}/{path.name}": path.stat().st_size for path in pages}


def main(book, runs):
    gc.set_threshold(200_000)  # As the command does.
    whole, bare = [], []
    for _ in range(runs):
        spent, sizes = publishing(book)
        with patch.multiple(TurnReports, players_page=lambda *_: None, _page_maps=None):
            bare.append(publishing(book)[0])
        whole.append(spent)
    own = [size for name, size in sizes.items() if name.startswith("private/")]
    print(f"The public page: {sizes['public/index.html'] / 1e6:.2f} MB")
    print(f"The largest of {len(own)} players' pages: {max(own) / 1e6:.2f} MB")
    print(f"Publishing: {min(whole):.2f} s, or {min(bare):.2f} s without them and the page's map")


if __name__ == "__main__":
    main(*((sys.argv[1], 1) if sys.argv[1:] else (replay("cold-war-1960")[0], 5)))
