"""Verify, on updates as forums show them and as players save them, true and tampered with."""

import random
import re
import textwrap

import bbcode
import lxml.html
import mwparserfromhell
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from typer.testing import CliRunner

import gmtools
from gmtools.actions import dice_checks
from gmtools.cli import app
from gmtools.core.events import Rolls
from gmtools.reports import dice_appendix as dice_lines
from gmtools.reports import long_posts
from gmtools.reports.dice_check import check
from gmtools.reports.formats import FORMATS
from tests.support.books import small_game, type_in
from tests.support.cases import order_rows

AWKWARD = "[b]Côte d'Or[/b] *@all* | <i>&amp; T5.1: d6 4"
PHRASE = "“Lotto” 4; 8 -- 15 & :) 100%"
SHIPS = "Carrier, 2 Cruiser, 3 Destroyer, 3 Frigate, Submarine"


class Played:
    """Two turns of war on land, in the air and at sea."""

    def __init__(self):
        forces = {"Armies": 20, "Air Wings": 4}
        content = small_game(
            {
                "Settings": {"Dice Secret": "open sesame"},
                "Rules": {"Finding with no scout": 1, "Finding with two scouts": 1},
                "Nations": [{"Nation": name, **forces} for name in ("Andes", "Brazil", AWKWARD)],
                "Territories": [{"Territory": "Falklands", "Owner": AWKWARD}],
                "IP": [{"Nation": name, "Bonus": 20} for name in ("Andes", "Brazil")],
                "Diplomacy": [{"Nation": "Andes", "Other": "Brazil", "Relation": "War"}],
            }
        )
        book = self.book = content.in_memory()
        self.opening = dice_checks.commitment(book)
        type_in(book, "Orders", order_rows({"Andes": ["attack Peru with 3 armies"]}))
        gmtools.resolve(book)
        type_in(book, "Settings", {"Dice Phrase": PHRASE})
        fleet = {"Fleet": "Home", "Zone": "Cape Horn", "Ships": SHIPS}
        type_in(book, "Fleets", [{**fleet, "Nation": name} for name in ("Andes", "Brazil")])
        orders = {
            "Andes": ["attack Amazon with 8 armies and 4 air wings", "offer 2 IP to Ecuador"],
            "Brazil": ["attack Uruguay with 2 armies"],
            AWKWARD: ["offer 1 IP to Colombia"],
        }
        type_in(book, "Orders", order_rows(orders))
        events = gmtools.resolve(book).events
        self.rolls = sum(len(event.dice) for event in events if isinstance(event, Rolls))
        self.before, self.text = self.updates("text")

    def updates(self, format):
        return [gmtools.export(self.book, turn=turn, format=format) for turn in (5, 6)]


@pytest.fixture(scope="module")
def played():
    return Played()


def page_text(html):
    shown = html.partition("</main>")[0]
    blocks = re.sub(r"<(?:br|/li|/p|/t[dh]|/div|/summary|/h\d)\b[^>]*>", r"\g<0>\n", shown)
    return lxml.html.fromstring(blocks).text_content()


def rendered(format, text):
    if format in ("bbcode", "phpbb", "nationstates"):
        return page_text(bbcode.render_html(text))
    if format in ("markdown", "discord", "reddit"):
        markdown = MarkdownIt("js-default", {"typographer": True})
        return page_text(markdown.render(text))
    if format == "wiki":
        return mwparserfromhell.parse(text).strip_code()
    return page_text(text) if format == "html" else textwrap.fill(text, 72, break_on_hyphens=False)


def assert_confirmed(played, texts):
    found = check(texts)
    assert found.ok, found
    assert (found.turns[-1].rolls, found.turns[-1].committed) == (played.rolls, True)
    assert f'"{PHRASE}"' in str(found)


def faults(played, text):
    assert text != played.text
    found = check([played.before, text])
    assert not found.ok
    return "\n".join(found.turns[-1].faults)


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_whole_in_shuffled_posts_and_as_copied_from_the_page(played, format):
    whole = played.updates(format)
    pieces = [
        post
        for text in whole
        for part in re.split(r"\n-+ cut here -+\n\n", text)
        for post in long_posts.split(part, FORMATS[format], 2_000)
    ]
    random.Random(0).shuffle(pieces)
    assert played.rolls > 200
    assert_confirmed(played, whole)
    assert_confirmed(played, pieces)
    assert_confirmed(played, ["\n".join(pieces)])
    assert_confirmed(played, [rendered(format, post) for post in pieces])
    assert_confirmed(played, [*whole, *pieces, played.text])


