"""The names of one game, as orders and cells refer to them."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from gmtools import english
from gmtools.core.game import Game
from gmtools.core.grammar import Phrase, Slot
from gmtools.core.slots import ahead, fleet_name, money, name_slot, number, rest
from gmtools.core.units import UnitType
from gmtools.mechanics.diplomacy import treaty_names
from gmtools.mechanics.nations import names as new_nations
from gmtools.mechanics.own_rules import reading
from gmtools.mechanics.ratio_combat import order_details
from gmtools.names import NameIndex, fold
from gmtools.posts.orders.wordings import KnownPhrases
from gmtools.problems import quote

_THE_GM = {"gm", "the gm", "game master", "mod", "moderator"}
_LIKE_A_FLEET = re.compile(r"\b(fleet|squadron|flotilla|armada|navy|task force)s?\b")


def index_of(noun: str, sheet: str, named: Iterable[tuple[str, Iterable[str]]]) -> NameIndex:
    return NameIndex(noun, named, f"Use a name from the {sheet} sheet.")


def unit_index(units: Iterable[UnitType]) -> NameIndex:
    return index_of("unit", "Unit Types", ((unit.name, unit.spellings()) for unit in units))


def _one(index: NameIndex) -> str:
    return "an upgrade" if index.noun == "upgrade" else f"a {index.noun}"


class Vocabulary:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.switches = game.switches
        self.nations = index_of(
            "nation", "Nations", ((n.name, n.aliases) for n in game.nations.values())
        )
        self.territories = index_of(
            "territory", "Territories", ((t.name, t.aliases) for t in game.territories.values())
        )
        self.units = unit_index(game.unit_types.values())
        self.upgrades = index_of(
            "upgrade", "Upgrades", ((u.name, u.aliases) for u in game.upgrades.values())
        )
        self.blocs = self._bloc_index()
        self.take_wordings()

    @property
    def indexes(self) -> tuple[NameIndex, ...]:
        return self.nations, self.territories, self.fleets, self.blocs, self.units, self.upgrades

    def take_wordings(self) -> None:
        """Of the game's wordings, one that means a name is an alias, and any other a phrase.

        Call it again when the game has gained wordings or fleets.
        """
        self.fleets = self._fleet_index()
        meanings = self.game.wordings.items()
        phrases = {words: meaning for words, meaning in meanings if not self.is_named(meaning)}
        for index in self.indexes:
            self._with_aliases(index)
        named = self.nations, self.territories, self.fleets, self.blocs
        self._phrases = KnownPhrases(phrases, lambda key: any(i.matches(key) for i in named))

    def _with_aliases(self, index: NameIndex) -> NameIndex:
        for words, meaning in self.game.wordings.items():
            if name := index.sole(meaning):
                index.add_alias(words, name)
        return index

    def is_named(self, text: str) -> bool:
        """Whether these words are the name of anything in the game."""
        return any(index.named(text) for index in self.indexes)

    def remembered(self, text: str) -> str:
        """What the GM has said that a whole phrase means: an order's words, or `note`. Or nothing.

        The order may prove unreadable, since the GM can edit it and any name can fill its gaps.
        """
        return self._phrases.meaning(text)

    def is_the_gm(self, author: str) -> bool:
        """Whether what stands in a Nation cell makes the order one of the GM's."""
        return fold(author) in _THE_GM and not self.nations.named(author)

    def place_in(self, entry: str) -> str:
        """The territory or sea zone of an entry such as `in Peru`, or else nothing."""
        word, _, name = entry.partition(" ")
        is_a_place = fold(word) == "in" and self.territories.named(name)
        return self.territories.find(name) if is_a_place else ""

    def _bloc_index(self, new_blocs: Iterable[str] = ()) -> NameIndex:
        standing = ((bloc.name, bloc.aliases) for bloc in self.game.blocs.values())
        return index_of("bloc", "Blocs", [*((name, ()) for name in sorted(new_blocs)), *standing])

    def expect_blocs(self, names: Iterable[str]) -> None:
        """Learn of the blocs that this turn's orders will found."""
        self.blocs = self._with_aliases(self._bloc_index(names))

    def _fleet_index(self, new_fleets: Iterable[str] = ()) -> NameIndex:
        names = sorted([*new_fleets, *(fleet.name for fleet in self.game.fleets)], reverse=True)
        distinct = {fold(name): name for name in names}.values()
        return index_of("fleet", "Fleets", ((name, ()) for name in distinct))

    def slots(self, new_fleets: Iterable[str] = ()) -> dict[str, Slot]:
        """`new_fleets` are those that this turn's orders will found."""
        game, fleets = self.game, self._with_aliases(self._fleet_index(new_fleets))
        canals = NameIndex(
            "canal",
            ((c.name, (c.territory, f"{c.name} Canal")) for c in game.canals.values()),
            "Use a name from the Canals sheet, or add a row there with its Territory and Seas.",
        )
        nation = name_slot(self.nations, complain=self._no_nation)
        return {
            "number": number,
            "ahead": ahead,
            "nation": nation,
            "territory": name_slot(self.territories, complain=self._no_territory),
            "held": self._held,
            "nation_or_land": _nation_or_land,
            "unit": name_slot(self.units, game.unit_types.__getitem__, self._no_unit),
            "upgrade": self._slot(self.upgrades),
            "fleet": self._slot(fleets),
            "any_fleet": fleet_name(fleets, (self.nations, self.territories, self.units)),
            "canal": name_slot(canals),
            "bloc": self._slot(self.blocs),
            "money": money(game.currency),
            "rest": rest,
            **new_nations.SLOTS,
            **treaty_names.slots(game, self.blocs, nation),
            **reading.slots(game),
            **order_details.slots(game),
        }

    def _held(self, phrase: Phrase, at: int) -> Iterator[tuple[int, object]]:
        """The slot for a territory that is not neutral."""
        found, lands = phrase.values("territory", at), self.game.territories
        return ((end, it) for end, it in found if not isinstance(it, str) or lands[it].owner)

    def _slot(self, index: NameIndex) -> Slot:
        return name_slot(index, complain=partial(self._unknown, index))

    def _unknown(self, index: NameIndex, text: str) -> str:
        """The name of one kind of thing is not taken for a slip for another kind."""
        for other in self.indexes:
            if other.noun != index.noun and other.named(text):
                it_is, needed = _one(other), _one(index)
                return f"{quote(text)} is {it_is}, and this order needs {needed}."
        is_a_fleet = index.noun != self.fleets.noun and _LIKE_A_FLEET.search(fold(text))
        return index.complaint(text, with_hint=not is_a_fleet)

    def _no_nation(self, text: str) -> str:
        for name in self.territories.named(text):
            owner = self.game.territories[name].owner
            advice = f"Did you mean its owner, {owner}?" if owner else "No nation holds it."
            return f"{name} is a territory, and this order needs a nation. {advice}"
        return self._unknown(self.nations, text)

    def _no_territory(self, text: str) -> str:
        for name in self.nations.named(text):
            held = [territory.name for territory in self.game.holdings()[name]][:5]
            advice = f" Did you mean {english.join(held, 'or')}?" if held else ""
            return f"{name} is a nation, and this order needs a territory.{advice}"
        return self._unknown(self.territories, text)

    def _no_unit(self, text: str) -> str:
        known = english.join(u.noun_plural for u in self.game.unit_types.values())
        return f"no unit {quote(text)}. This game has {known or 'no Unit Types'}."


def _nation_or_land(phrase: Phrase, at: int) -> Iterator[tuple[int, object]]:
    """The slot for either. What names a nation is not also taken for an alias of land."""
    nations = phrase.values("nation", at)
    ends = {end for end, name in nations if isinstance(name, str)}
    yield from nations
    for end, land in phrase.values("territory", at):
        if end not in ends or phrase.key(at, end).endswith(fold(str(land))):
            yield end, land
