"""Other ways to put an order or a list of builds, each with the plain wording to try."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gmtools.core.game import Game
from gmtools.core.grammar import BUILD, REST, Pattern
from gmtools.core.military import Domain
from gmtools.core.orders import Command
from gmtools.mechanics.ratio_combat.orders import Recruit
from gmtools.names import tokens

_SUM = r"₪?[\d,]+(?: ?(?:ip|₪|shekels))?"
_PLAINER = tuple(
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in (
        (r"\$ ?(?=\d)|(?<=\d) ?\$", ""),
        (r" ?[(\[]\d+ ?(?:/ ?\d+(?: ?ip)?(?: spent| used)?|(?:ip )?(?:left|remaining))[)\]]$", ""),
        (r"\bwhat(?:['’]s|ever['’]s| is|ever is) left(?: over)?\b", "the rest"),
        (r"\barmys\b", "armies"),
        (r"\b(else|rest|remainder|leftovers?|ip) (?:goes|go|will go) ", r"\1 "),
        (r"^(\d+ ?ip) (?:>|into|towards?) ", r"\1 on "),
        (r" >{1,3} ", " -> "),
        (r"^-(?=\d+ ?ip (?:to|->|→) )", ""),
        (r"^((?:with|using) [^,;]+), ((?:attack|invade|assault) [^,;]+)$", r"\2 \1"),
        (r" (?:in|as) (?:foreign |economic )?aid$", ""),
        (r"(?:,| and|, and) (?:assign|add|attach)(?:ed)?(?: it| them)? to ", " for "),
        (r"(?:[,;]| and|, and) the (?:rest|others) (?:defends?|stays? (?:at )?home)$", ""),
        (
            r"^(\d.+?) (?:will )?(?:attacks?|invades?) (.+?),? (?:supported|backed) by ",
            r"attack \2 with \1 and ",
        ),
        (r"^(?!move )([^:]+): (.+) (?:->|→) ", r"move \1 from \2 to "),
    )
)
_MORE_SPENDING = re.compile(rf"(?:,| and|, and) (?={_SUM} on )", re.IGNORECASE)
_EACH = (
    re.compile(rf"(?P<before>\w+ {_SUM}) each(?P<link> to )(?P<names>.+)(?P<after>)", re.I),
    re.compile(rf"(?P<before>\w+ {_SUM})(?P<link> to )each of (?P<names>.+)(?P<after>)", re.I),
    re.compile(rf"(?P<before>\w+ {_SUM})(?P<link> to )(?P<names>.+?),? each(?P<after>)", re.I),
    re.compile(r"(?P<before>\w+)(?P<link> )(?P<names>.+?)(?P<after> with .+) each", re.I),
)
_FLEETS = re.compile(r"(?:move )?(.+) fleets (?:move |sail |go )?((?:to|->|→) .+)", re.IGNORECASE)
_ROUTE = re.compile(r"(move .+) ((?:->|→) .+)", re.IGNORECASE)
_LIST = re.compile(r",? and |, | & ", re.IGNORECASE)
_ITEM = re.compile(r"[\s,]*(?:,|\band\b|&)\s*(?!then\b)(.+)", re.IGNORECASE)
_VERBS = Pattern(f"{BUILD}|lay|{REST}").first_words()


def listed(names: str) -> list[str]:
    return _LIST.split(names)


def rewordings(text: str) -> Iterator[str]:
    """Plainer ways to put an order, for the reader to try in turn."""
    for pattern, plain in _PLAINER:
        text = pattern.sub(plain, text)
    yield text
    if spent := re.match(r"spend \d+( ?ip)?", text, re.IGNORECASE):
        first, *others = _MORE_SPENDING.split(text)
        sums = (re.sub(r"^\d+(?= on )", rf"\g<0>{spent[1] or ''}", part) for part in others)
        yield "; spend ".join([first, *sums])
    for each in filter(None, (pattern.fullmatch(text) for pattern in _EACH)):
        verb = each["before"] + each["link"]
        yield "; ".join(verb + name + each["after"] for name in listed(each["names"]))
    if fleets := _FLEETS.fullmatch(text):
        yield "; ".join(f"move {name} Fleet {fleets[2]}" for name in listed(fleets[1]))
    if route := _ROUTE.fullmatch(text):
        words = route[1].split()
        for at in range(2, min(len(words), 12)):
            yield " ".join([*words[:at], "from", *words[at:], route[2]])


def _goes_on(wording: str) -> bool:
    item = _ITEM.match(wording)
    return item is not None and tokens(item[1])[0].word not in _VERBS


def with_shared_places(
    commands: Sequence[Command], wordings: Sequence[str], game: Game
) -> tuple[Command, ...]:
    """`build 6 armor, 10 infantry at Bohemia` builds both there.

    Each wording starts with the comma or the word that joins it to the one before.
    """
    shared, place = list(commands), ""
    for at, command in reversed(list(enumerate(commands))):
        if not isinstance(command, Recruit) or "capital" in wordings[at].casefold():
            place = ""
            continue
        place = command.place or place
        if place and (command.unit.domain is Domain.SEA or not game.territories[place].is_sea):
            shared[at] = replace(command, place=place)
        place = place if _goes_on(wordings[at]) else ""
    return tuple(shared)
