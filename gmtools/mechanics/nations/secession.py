"""TN-21, TN-22: a new nation is made of some of another's land."""

from dataclasses import dataclass, replace

from gmtools import colours, english, limits
from gmtools.core import secret_advances, territory
from gmtools.core.events import Headline, Means, News, Topic
from gmtools.core.game import Awaited, Conduct, Game, Nation, Standing
from gmtools.core.grammar import Form, form
from gmtools.core.order_kinds import OrderKind, Step
from gmtools.core.orders import Command, Order, Status
from gmtools.core.senses import Sense
from gmtools.core.systems import System
from gmtools.core.turn_context import Refused, Turn, forbid
from gmtools.mechanics.defcon.limits import power_of
from gmtools.mechanics.diplomacy.wars import WarDeclared, start_war
from gmtools.mechanics.nations import estate, names, puppets
from gmtools.mechanics.own_rules import inheritance
from gmtools.problems import Unreadable

_TERM = (
    "[,] [and] ((at war|in [a] civil war|in revolt) {war:ahead}"
    f" | as (a|our|my|its) {puppets.PUPPET} {{puppet:ahead}}"
    " | (played by|[with] player) {player:words}"
    " | ([with] (colour|color)|coloured|colored) {colour:words})"
)
TERMS = f"[{_TERM} [{_TERM} [{_TERM}]]]"
WITH_LANDS = "[,] (with|from|out of|made of|consisting of) {lands}"


@dataclass(frozen=True)
class Charter:
    """What an order says of a new nation. The first of its `lands` is its capital."""

    name: str
    lands: tuple[str, ...]
    at_war: bool = False
    as_puppet: bool = False
    player: str = ""
    colour: str = ""

    @classmethod
    def read(
        cls,
        name: str,
        lands: tuple[str, ...],
        war: str | None = None,
        puppet: str | None = None,
        player: str = "",
        colour: str = "",
    ) -> "Charter":
        """From the captures of `TERMS`. Raises Unreadable."""
        if None not in (war, puppet):
            raise Unreadable("a puppet cannot be at war with its overlord. Keep one of the two.")
        colour = colour and colours.as_hex(colours.read_colour(colour))
        return cls(name, lands, war is not None, puppet is not None, player, colour)

    @property
    def terms(self) -> str:
        """In an order's words, from the land on."""
        status = " at war" * self.at_war + " as a puppet" * self.as_puppet
        more = {"played by": self.player, "colour": self.colour}
        extras = "".join(f", {words} {value}" for words, value in more.items() if value)
        return f"with {', '.join(self.lands)}{status}{extras}"


class Release(Command):
    charter: Charter

    can_be_secret = False

    def __str__(self) -> str:
        return f"release {self.charter.name} {self.charter.terms}"


class NationBorn(News):
    parent: str
    land: tuple[str, ...]
    as_puppet: bool = False

    topic, rule, weight = Topic.NATIONS, "TN-21", 84
    title = "{event}"

    @property
    def event(self) -> str:
        if self.as_puppet:
            return f"{self.parent} sets up {self.nation} as its puppet"
        return f"{self.nation} becomes independent of {self.parent}"


class CivilWar(WarDeclared):
    land: tuple[str, ...]

    topic, rule = Topic.NATIONS, "TN-21"
    title = "Civil war in {enemy}: {nation} breaks away"

    def headline(self) -> Headline:
        return Headline(92, self.fill(self.title), (self.nation, self.enemy))


def _check(turn: Turn, parent: str, charter: Charter) -> Nation | None:
    """Gives the nation of that name, if one that is out of the game is to come back."""
    game = turn.game
    if lacking := [name for name in charter.lands if game.territories[name].owner != parent]:
        raise Refused("TN-21", f"{parent} does not hold {english.join(lacking, 'or')}")
    if len(charter.lands) == sum(land.owner == parent for land in game.territories.values()):
        raise Refused("TN-21", f"That would leave {parent} with no land")
    if charter.as_puppet and game.nations[parent].overlord:
        raise Refused("TN-22", f"{parent} is a puppet itself, and so can have none")
    former = names.bearer(turn, charter.name)
    if former and former.standing in (Standing.ELIMINATED, Standing.MERGED):
        return former
    names.check_free(turn, charter.name, "TN-21")
    if len(game.nations) >= limits.NATIONS:
        raise Refused("TN-21", f"No game can have more than {limits.NATIONS:,} nations")
    return None


def _new_colour(game: Game, charter: Charter, parent: str) -> str:
    worn = {nation.name: nation.colour for nation in game.nations.values()}
    beside = {parent}.union(*(game.neighbours(game.territories[name]) for name in charter.lands))
    return colours.unlike({name: worn[name] for name in beside}, worn)


