"""What holds for every sample."""

import re
from collections import Counter
from copy import deepcopy
from decimal import Decimal
from functools import cache

import pytest

import gmtools
from gmtools.core.events import Battle, Bid, Entry, Flow
from gmtools.reports.dice_check import check
from gmtools.reports.view import without_ids
from gmtools.workbook.new_book.samples import sample_names
from tests.samples.replay import difference, fresh_files, fresh_updates, replay, same, stored_files
from tests.support.books import cells, table, type_in

pytestmark = pytest.mark.parametrize("name", sample_names())
played = cache(replay)


def test_the_stored_output_matches_a_fresh_run(name):
    stored, fresh = stored_files(name), fresh_files(played(name)[0])
    stale = [n for n in stored | fresh if n not in stored or n not in fresh]
    stale = stale or [n for n in stored if not same(n, stored[n], fresh[n])]
    differences = "\n".join(difference(n, stored.get(n, b""), fresh.get(n, b"")) for n in stale)
    assert not stale, f"{differences}\nIf that is right, run: python -m tests.samples.rewrite"


def test_no_update_has_a_rule_id_or_an_empty_section(name):
    for update in fresh_updates(name, played(name)[0]).values():
        assert not re.findall(r".*\b(?:TN|CW|MG|RC)-\d.*", update)
        assert not re.findall(r"(?m)^(##+) .*\n\n(?:\1|##) ", update)
        assert "## Headlines" in update


def test_every_update_verifies(name):
    found = check(fresh_updates(name, played(name)[0]).values())
    assert found.ok, str(found)


def bare(text):
    """The update gives names their articles."""
    return re.sub(r"\b[Tt]he ", "", text)


def test_every_public_battle_and_offer_is_told(name):
    book, events = played(name)
    for turn, happened in events.items():
        update = bare(gmtools.export(book, turn=turn, format="text"))
        told = (e for e in happened if isinstance(e, Battle | Bid) and e.audience is None)
        parts = (part for e in told for part in without_ids(e.story).split(" Proposal: "))
        assert not [part for part in parts if bare(part) not in update]


@pytest.mark.sweep(2)
def test_a_briefing_foretells_what_the_next_turn_brings(name):
    """Before any spending. The GM's own changes between turns could not be foretold."""
    book = deepcopy(played(name)[0])
    type_in(book, "Settings", {"End After Turn": None})
    names = [row["Nation"] for row in table(book, "Nations")][:12]
    briefings = {n: gmtools.export(book, nation=n, format="text") for n in names}
    funds = Counter()
    for event in gmtools.resolve(book, until="economy", allow_empty=True).events:
        if isinstance(event, Entry) and event.flow not in (Flow.LOST, Flow.CLOSING):
            funds[event.nation] += event.flow.sign * event.amount
    foretold = {n: re.search(r"you will have ([\d,.]+)", text) for n, text in briefings.items()}
    foretold = {n: Decimal(found[1].replace(",", "")) for n, found in foretold.items() if found}
    assert len(foretold) >= min(len(names), 4)
    assert foretold == {nation: funds[nation] for nation in foretold}


@pytest.mark.slow
@pytest.mark.sweep(3)
def test_stage_by_stage_it_replays_to_the_same_cells(name):
    staged, _ = replay(name, stops=("economy", "battles", "expansion"))
    whole, _ = played(name)
    assert cells(staged) | {"Journal": None} == cells(whole) | {"Journal": None}
    assert fresh_updates(name, staged) == fresh_updates(name, whole)


def test_every_posted_order_is_entered_and_settled(name):
    orders = table(played(name)[0], "Orders")
    assert orders
    assert all(order["Status"] and order["Result"] for order in orders)
