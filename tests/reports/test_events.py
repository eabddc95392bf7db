"""Reports read an event's fields, and those are as secret as its story."""

import subprocess
import sys
from dataclasses import asdict, replace

import pytest

import gmtools
from gmtools import mechanics
from gmtools.core.events import EVENT_TYPES, Battle, Handover, Means, News, Side, Topic, Victor
from gmtools.core.game import Power
from gmtools.core.orders import Stage
from gmtools.core.publishing import NUKES, Format, RuleChanged
from gmtools.core.records import Snapshot, StageRecord, TurnScratch
from gmtools.core.relations import TREATY, Accord, Bond
from gmtools.core.territory import CapitalMoved, NationEliminated
from gmtools.mechanics.blocs.membership import BlocFounded, BlocJoined, BlocLeft
from gmtools.mechanics.covert.detection import AgentsCaught
from gmtools.mechanics.covert.missions import FacilityDestroyed, IndustryWrecked, LeaderKilled
from gmtools.mechanics.covert.rebellion import RebelsRise
from gmtools.mechanics.defcon.limits import ClassChanged
from gmtools.mechanics.diplomacy.named_treaties import TreatyFounded, TreatyJoined, TreatyLeft
from gmtools.mechanics.diplomacy.obligations import AccordBroken, AccordInvoked
from gmtools.mechanics.diplomacy.promises import (
    AccordEnded,
    AccordRevealed,
    GuaranteeGiven,
    PactSigned,
)
from gmtools.mechanics.diplomacy.treaties import AllianceFormed, PeaceMade
from gmtools.mechanics.diplomacy.wars import DrawnIntoWar, WarDeclared
from gmtools.mechanics.industry.deals import UnitsHandedOver
from gmtools.mechanics.nations.puppets import IndependenceDeclared, PuppetFreed, PuppetMade
from gmtools.mechanics.nations.secession import CivilWar, NationBorn
from gmtools.mechanics.nations.unions import NationsUnited, NationSurrendered
from gmtools.mechanics.own_rules.news import RuleNews
from gmtools.mechanics.players.conduct import NationDisbanded, PlayerBanned
from gmtools.mechanics.players.new_nations import (
    ClassDrawn,
    NationFounded,
    NationRenamed,
    PlayerReplaced,
)
from gmtools.mechanics.ratio_combat.moves import ForcesOrdered
from gmtools.mechanics.satisfaction.unrest import (
    Desertion,
    RegimeFalls,
    SatisfactionChanged,
    UnrestBand,
)
from gmtools.mechanics.treasury.trade import TradeOpened
from gmtools.reports.battles import fronts
from gmtools.reports.headlines import headlines
from gmtools.reports.privacy import Privacy
from gmtools.reports.template_engine import Edition, variables
from gmtools.reports.view import PastTurn, TurnView
from gmtools.workbook import archive
from tests.support.books import small_game
from tests.support.games import order_rows

