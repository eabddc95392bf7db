"""The rules of one game, for its players: made from its switches, its numbers and its own rules."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from importlib.resources import files

from gmtools import english
from gmtools.core.game import Game
from gmtools.core.publishing import MADE_BY_GMTOOLS, HiddenChanges
from gmtools.core.rule_values import values_of
from gmtools.core.rule_values.declaration import RuleValue
from gmtools.core.systems import System
from gmtools.reports.markup import Markup
from gmtools.turn import systems

Rows = Sequence[tuple[str, Mapping[str, str]]]
"""Each row's name, and by column the cells of it that players may read."""
_BLANK = re.compile(r"\{([^:}]*):?([^}]*)\}")
_FOR_THE_GM = re.compile(r"[^.]*\b(?:row|column)\b[^.]*\. ?")
"""A sentence of Help that is about the GM's sheet."""
_ROOMY = 50_000
"""A post that may be so long has room for every number, and not only for the changed ones."""


@dataclass(frozen=True)
class PublicRules:
    """`sheets` are by title. `has_formulas` says that some cells are kept from the players."""

    game: Game
    hidden: HiddenChanges
    sheets: Mapping[str, Rows]
    has_formulas: bool


def _figure(value: int | Fraction, manner: str = "") -> str:
    """`manner` is a noun to count, or + for a sign."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if manner in ("", "+"):
        return f"{float(value):{manner},.10g}"
    return english.count(int(value), manner)


def _in_its_money(game: Game, words: str) -> str:
    """Help and the Rules sheet speak of IP and shekels even where the GM has other money."""
    words = words.replace("IP or money. ", "")
    if not game.switches.has(System.OWN_MONEY):
        return words
    return re.sub(r"\bIP\b|\b[Ss]hekels\b", lambda _: game.own.money or "money", words)


def _numbers(rules: PublicRules) -> dict[RuleValue, int | Fraction]:
    """Those that players may know. How the autopilot decides is not theirs to know."""
    found = values_of(rules.game.rules, rules.game.switches).items()
    return {
        declared: value
        for declared, value in found
        if not (declared.rule.startswith("AP-") or rules.hidden.covers((declared.name, "Rules")))
    }


def _summary(rules: PublicRules) -> Iterator[tuple[str, list[str]]]:
    game = rules.game
    numbers = {declared.name: value for declared, value in _numbers(rules).items()}
    known = {*numbers, *["Money"] * bool(game.currency)}

    def fill(blank: re.Match[str]) -> str:
        return game.currency if blank[1] == "Money" else _figure(numbers[blank[1]], blank[2])

    in_play = [f"{systems.order_name(kind)} " for kind in systems.kinds_in_play(game)]
    for part in tomllib.loads((files(__name__) / "summary.toml").read_text("utf-8"))["part"]:
        sentences = []
        for sentence in part["sentences"]:
            order, _, text = (
                sentence[1:].partition("] ") if sentence[0] == "[" else ("", 0, sentence)
            )
            is_on = not order or any(name.startswith(f"{order} ") for name in in_play)
            if is_on and known >= {name for name, _ in _BLANK.findall(text)}:
                sentences.append(_BLANK.sub(fill, text).replace(" ₪", "₪"))
        if sentences and game.switches.has(System(part["needs"]) if "needs" in part else None):
            yield part["heading"], sentences


def _rows(markup: Markup, rows: Rows) -> str:
    def line(name: str, cells: Mapping[str, str]) -> str:
        told = (f" {column}: {english.sentence(cell)}" for column, cell in cells.items())
        return markup.text(markup.bold(english.sentence(name)), "".join(told))

    return markup.bullets(line(*row) for row in rows)


def rules_page(rules: PublicRules, markup: Markup, limit: int) -> str:
    """`limit` is the most characters in a post, or 0."""
    game, blocks = rules.game, list[str]()
    blocks.append(markup.title(f"{game.title}: the rules" if game.title else "The rules"))
    blocks.append(markup.italic(f"As they stand for turn {game.turn}. {MADE_BY_GMTOOLS}"))
    for heading, sentences in _summary(rules):
        blocks += markup.heading(heading), markup.bullets(sentences)
    if game.own.money:
        blocks += (
            markup.heading("Money"),
            markup.text(f"The money of this game is {game.own.money}."),
        )
    for title, rows in rules.sheets.items():
        blocks += (markup.heading(title), _rows(markup, rows)) if rows else ()
    if rules.has_formulas:
        words = "Where a rule goes by a formula, the GM has it. Your briefing gives your own costs."
        blocks.append(markup.italic(words))
    blocks += _orders(game, markup)
    blocks += _number_blocks(rules, markup, is_roomy=not 0 < limit < _ROOMY)
    return re.sub(r"\n{3,}", "\n\n", "\n\n".join(filter(None, blocks))).strip() + "\n"


def _orders(game: Game, markup: Markup) -> list[str]:
    kinds = (kind for kind in systems.kinds_in_play(game) if not kind.command.from_the_gm)
    pairs = ((o, _FOR_THE_GM.sub("", does)) for kind in kinds for o, does in kind.examples.items())
    examples = (_in_its_money(game, f"{order} — {does}".strip(" —")) for order, does in pairs)
    return [
        markup.heading("Writing orders"),
        markup.text(
            "Write one order on each line, in plain words. Your briefing has a form, with orders"
            " that you can copy. The names in these examples are made up."
        ),
        markup.details("Every kind of order", examples),
    ]


def _number_blocks(rules: PublicRules, markup: Markup, is_roomy: bool) -> Iterator[str]:
    def line(declared: RuleValue, value: int | Fraction) -> str:
        words = f"{declared.name}: {_figure(value)}. {declared.meaning}"
        return english.sentence(_in_its_money(rules.game, words))

    numbers = _numbers(rules).items()
    changed = [f"{line(d, v)} Usually {_figure(d.default)}." for d, v in numbers if v != d.default]
    if changed or (is_roomy and numbers):
        yield markup.heading("Numbers")
    if changed:
        yield markup.text("These differ from the usual rules:")
        yield markup.bullets(changed)
    if is_roomy:
        yield markup.details("Every number", (line(*each) for each in numbers))
