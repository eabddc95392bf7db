"""A later message adds, a repost replaces, and where it is unclear the GM is asked."""

import random

import pytest

import gmtools
from tests.posts.desk import column, drop_column, post, retype, rows, stops, turn_upside_down
from tests.posts.world import new_book
from tests.support.books import cells, table, type_in

ARMIES, FRIGATE, OFFER, NUKE = (
    "build 2 armies",
    "build 1 frigate",
    "offer 1 IP to Peru",
    "nuke Iraq",
)
POST = f"{ARMIES}\n{FRIGATE}\n{OFFER}"


def carried_out(book):
    gmtools.resolve(book, allow_empty=True)
    found = sorted(table(book, "Orders"), key=lambda row: row["Priority"])
    return [row["Read As"] for row in found if row["Status"] not in ("skipped", "note")]


def answer(book, word):
    (cell,) = stops(book)
    assert cell.startswith("Orders!E")
    retype(book, int(cell.removeprefix("Orders!E")), "Ruling", word)


@pytest.mark.parametrize(
    ("message", "added"),
    [
        ("oh and offer 2 IP to Iraq", ["offer 2 IP to Iraq"]),
        (NUKE, [NUKE]),
        ("SECRET: build a submarine", ["build 1 submarine"]),
        (f"{NUKE}\nally with Brazil", [NUKE, "ally with Brazil"]),
        ("Also build 1 army", ["build 1 army"]),
        (f"{NUKE}. Good luck, everyone!", [NUKE]),
    ],
)
def test_a_later_message_adds(book, message, added):
    post(book, POST)
    assert not post(book, message).questions
    assert carried_out(book) == [ARMIES, FRIGATE, OFFER, *added]


def test_three_one_line_messages_all_stand(book):
    post(
        book,
        "".join(f"condor — Today at 3:1{n} PM\n{o}\n" for n, o in enumerate(POST.split("\n"))),
        None,
    )
    assert carried_out(book) == [ARMIES, FRIGATE, OFFER]


@pytest.mark.parametrize(
    ("repost", "orders"),
    [
        (f"{ARMIES}\n{FRIGATE}", [ARMIES, FRIGATE]),
        (f"{NUKE}\n{ARMIES}\n{OFFER}", [NUKE, ARMIES, OFFER]),
        (f"{OFFER}\n1 frigate\nRecruit two armies", [OFFER, FRIGATE, ARMIES]),
        (
            f"build 3 armies\n{FRIGATE}\noffer 2 IP to Peru",
            ["build 3 armies", FRIGATE, "offer 2 IP to Peru"],
        ),
        (f"This replaces my earlier post.\n{NUKE}", [NUKE]),
        (f"Revised orders (these replace my previous orders):\n{NUKE}", [NUKE]),
        (f"Ignore my last post, {NUKE}", [NUKE]),
        (f"{NUKE}\nThis supersedes my first message", [NUKE]),
    ],
)
def test_a_repost_replaces(book, repost, orders):
    post(book, POST)
    assert not post(book, repost).questions
    assert carried_out(book) == orders
    assert "GM rules" not in gmtools.export(book, gm=True)


@pytest.mark.parametrize(
    ("message", "if_added", "if_replaced"),
    [
        ("build 3 armies", ["build 3 armies"], [FRIGATE, OFFER, "build 3 armies"]),
        (FRIGATE, [], [FRIGATE]),
        ("pass", [], []),
        ("Ignore my previous orders.", [], []),
        (
            "Actually, offer 1 IP to Iraq",
            ["offer 1 IP to Iraq"],
            [ARMIES, FRIGATE, "offer 1 IP to Iraq"],
        ),
        (
            f"Turn 3 orders\n{NUKE}\nally with Brazil",
            [NUKE, "ally with Brazil"],
            [NUKE, "ally with Brazil"],
        ),
    ],
)
def test_where_it_is_unclear_one_cell_answers(message, if_added, if_replaced):
    for word, orders in (("add", [ARMIES, FRIGATE, OFFER, *if_added]), ("Replace", if_replaced)):
        book = new_book()
        post(book, POST)
        assert [q.where for q in post(book, message).questions] == stops(book)
        turn_upside_down(book)
        answer(book, word)
        assert carried_out(book) == orders