BOTH, SUPER = ("A", "B"), Power.SUPERPOWER
PACT, GUARANTEE = Accord(Bond.PACT.value, BOTH), Accord(Bond.GUARANTEE.value, BOTH)
TEST_BAN = Accord(TREATY, BOTH, "Test Ban", "No tests in the air")
HEADLINES = {
    "A has lost its last territory and is eliminated.": NationEliminated(nation="A"),
    "A lands on the Moon.": RuleNews(
        nation="A", story="Hooray.", headline_text="A lands on the Moon"
    ),
    "A is disbanded.": NationDisbanded(nation="A"),
    "A is dissolved.": PlayerBanned(nation="A"),
    "A enters the game.": NationFounded(nation="A", land=("Peru",)),
    "A is drawn as a Superpower.": ClassDrawn(nation="A", power=SUPER, gains=(), falls_short=True),
    "A becomes a Superpower.": ClassChanged(nation="A", power=SUPER, territories=8, grew=True),
    "A declares war on B.": WarDeclared(nation="A", enemy="B", ended=("trade",)),
    "A declares war on B in defence of C.": WarDeclared(nation="A", enemy="B", defended=("C",)),
    "A attacks the troops of B in Peru.": DrawnIntoWar(nation="A", enemy="B", territory="Peru"),
    "A and B make peace.": PeaceMade(parties=BOTH),
    "A and B form an alliance.": AllianceFormed(parties=BOTH),
    "A and B open trade.": TradeOpened(parties=BOTH),
    "A founds West.": BlocFounded(nation="A", bloc="West"),
    "A joins West.": BlocJoined(member="A", bloc="West"),
    "A leaves West.": BlocLeft(nation="A", bloc="West"),
    "B catches agents of A.": AgentsCaught(nation="A", victim="B", culprit="A", deed="spy"),
    "Explosions wreck industry in Peru.": IndustryWrecked(nation="A", territory="Peru"),
    "Peru loses 1 dock in an explosion.": FacilityDestroyed(territory="Peru", losses="1 dock"),
    "The leader of A is assassinated.": LeaderKilled(nation="A", victim="A"),
    "Rebels rise against A in Peru.": RebelsRise(owner="A", territory="Peru", strength=2),
    "Rebels rise in Peru.": RebelsRise(owner="Peru", territory="Peru", strength=2),
    "Chaos in A.": SatisfactionChanged(
        nation="A", before=30, after=5, causes="", new_band=UnrestBand.CHAOS
    ),
    "A loses 2 armies to desertion.": Desertion(nation="A", losses="2 armies"),
    "The regime in A falls.": RegimeFalls(nation="A", roll=3, needed=90, effects=("all change",)),
    "The rules change.": RuleChanged(about=("Armies",), story="Armies cost 2."),
    "A and B sign a non-aggression pact.": PactSigned(accord=PACT),
    "A guarantees B against attack.": GuaranteeGiven(nation="A", accord=GUARANTEE),
    "A ends the guarantee of B by A.": AccordEnded(nation="A", accord=GUARANTEE),
    "A breaks the non-aggression pact between A and B.": AccordBroken(
        nation="A", victim="B", accord=PACT
    ),
    "B looks to A for help.": AccordInvoked(
        nation="C", victim="B", called=("A",), accord=GUARANTEE
    ),
    "A reveals the secret guarantee of B by A.": AccordRevealed(
        nation="A", accord=replace(GUARANTEE, secret=True, since=1)
    ),
    'A founds the treaty "Test Ban".': TreatyFounded(nation="A", accord=TEST_BAN),
    'B joins the treaty "Test Ban".': TreatyJoined(nation="B", accord=TEST_BAN),
    'B leaves the treaty "Test Ban".': TreatyLeft(nation="B", accord=TEST_BAN),
    "A takes the name C.": NationRenamed(nation="A", old="A", name="C"),
    "Sam takes over A.": PlayerReplaced(nation="A", player="Sam"),
    "B unites with A.": NationsUnited(nation="A", gone="B"),
    "B surrenders to A.": NationSurrendered(nation="A", gone="B"),
    "B becomes independent of A.": NationBorn(nation="B", parent="A", land=("Peru",)),
    "Civil war in A: B breaks away.": CivilWar(nation="B", enemy="A", land=("Peru",)),
    "B becomes a puppet of A.": PuppetMade(nation="B", overlord="A"),
    "B is no longer a puppet of A.": PuppetFreed(nation="B", overlord="A"),
    "B rises against A.": IndependenceDeclared(nation="B", enemy="A"),
}


def record_of(*events):
    world = Snapshot("", None, (), {}, (), ())
    return StageRecord(1, Stage.EXPANSION, events, TurnScratch(), world, open_orders=())


def view_of(*events, private=None):
    stored = archive.decode(archive.encode(record_of(*events)))
    return TurnView(PastTurn(stored, None, private or Privacy()))


def reworded(event):
    return replace(event, story="Something happens.")


@pytest.mark.parametrize("headline", HEADLINES)
def test_rewording_a_story_drops_no_headline(headline):
    event = HEADLINES[headline]
    assert headlines(view_of(event)) == headlines(view_of(reworded(event))) == [headline]


def test_every_type_with_a_headline_is_tried():
    mechanics.import_all()
    types = (t for t in EVENT_TYPES.values() if t.__module__.startswith("gmtools."))
    news = (kind for kind in types if issubclass(kind, News))
    newsworthy = {kind for kind in news if kind.weight or kind.headline is not News.headline}
    assert newsworthy == {*map(type, HEADLINES.values()), UnitsHandedOver}