def test_the_appendix_takes_about_three_characters_a_roll(played):
    lines = dice_lines.read([dice_lines.without_markup(played.text)]).lines
    at_sea = [line for line in lines if line.label.startswith("sea ")]
    assert sum(len(str(line)) for line in at_sea) < 4 * sum(len(line.dice) for line in at_sea)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(min_size=1), st.sampled_from(sorted(FORMATS)))
def test_any_name_reads_back(name, format):
    line = dice_lines.RollLine(5, 1, f"offer {name} Peru", 1, 1, ((100, 7),))
    assert dice_lines.read([dice_lines.without_markup(FORMATS[format].text(line))]).lines == [line]


def test_each_altered_or_dropped_roll_is_named(played):
    line = re.search(r"(T6\.\d+) battle Andes Amazon: rolls 1-\d+, d6 \d \d, d20 ", played.text)
    rolls = re.compile(r"\d+ ?").finditer(
        played.text, line.end(), played.text.index(".", line.end())
    )
    for index, roll in enumerate(rolls, 3):
        before, after, due = played.text[: roll.start()], played.text[roll.end() :], int(roll[0])
        assert faults(played, f"{before}{due % 20 + 1} {after}") == (
            f"{line[1]} (battle Andes Amazon): roll {index}, a d20, is posted as {due % 20 + 1},"
            f" but the key gives {due}."
        )
        assert re.match(rf"{line[1]} .* was dropped", faults(played, before + after))
    assert index > 10


WINNING_ROLL = "Rolled 1 on d100, needing 20 or less"


def swap_answer(match):
    return "Ecuador accepts" if match[1] == "declines" else "Ecuador declines"


@pytest.mark.parametrize(
    ("pattern", "edit", "fault"),
    [
        (r"T6\.2 [^.]*\.", "", "Line T6.2 is missing"),
        (r"T6\.\d+ offer Andes[^.]*\.", "", "is missing"),
        (r"Dice key[^\n]*", "", "key is missing"),
        (r"(?<=key for turn 6: )\w\w", "zz", "was altered"),
        (r"(?<=key for turn 6: )\w{8}", "00000000", "does not fit the commitment"),
        (r"(?<=key for turn 6: )\w", "", "was altered"),
        ("Lotto", "Lottery", "key and phrase: one of the two was altered"),
        (r"phrase: [^;]*", "no phrase", "key and phrase: one of the two was altered"),
        (r"phrase: [^;]*; ", "", "key and phrase: one of the two was altered"),
        ("battle Andes Amazon", "battle Andes Bahia", "its name may have been altered"),
        (r"(?<=offer Andes Ecuador: d100 )\d+", "101", "posted as 101"),
        (r"(?<=offer Andes Ecuador: d100 )\d+", "lucky", "was dropped"),
        (r"(?<=checksum )\w+", "0", "checksum does not fit"),
        (r"\Z", "T6.999 offer Andes Peru: d100 1.", "T6.999 (offer Andes Peru) is under no key"),
        (
            r"(?<=Ecuador\. Rolled )\d+",
            "0",
            "(offer Andes Ecuador): the story says that it rolled 0",
        ),
        (r"(?<=Ecuador\. Rolled )\d+", "a 20", "Rolled a 20 on d100"),
        (r"(?<=Ecuador\. )Rolled[^.]*", "Rolled a 20: Ecuador accepts", "fit no listed die"),
        (r"(?<=Ecuador\. )Rolled[^.]*", "Twenty! Ecuador accepts", "leaves out the roll"),
        (r"Ecuador (accepts|declines)", swap_answer, "does not follow from"),
        (r"\Z", f"Cuba offers 2 IP to Peru. {WINNING_ROLL}: Peru accepts.", "is not listed"),
        (r"\Z", "The spy rolls 6, and gets away.", "The spy rolls 6"),
        (r"(?<=Round 3: )\S+ against", "20 versus", "Round 3: 20 versus"),
        (r"(?<=Defender: morale roll )\d", "7", 'its story says "Defender: morale roll 7'),
        (r"(?<=Round 3: )\d+", "21", 'its story says "Round 3: 21'),
        (r"\d+(?= to \d+, leaving it)", "21", 'Cape Horn): its story says "hits '),
    ],
)
def test_tampering(played, pattern, edit, fault):
    assert fault in faults(played, re.sub(pattern, edit, played.text, count=1))