@pytest.mark.parametrize(
    "message",
    [
        f"This does not replace my earlier orders.\n{NUKE}",
        f"If Brazil attacks:\nignore my previous orders\n{NUKE}",
        f"[quote]Ignore my previous orders.[/quote]{NUKE}",
        f"Cancel my last order.\n{NUKE}",
    ],
)
def test_words_that_are_not_plain_replace_nothing(book, message):
    post(book, POST)
    post(book, message)
    assert rows(book)[:3] == [ARMIES, FRIGATE, OFFER]


def test_an_answer_can_be_changed_after_an_undo(book):
    post(book, POST)
    post(book, "build 3 armies")
    answer(book, "replace")
    gmtools.resolve(book)
    gmtools.undo(book)
    retype(book, 6, "Ruling", "add")
    assert carried_out(book) == [ARMIES, FRIGATE, OFFER, "build 3 armies"]


def test_a_repost_keeps_all_that_the_gm_has_done(book):
    post(book, f"build 5 armies\n{FRIGATE}\nattack Peur with 1 army\n{OFFER}\n{NUKE}")
    type_in(book, "Orders", [{"Nation": "AU", "Order": "ally with Brazil"}])
    retype(book, 2, "Order", ARMIES)
    retype(book, 3, "Secret", "yes")
    retype(book, 4, "Order", "attack Peru with 1 army")
    retype(book, 5, "Ruling", "+2")
    retype(book, 5, "Priority", 0)
    assert not post(book, f"build 5 armies\n{FRIGATE}\nattack Peur with 1 army\n{OFFER}").questions
    assert rows(book) == [
        OFFER,
        ARMIES,
        f"!{FRIGATE}",
        "attack Peru with 1 army",
        "ally with Brazil",
    ]
    assert column(book, "Ruling") == ["", "", "", "+2", "replaced", ""]


@pytest.mark.parametrize(("name", "value"), [("Secret", "yes"), ("Ruling", "skip")])
def test_a_changed_order_does_not_shed_a_ruling_or_a_secret_unasked(book, name, value):
    post(book, POST)
    retype(book, 2, name, value)
    post(book, POST.replace("2 armies", "3 armies"))
    assert stops(book) == ["Orders!E5"]
    assert column(book, "Secret")[3] == (value if name == "Secret" else "")


def test_a_repost_that_hides_an_order_or_doubts_it_is_heeded(book):
    post(book, POST)
    done = post(book, f"SECRET: {ARMIES}\n{FRIGATE}\nIf Brazil attacks:\n{OFFER}")
    assert "Orders!E4" in [question.where for question in done.questions]
    assert "Orders!E4" in stops(book)
    assert rows(book)[0] == f"!{ARMIES}"


@pytest.mark.parametrize("private", ["SECRET: build a submarine", "build a submarine"])
def test_a_repost_leaves_a_private_message_alone_and_keeps_its_place(book, private):
    post(book, POST)
    post(book, private)
    assert not post(book, f"{ARMIES}\n{FRIGATE}\n{NUKE}").questions
    assert carried_out(book) == [ARMIES, FRIGATE, NUKE, "build 1 submarine"]


def test_secrets_that_came_with_the_post_are_not_dropped_unasked(book):
    post(book, f"{POST}\nSECRET: build a submarine")
    post(book, f"{ARMIES}\n{FRIGATE}\n{OFFER}\n{NUKE}")
    answer(book, "add")
    assert sorted(carried_out(book)) == sorted([ARMIES, FRIGATE, OFFER, NUKE, "build 1 submarine"])


def test_an_order_that_the_gm_typed_is_not_entered_twice(book):
    type_in(book, "Orders", [{"Nation": "Andes", "Order": "2 armies", "Ruling": "allow"}])
    post(book, POST)
    assert carried_out(book) == [ARMIES, FRIGATE, OFFER]


def test_one_more_of_an_earlier_order_is_asked_about(book):
    post(book, POST)
    post(book, f"also {FRIGATE}")
    answer(book, None)
    assert carried_out(book) == [ARMIES, FRIGATE, OFFER, FRIGATE]


def test_the_gm_can_say_add_or_replace_and_bring_a_row_back(book):
    type_in(book, "Orders", [{"Nation": "Andes", "Order": "ally with Brazil"}])
    post(book, POST)
    post(book, "build 3 armies", add=True)
    post(book, NUKE)
    assert rows(book) == ["ally with Brazil", ARMIES, FRIGATE, OFFER, "build 3 armies", NUKE]
    post(book, NUKE, replace=True)
    assert rows(book) == ["ally with Brazil", NUKE]
    retype(book, 4, "Ruling", None)
    assert carried_out(book) == ["ally with Brazil", FRIGATE, NUKE]