def _enrol(turn: Turn, parent: Nation, charter: Charter, former: Nation | None) -> Nation:
    """With its parent's know-how and mood, and as yet nothing else."""
    game = turn.game
    child = former or game.nations.setdefault(charter.name, Nation(charter.name))
    child.standing, child.capital, child.conduct = Standing.ACTIVE, charter.lands[0], Conduct()
    child.player, child.bloc, child.overlord = charter.player or child.player, "", ""
    child.colour = charter.colour or child.colour or _new_colour(game, charter, parent.name)
    if game.switches.has(System.TREASURY):
        child.treasury = child.treasury or 0
    for skill in ("upgrades", "quality", "missile_tier", "nuclear_tier", "covert_skill"):
        setattr(child, skill, getattr(parent, skill))
    child.government, child.satisfaction = parent.government, parent.satisfaction
    for kept in game.waiting(Awaited.KEPT_SECRET):
        if kept.nation in (parent.name, child.name):
            hidden = secret_advances.hidden(game, parent.name, kept.subject)
            secret_advances.record(game, child.name, kept.subject, hidden)
    turn.memo.founded.append(child.name)
    turn.memo.own.satisfaction[child.name] = child.satisfaction
    turn.memo.powers[child.name] = power_of(len(charter.lands), game.rules.powers)
    inheritance.start_stats(turn, parent.name, child.name)
    return child


def found(turn: Turn, parent: str, charter: Charter, reason: str = "") -> str:
    """Make the new nation, and give the story of it. `reason` is the GM's, in brackets."""
    game, former = turn.game, _check(turn, parent, charter)
    child = _enrol(turn, game.nations[parent], charter, former)
    lands = [game.territories[name] for name in charter.lands]
    means = Means.REVOLT if charter.at_war else Means.INDEPENDENCE
    estate.move(turn, game.nations[parent], child, lands, means)
    name, land = child.name, charter.lands
    news: News = NationBorn(nation=name, parent=parent, land=land, as_puppet=charter.as_puppet)
    opening = news.fill(news.title)
    if charter.at_war:
        start_war(game, name, parent)
        news = CivilWar(nation=name, enemy=parent, land=land)
        opening = f"{name} breaks away from {parent}, and the two are at war"
    elif charter.as_puppet:
        puppets.bind(game, child, parent)
    seat = f", with its capital in {land[0]}" * (len(land) > 1)
    played = f", and is played by {child.player}" * bool(child.player)
    holds = english.sentence(f"It holds {english.join(land)}{seat}{played}")
    story = turn.announce(replace(news, story=f"{english.sentence(opening + reason)} {holds}"))
    territory.review_nations(turn)
    inheritance.fill_blanks(turn)
    return story


def _check_release(turn: Turn, order: Order[Release]) -> None:
    """OR-06: a GM's rule can do all that the GM can, and so start a revolt."""
    charter, nation = order.command.charter, turn.game.nations[order.nation]
    _check(turn, nation.name, charter)
    puppets.check_own_will(order)
    if order.by_rule:
        return
    if nation.capital in charter.lands:
        forbid(order, "TN-22", f"{nation.capital} is the capital of {nation.name}")
    if nation.overlord:
        forbid(order, "TN-22", f"{nation.name} is a puppet, and cannot give up its land so")
    if charter.at_war or charter.player:
        forbid(order, "TN-21", "Only the GM can start a civil war, or name a player")


def _release(turn: Turn, order: Order[Release]) -> None:
    if not turn.fails_by_ruling(order):
        turn.settle(order, Status.DONE, found(turn, order.nation, order.command.charter))


def _wordings() -> tuple[Form, ...]:
    def of_one_land(land: str, puppet: str) -> Release:
        return Release(Charter(land, (land,), as_puppet=True))

    verb, as_puppet = "(release|grant independence to)", f"as (a|our|my) {puppets.PUPPET}"
    name, puppet = "{name:new_name}", f"{as_puppet} {{puppet:ahead}}"
    return (
        form(
            f"({verb} {name} [{puppet}] | (create|set up) [a|the] {puppets.PUPPET} {{puppet:ahead}}"
            f" [of|called|named] {name}) {WITH_LANDS} {TERMS}",
            lambda **found: Release(Charter.read(**found)),
        ),
        form(f"release {{land:territory}} {puppet}", of_one_land),
    )


_PUPPET_WORDS = "puppet|satellite|vassal|protectorate|client state"
RELEASE = OrderKind(
    Release,
    senses=(
        Sense(
            "release {title} with {lands} as a puppet",
            about=_PUPPET_WORDS,
            hints="release|create|set up|make up",
        ),
    ),
    wordings=_wordings(),
    examples={
        "release New Granada with Peru as a puppet": (
            "A new nation, with that land and its share of the forces. Without the last three"
            " words it is free."
        )
    },
    choices=lambda game, nation: (
        Release(Charter(f"Free {land.name}", (land.name,), as_puppet=True))
        for land in game.holdings()[nation.name]
    ),
    check=_check_release,
    step=Step.NATIONS,
    carry_out_each=_release,
)
