"""A player's page, in Chromium: what it offers, and what the GM then receives."""

import re
from copy import deepcopy
from functools import cache, partial
from pathlib import Path

import pytest

import gmtools
from gmtools.posts.orders.reader import OrderReader
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.turn.options import Options
from gmtools.workbook.gamebook import GameBook
from tests.reports.web.browsing import (
    DESKTOP,
    PHONE,
    faults_of_access,
    find,
    fits,
    press_on,
    saved,
)
from tests.reports.web.games import PRESETS, game
from tests.support.books import table

DRAFTS = (Path(__file__).parent / "drafts.js").read_text(encoding="utf-8")
slow = pytest.mark.slow


@pytest.fixture(scope="module")
def papers(tmp_path_factory):
    """Gives a preset's workbook, and the page of Andes."""
    folder = tmp_path_factory.mktemp("players")

    @cache
    def made(preset):
        return (book := game(preset)), saved(book, folder, preset, nation="Andes")

    return made


def tab(page, name):
    page.locator("header").get_by_role("button", name=name).click()


def choose(scope, words):
    """Open the dialog of the choice with these words, wherever it is folded away."""
    choice = scope.locator(".choice", has_text=re.compile(words)).first
    if not choice.is_visible():
        choice.locator("xpath=../summary").click()
    choice.click()
    return scope.page.locator("dialog")


def add(dialog, secret=False, **amounts):
    for label, amount in amounts.items():
        dialog.get_by_role("spinbutton", name=label.replace("_", " ")).fill(str(amount))
    if secret:
        dialog.get_by_label("Secret").check()
    told = dialog.get_by_role("status").inner_text()
    dialog.get_by_role("button", name="Add to my orders").click()
    return told