def test_going_back_to_a_replaced_post_is_asked_about(book):
    post(book, POST)
    post(book, f"{ARMIES}\n{FRIGATE}\n{NUKE}")
    post(book, POST)
    answer(book, "replace")
    assert carried_out(book) == [ARMIES, FRIGATE, OFFER]


@pytest.mark.parametrize("options", [{}, {"add": True}, {"replace": True}])
@pytest.mark.parametrize("seed", range(8))
@pytest.mark.sweep(3)
def test_a_growing_thread_gives_what_the_whole_one_does(seed, options):
    dice, pool = random.Random(seed), [*POST.split("\n"), NUKE, "build 3 armies", "Nice map!"]
    messages = [
        f"== {dice.choice(['Andes', 'Brazil'])} ==\n"
        + "\n".join(dice.sample(pool, dice.randint(1, 4)))
        for _ in range(7)
    ]
    grown, whole = new_book(), new_book()
    for end in range(2, len(messages) + 1):
        post(grown, "\n".join(messages[:end]), None, **options)
    post(whole, "\n".join(messages), None, **options)
    assert table(grown, "Orders") == table(whole, "Orders")
    turn_upside_down(grown)
    before = cells(grown)
    post(grown, "\n".join(messages), None, **options)
    assert cells(grown) == before


def test_a_post_edited_in_the_thread_replaces_its_earlier_self(book):
    thread = f"== Andes ==\n{POST}\n== Brazil ==\npass\n== Andes ==\n{NUKE}"
    post(book, thread, None)
    post(book, thread.replace("2 armies", "3 armies"), None)
    assert carried_out(book) == ["build 3 armies", FRIGATE, OFFER, NUKE]


def test_last_turns_post_in_a_thread_is_not_carried_out_again(book):
    post(book, f"== Andes ==\n{ARMIES}", None)
    gmtools.resolve(book)
    post(book, f"== Andes ==\n{ARMIES}\n== Andes ==\n{FRIGATE}", None)
    assert stops(book) == ["Orders!E3"]


def test_a_post_headed_with_the_next_turn_is_asked_about(book):
    post(book, f"Turn 4 orders\n{ARMIES}")
    assert stops(book) == ["Orders!E2"]


def test_between_stages_only_what_is_still_to_come_is_replaced(book):
    post(book, f"{ARMIES}\n{FRIGATE}\nattack Peru with 1 army")
    gmtools.resolve(book, until="economy")
    post(book, f"{FRIGATE}\nattack Iraq with 1 army", replace=True)
    assert column(book, "Ruling") == ["", "", "replaced", ""]


def test_rows_from_before_the_source_column_are_known_and_not_dropped_unasked(book):
    first = f"attack Peur with 1 army\n{ARMIES}, 1 frigate"
    post(book, first)
    post(book, NUKE, add=True)
    retype(book, 2, "Order", "attack Peru with 1 army")
    drop_column(book, "Priority")
    drop_column(book, "Source")
    assert not post(book, first).rows
    post(book, f"{first}\n{OFFER}")
    answer(book, "add")
    assert not post(book, first).rows
    assert carried_out(book) == ["attack Peru with 1 army", ARMIES, FRIGATE, NUKE, OFFER]


@pytest.mark.parametrize(
    ("message", "added"),
    [(f"[s]{FRIGATE}[/s]", []), (f"~~{FRIGATE}~~ ally with Brazil", ["ally with Brazil"])],
)
def test_a_later_message_that_strikes_out_an_order_is_asked_about(book, message, added):
    post(book, POST)
    post(book, message)
    answer(book, "replace")
    assert carried_out(book) == [ARMIES, OFFER, *added]


def test_a_post_that_is_pasted_twice_over_is_asked_about(book):
    post(book, f"{POST}\n{POST}")
    assert stops(book) == ["Orders!E5", "Orders!E6", "Orders!E7"]


@pytest.mark.parametrize("turn", [1, 4, 9])
def test_a_post_that_is_headed_with_any_other_turn_is_asked_about(book, turn):
    post(book, f"Turn {turn} orders\n{ARMIES}")
    assert stops(book) == ["Orders!E2"]