def test_a_last_roll_cut_with_its_count_mended_is_caught(played):
    line = next(x for x in dice_lines.read([played.text]).lines if x.label == "battle Andes Amazon")
    cut = dice_lines.RollLine(6, line.number, line.label, 1, line.last - 1, line.dice[:-1])
    assert "checksum" in faults(played, played.text.replace(str(line), str(cut)))


@pytest.mark.parametrize("digits", ["0000", "", "oops"])
def test_an_altered_commitment(played, digits):
    before = re.sub(r"(?<=commitment for turn 6: )\w{4}", digits, played.before)
    assert "does not fit the commitment" in str(check([before, played.text]))


def test_an_appendix_that_was_left_out_does_not_pass_in_silence(played):
    start, end = (played.text.index(f"Dice {what} for") for what in ("key", "commitment"))
    assert "key is missing" in faults(played, played.text[:start] + played.text[end:])
    for texts in ([played.before, played.text[:start]], [f"{played.before} {played.text[:start]}"]):
        assert "Turn 6: NOT CHECKED" in str(check(texts))
        assert not check(texts).ok


def test_news_of_other_rolling_is_no_roll(played):
    assert check([f"{played.text}\nThe tanks rolled 20 miles. Heads will roll."]).ok


def test_a_briefing_beside_its_update_may_quote_secret_rolls_but_an_update_may_not(played):
    secret = f"Cuba offers 2 IP to Peru. {WINNING_ROLL}: Peru accepts."
    assert check([played.text, f"Briefing for Cuba: Turn 6\n{secret}"]).ok
    assert not check([f"Briefing for Cuba: Turn 6\n{secret}\n{played.text}"]).ok


def test_a_deadline_in_the_news_is_no_turn_to_check(played):
    assert check([played.before, f"{played.text}\nNote: Turn 7 orders are due on Friday."]).ok


def test_the_tail_of_the_last_update_is_enough_for_its_commitment(played):
    tail = played.text[played.text.index("T6.3 ") :]
    gmtools.resolve(played.book, allow_empty=True)
    found = check([tail, gmtools.export(played.book)])
    assert [(turn.turn, turn.committed, turn.faults) for turn in found.turns] == [(7, True, [])]


def verify(*arguments, stdin=None):
    arguments = ["verify", *map(str, arguments)]
    return CliRunner().invoke(app, arguments, input=stdin, catch_exceptions=False)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252", "mac_roman"]
)
def test_files_however_they_were_saved(played, tmp_path, encoding):
    for name, text in (("b.txt", played.before), ("a.txt", played.text)):
        (tmp_path / name).write_text(text, encoding, "ignore", newline="\r\n")
    (tmp_path / "map.png").write_bytes(bytes(range(256)))
    done = verify(tmp_path, "-", stdin=played.opening)
    assert done.exit_code == 0
    assert done.stdout.count("the key fits its commitment") == 2


def test_the_command_is_plain_about_what_it_could_not_check(played, tmp_path):
    alone = verify("-", stdin=played.text)
    assert (alone.exit_code, "no earlier commitment was given" in alone.stdout) == (0, True)
    altered = verify("-", stdin=played.text.replace("Lotto", "Bingo"))
    assert (altered.exit_code, "Turn 6: FAILED" in altered.stdout) == (1, True)
    empty = verify("-", stdin=played.opening)
    assert (empty.exit_code, "No dice appendix" in empty.stderr) == (1, True)
    (tmp_path / "empty.txt").touch()
    (tmp_path / "update.pdf").write_bytes(b"%PDF-1.7")
    bad = verify(*(tmp_path / name for name in ("absent.txt", "empty.txt", "update.pdf")))
    assert bad.exit_code == 1
    assert all(why in bad.stderr for why in ("no such file", "is empty", "not a text file"))
    assert verify("-", stdin=played.text.replace("T6.2", "\0T6.2")).exit_code == 0
