"""All the ways in which players write the names of one game, and guesses at other words."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from gmtools import english
from gmtools.core.money import SHEKEL
from gmtools.core.systems import System
from gmtools.names import SHORTEST_CORRECTED, fold
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.posts.prose.amounts import AMOUNT_WORDS
from gmtools.posts.prose.sentence import Meaning
from gmtools.posts.prose.words import PEOPLES, Phrases, listed, word_set

_SHORTER = (
    (r"^(north|south|east|west)(ern)? ", (r"\1 ", r"\1ern ")),
    (r"^([nsew])(orth|outh|ast|est)(ern)? ", (r"\1 ",)),
    (r"mediterranean", ("med",)),
    (r" squadron$", (" sqn", " sqdn")),
    (r" (sea|ocean|islands?)$|^(gulf|bay|sea) of | de .*", ("",)),
)
_KIND_OF_STATE = re.compile(
    r"^(the )?(peoples |democratic |federal |united )*(republic|empire|kingdom|union) of (the )?"
    r"| (union|republic|federation|empire|league|commonwealth|confederation|kingdom)$"
)
_NO_NAME = word_set("north south east west red black white")
_ADJECTIVE_ENDINGS = ("", "n", "an", "ian", "ese", "i", "ish", "ic")
_NAME_ENDINGS = ("", "a", "e", "y", "o", "ia", "um")


class Spellings(Phrases[Meaning]):
    """`fleets` are those that this turn's orders will found."""

    def __init__(self, names: Vocabulary, fleets: Iterable[str]) -> None:
        super().__init__()
        for key, meaning in _own_names(names, fleets):
            self.add(key, meaning)
        self._long = [key for key in self.known if len(key) > 3]
        for key, meaning in [each for each in self._short_names() if self._is_free(*each)]:
            self.add(key, meaning)
        for key, meaning in _other_words(names):
            self.add(key, meaning)
        self.guess = cache(self._guess)

    def _is_free(self, key: str, meaning: Meaning) -> bool:
        """A name outranks a short name for the same kind of thing, and any outranks a sea's."""
        taken = {other.kind for other in self.known.get(key, ())}
        taken |= {"sea"} if taken & {"land", "nation"} else {"land"} if "sea" in taken else set()
        return meaning.kind not in taken

    def _short_names(self) -> Iterator[tuple[str, Meaning]]:
        """Such as Cuba for the Republic of Cuba, W Med for a sea, and "troops" for armies."""
        for key, meanings in self.known.items():
            for meaning in (m for m in meanings if " " in key and m.kind not in ("unit", "bloc")):
                keys = {_KIND_OF_STATE.sub("", key) if meaning.kind == "nation" else key, key}
                for pattern, others in _SHORTER:
                    keys |= {re.sub(pattern, other, each) for each in keys for other in others}
                yield from ((each, meaning) for each in sorted(keys - {key} - _NO_NAME))
        for unit, words in listed("units").items():
            for meaning in self.known.get(unit, ()):
                yield from ((w.rstrip("?"), meaning._replace(sure=w[-1] != "?")) for w in words)

    def _guess(self, word: str) -> list[Meaning]:
        """For a word that is no name: what it is the adjective, or a misspelling, of."""
        for plain in dict.fromkeys((word, word.removesuffix("s"))):
            stems = (plain.removesuffix(e) for e in _ADJECTIVE_ENDINGS if plain.endswith(e))
            for key in (PEOPLES.get(plain, ""), *(s + e for s in stems for e in _NAME_ENDINGS)):
                found = [m for m in self.known.get(key, ()) if m.kind in ("nation", "land")]
                if found and len(key) > 3:
                    return found
        slips = [] if word.endswith(("ed", "ing")) else self._long
        near = process.extract(word, slips, scorer=OSA.distance, score_cutoff=1)
        return [
            meaning._replace(sure=len(key) >= SHORTEST_CORRECTED and len(near) == 1)
            for key, _, _ in near
            for meaning in self.known[key]
        ]


def _own_names(names: Vocabulary, fleets: Iterable[str]) -> Iterator[tuple[str, Meaning]]:
    game = names.game
    units = game.military.catalogue if game.switches.has(System.RATIO) else game.unit_types
    named = {
        "nation": names.nations.spellings(),
        "land": names.territories.spellings(),
        "upgrade": names.upgrades.spellings(),
        "bloc": names.blocs.spellings(),
        "canal": ((fold(f"{c} {word}"), c) for c in game.canals for word in ("", "canal")),
        "fleet": (*names.fleets.spellings(), *((fold(fleet), fleet) for fleet in fleets)),
        "unit": ((fold(s), unit.name) for unit in units.values() for s in unit.spellings()),
    }
    for kind, spellings in named.items():
        for key, name in spellings:
            is_sea = kind == "land" and game.territories[name].is_sea
            yield key, Meaning("sea" if is_sea else kind, name)


def _other_words(names: Vocabulary) -> Iterator[tuple[str, Meaning]]:
    """A nation's capital and its player, and the words for amounts."""
    game, playing = names.game, names.game.nations_in_play()
    capitals, lands = {n.capital: n.name for n in playing}, names.territories.spellings()
    yield from ((key, Meaning("capital", capitals[it])) for key, it in lands if it in capitals)
    yield from ((fold(n.player), Meaning("nation", n.name)) for n in playing if n.player)
    yield "new fleet", Meaning("fleet", "", sure=False)
    own = [game.currency, english.plural(game.currency), game.currency[0]] if game.own.money else []
    for kind, words in AMOUNT_WORDS.items():
        for word in [*words, *own * (kind == "money")]:
            if game.currency != SHEKEL or word not in ("ip", "ips", "industry points"):
                yield fold(word), Meaning(kind, word)