@pytest.mark.parametrize(
    ("private", "headline"), [((), "A gives 2 nukes to B."), ((NUKES,), "A gives arms to B.")]
)
def test_the_headline_of_a_gift_of_units_tells_no_more_than_its_story(private, headline):
    told = {"story": "A gives 2 nukes to B.", "discreetly": "A gives arms to B."}
    gift = UnitsHandedOver(nation="A", taker="B", unit="Nuke", number=2, reveals=NUKES, **told)
    assert headlines(view_of(gift, private=Privacy(forces=frozenset(private)))) == [headline]


def test_a_capital_and_a_proposal_are_known_by_their_fields():
    taken = Handover(
        rule="", story="?", territory="Peru", old_owner="B", new_owner="A", means=Means.CONQUEST
    )
    moved = reworded(CapitalMoved(nation="B", lost="Peru", capital="Chile"))
    assert headlines(view_of(taken, moved)) == ["A takes Peru, the capital of B."]
    one, other = (Side(nations=(name,), forces="1 army", losses="none") for name in BOTH)
    facts = {"theatre": "Land", "place": "Peru", "victor": Victor.DRAW, "proposals": "Ask the GM."}
    battle = Battle(rule="", story="A draw. Ask the GM.", attacker=one, defender=other, **facts)
    (told,) = fronts(view_of(battle))[0].battles
    assert (told.story, told.working) == ("A draw.", ("Ask the GM.",))


class MoonLanding(News):
    crew: int

    topic, weight, wording = Topic.INDUSTRY, 70, "{nation} lands {crew} on the Moon"


def test_a_new_type_is_stored_and_makes_its_headline_with_no_other_edit():
    landing = MoonLanding(nation="A", crew=3)
    assert view_of(landing).events == [landing]
    assert headlines(view_of(landing)) == ["A lands 3 on the Moon."]


def test_a_type_that_is_gone_keeps_its_story():
    text = archive.encode(record_of(MoonLanding(nation="A", crew=3))).replace("MoonL", "MarsL")
    assert archive.decode(text).events[0].story == "A lands 3 on the Moon."


def run_afresh(script, text):
    """In a Python that has played no turn, and so has loaded no mechanic for one."""
    command = [sys.executable, "-X", "utf8", "-c", f"import sys; text = sys.stdin.read(); {script}"]
    return subprocess.check_output(command, input=text, encoding="utf-8").strip()


def test_the_archive_and_verify_know_the_mechanics_that_are_not_loaded_yet():
    stored = archive.encode(record_of(ForcesOrdered(nation="A", verb="moves", details="on")))
    script = "from gmtools.workbook.archive import decode; print(decode(text).events[0].verb)"
    assert run_afresh(script, stored) == "moves"
    given = {"Nations": [{"Nation": "Andes", "Armies": 3}]}
    book = small_game(given | {"Orders": order_rows([("Andes", "attack Peru with 3 armies")])})
    gmtools.resolve(book := book.in_memory())
    update = gmtools.export(book, format="text")
    script = "from gmtools.reports.dice_check import check; print(check([text]).ok)"
    assert "morale roll" in update and run_afresh(script, update) == "True"


def test_a_name_serves_one_type():
    with pytest.raises(TypeError, match="PeaceMade"):
        type("PeaceMade", (News,), {"__module__": __name__})


def test_a_template_gets_no_fields_but_those_of_all_news():
    edition = Edition(view_of(*HEADLINES.values()), Format.TEXT, True, None)
    given = [news for topic in variables(edition, ["news"])["news"].values() for news in topic]
    assert [type(news) for news in given] == [News] * len(HEADLINES)


def test_news_that_is_told_discreetly_loses_its_figures_and_keeps_its_headline():
    given = {"Satisfaction": [{"Nation": "Cuba", "Satisfaction": 0}]}
    book = small_game(given, "ratio").in_memory()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("gmtools.actions.dry_run.keyed_source", lambda *_: lambda stream, sides: 1)
        events = gmtools.resolve(book, allow_empty=True).events
    (fall,) = (event for event in events if isinstance(event, RegimeFalls))
    view = view_of(fall, private=Privacy(satisfaction=True))
    seen = asdict(view.events[0])
    assert (fall.roll, [seen[name] for name in ("roll", "needed", "effects")]) == (1, [None] * 3)
    assert headlines(view) == [seen["story"]] == ["The regime in Cuba falls."]
