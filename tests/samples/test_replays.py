"""What holds for every sample."""

from functools import cache

import pytest

from gmtools.workbook.making.samples import Sample, sample_names
from tests.samples.replay import fresh_updates, replay
from tests.support.books import cells, table

pytestmark = pytest.mark.parametrize("name", sample_names())
played = cache(replay)


def test_the_stored_updates_match_a_fresh_run(name):
    stored = {
        path: path.read_text(encoding="utf-8")
        for path in Sample.named(name).folder.glob("updates/*")
    }
    assert stored == fresh_updates(name, played(name)[0]), "run: python -m tests.samples.rewrite"


def test_stage_by_stage_it_replays_to_the_same_cells(name):
    staged, _ = replay(name, stops=("economy", "battles", "expansion"))
    whole, _ = played(name)
    assert cells(staged) == cells(whole)
    assert fresh_updates(name, staged) == fresh_updates(name, whole)


def test_every_posted_order_is_entered_and_settled(name):
    threads = Sample.named(name).folder.glob("orders/*")
    lines = [line for path in threads for line in path.read_text(encoding="utf-8").splitlines()]
    orders = table(played(name)[0], "Orders")
    assert len(orders) == sum(1 for line in lines if line and not line.startswith("=="))
    assert all(order["Status"] and order["Result"] for order in orders)