def copied(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy the post").click()
    page.get_by_text("Copied.").wait_for()
    return page.evaluate("navigator.clipboard.readText()")


def received(book, post):
    """How the GM's workbook reads a post, and what the turn then makes of each order."""
    book = deepcopy(book)
    entered = gmtools.add_orders(book, text=post, nation="Andes")
    assert entered.questions == ()
    gmtools.resolve(book)
    rows = [row for row in table(book, "Orders") if (row["Turn"], row["Nation"]) == (6, "Andes")]
    refusals = [(row["Order"], row["Result"]) for row in rows if row["Status"] == "refused"]
    return [(plain(row.read_as), row.secret) for row in entered.rows], refusals


def plain(words):
    return re.sub(r"(?<=\d),(?=\d)", "", words)


def by_dice(page):
    """A d20 a round: 2 armies beat 1 with a chance of 0.7375, and 5 beat 3 with 0.7373."""
    assert "74% to win" in add(choose(press_on(page, "Peru"), "Attack"), Armies=2)
    dialog = choose(find(page, "Amazon"), "Attack")
    dialog.get_by_role("spinbutton", name="Armies").fill("5")
    assert "74% to win" in dialog.inner_text()
    assert "Armies: it takes 5, and you have 3 left" in dialog.inner_text()
    assert dialog.get_by_role("button", name="Add to my orders").is_disabled()
    dialog.get_by_role("button", name="Cancel").click()
    assert "Costs 2 IP" in add(choose(find(page, "Chile"), "Build 1 army"), True, How_many=2)
    add(choose(find(page, "Amazon"), "Attack"), Armies=5)
    assert "30% that it joins" in add(choose(find(page, "Ecuador"), "Offer"), Amount=3)
    orders = "attack Peru with 2 armies", "build 2 armies", "attack Amazon with 5 armies"
    return [*orders, "offer 3 IP to Ecuador"], 1


def by_ratio(page, ratio):
    """6 infantry against 3, which count double in defence under the ratio rulebook."""
    panel = press_on(page, "Bolivia")
    panel.get_by_role("button", name="Amazon", exact=True).click()
    dialog = choose(panel, "Attack")
    dialog.get_by_role("spinbutton", name="Armor").fill("0")
    assert f"at {ratio} to 1" in add(dialog, Infantry_from_Bolivia=6)
    add(choose(find(page, "Chile"), r"Build 1 infantry"), True, How_many=2)
    add(choose(find(page, "Chile"), "Move troops from Chile"), Infantry=1)
    attack = "attack Amazon with 6 infantry from Bolivia"
    return [attack, "build 2 infantry at Chile", "move 1 infantry from Chile to Bolivia"], 1


def by_own_rules(page):
    add(choose(press_on(page, "Peru"), "Claim Peru"))
    assert "Costs 25 Gold" in add(choose(find(page, "Andes"), "Research"), True)
    dialog = choose(find(page, "Plata"), "wagon")
    dialog.get_by_role("button", name="Max 4").click()
    add(dialog)
    tab(page, "Orders")
    assert "50% to succeed" in add(choose(page.locator("#orders"), "Gamble"))
    return ["claim Peru", "research science", "send 4 wagons to Plata", "gamble"], 1


COMPOSING = {
    "iotcw": by_dice,
    "combined": by_dice,
    "mapgame": partial(by_ratio, ratio=2),
    "ratio": partial(by_ratio, ratio=1),
    "custom": by_own_rules,
}
QUICK = {("custom", "phone")}


@pytest.mark.parametrize(
    ("preset", "device"),
    [
        pytest.param(preset, device, id=f"{preset}-{name}", marks=[slow] * is_slow)
        for preset in PRESETS
        for name, device in (("phone", PHONE), ("desktop", DESKTOP))
        for is_slow in [(preset, name) not in QUICK]
    ],
)
def test_a_turn_is_composed_on_the_map_and_read_with_no_question(visit, papers, preset, device):
    book, path = papers(preset)
    page = visit(path, device)
    tab(page, "Map")
    orders, secret = COMPOSING[preset](page)
    page.reload()
    page.get_by_role("button", name=f"Earlier: {orders[-1]}").click()
    meant = [(words, n == secret) for n, words in enumerate(orders)]
    meant[-2:] = meant[-1], meant[-2]
    assert "Send it to the GM in private" in page.locator("#orders").inner_text()
    assert fits(page)
    assert received(book, copied(page)) == (meant, [])


EVERY_ORDER = """() => { const { draft } = playersPage;
  return draft.choices.slice(0, -1).flatMap((choice) => (choice.names.length ? choice.names : [""])
    .flatMap((name) => [0, 1, 2].map((steps) => {
      const line = new Line(choice, name, { typed: choice.typed ? "Red Star" : "" });
      choice.dials.forEach(({ least, step }, n) => {
        line.values[n] = Math.min(least + steps ** 9 * step, draft.most(line, null, n)); });
      const isAlone = !draft.objection(line) && draft.with(line).length === 1;
      return line.flaw ? null : [line.words, line.choice.price?.dial ? null : line.cost, isAlone];
    }))).filter(Boolean); }"""


@pytest.mark.parametrize(
    "preset", [PRESETS[0], *(pytest.param(p, marks=slow) for p in PRESETS[1:])]
)
@pytest.mark.slow
def test_all_that_is_offered_reads_back_at_its_price_and_is_lawful(visit, papers, preset):
    """With every subject, at the least, at one step more, and at the most."""
    book, path = papers(preset)
    page, today = visit(path), GameBook(book, with_orders=False).game
    reader, known = OrderReader(Vocabulary(today)), Options(today).for_nation("Andes")
    offered = set(map(tuple, page.evaluate(EVERY_ORDER)))
    assert len(offered) > 100
    for words, cost, is_alone in offered:
        (command,) = reader.read(words)
        option = known.judge(command)
        assert plain(str(command)) == words
        if is_alone:
            assert (words, option.refusal) == (words, None)
            assert command.rest or cost is None or (option.price or 0) == pytest.approx(cost), words
    made = page.evaluate(DRAFTS, {"seed": 20, "drafts": 2, "tries": 50})
    assert made["missing"] == []
    for draft in made["drafts"]:
        meant = [(line["words"], line["secret"]) for line in draft["lines"]]
        assert received(book, draft["post"]) == (meant, [])


@slow
def test_an_order_brings_what_it_needs_and_is_marked_when_that_goes(visit, papers):
    book, path = papers("iotcw")
    page = visit(path)
    tab(page, "Map")
    told = add(choose(find(page, "Argentina"), "Attack"))
    assert "This also adds: declare war on Plata" in told
    told = add(choose(find(page, "Falklands"), "Attack"))
    assert re.search("This also adds: move (Red|Blue) Fleet to South Atlantic", told)
    dialog = choose(find(page, "Plata"), "Ally")
    assert "It cannot go with “declare war on Plata”" in dialog.inner_text()
    page.keyboard.press("Escape")
    tab(page, "Orders")
    assert len(received(book, copied(page))[0]) == 4
    page.get_by_role("button", name="Remove: declare war on Plata").press("Enter")
    assert "It needs the order “declare war on Plata”" in page.locator(".lines").inner_text()
    assert page.get_by_role("button", name="Copy the post").is_disabled()
    page.keyboard.press("Enter")  # The focus has gone on to the next order's button.
    assert page.get_by_role("button", name="Copy the post").is_enabled()


@slow
def test_a_draft_survives_a_reload_where_the_browser_keeps_no_storage(visit, papers):
    book, path = papers("iotcw")
    page = visit(path)
    page.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw 1; } })")
    page.reload()
    tab(page, "Orders")
    assert received(book, copied(page)) == ([("note", False)], [])
    dialog = choose(page.locator("#orders"), "Build 1 army")
    dialog.get_by_label("Repeat every turn").check()
    add(dialog)
    dialog = choose(page.locator("#orders"), "own words")
    dialog.get_by_role("textbox").fill("note: <b>we</b> feast")
    add(dialog)
    page.reload()
    assert page.locator(".lines b").count() == 0
    meant = [("every turn: build 1 army", False), ("note", False)]
    assert received(book, copied(page)) == (meant, [])


@slow
@pytest.mark.parametrize(("device", "scheme"), [(PHONE, "light"), (DESKTOP, "dark")])
def test_every_view_passes_axe(visit, papers, device, scheme):
    page = visit(papers("iotcw")[1], device, color_scheme=scheme)
    faults = faults_of_access(page)
    tab(page, "Map")
    panel = find(page, "Peru")
    faults += faults_of_access(page)
    dialog = choose(panel, "Offer")
    faults += faults_of_access(page)
    add(dialog, secret=True)
    tab(page, "Orders")
    assert faults + faults_of_access(page) == []
