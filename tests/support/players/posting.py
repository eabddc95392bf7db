"""One turn's typing: the GM's edits, then everyone's orders with their rulings."""

import random
import re
from contextlib import suppress
from copy import copy, deepcopy

from gmtools.actions.dry_run import play
from gmtools.autopilot.plans import orders_for
from gmtools.core.game import Stance
from gmtools.core.orders import Stage, in_currency
from gmtools.core.systems import System
from gmtools.posts.orders.reader import OrderReader
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.problems import InputError, Unreadable
from gmtools.turn.options import Options
from gmtools.turn.systems import order_kinds
from gmtools.workbook.gamebook import GameBook
from tests.support.books import type_in
from tests.support.players import own_rules, wordings
from tests.support.players.meddling import meddle, unused_name
from tests.support.players.picks import DicePlayer
from tests.support.players.ratio_picks import RatioPlayer

STANCES = (Stance.DEFENSIVE, Stance.EXPANSIONIST, Stance.AGGRESSIVE, Stance.AGGRESSIVE)
RULINGS = ("skip", "succeed", "fail", "+3", "-2", "reroll", "reroll, +1")
WAIVERS = ("allow", "allow", "allow, succeed")
NONSENSE = (
    "0",
    "1000000",
    "-3",
    "2.5",
    "all",
    "and",
    "with",
    "everything",
    "Atlantis",
    "?!",
    "=A1",
)
QUESTIONS = ("a fleet on Fleets", "and then the demand")
"""What is rightly asked of a grant to a fleet that does not exist, and of some demands."""


def game_in(book):
    return GameBook(book, with_orders=False).game


def player_of(game, nation, dice):
    return (RatioPlayer if game.switches.has(System.RATIO) else DicePlayer)(game, nation, dice)


class _Options(Options):
    def __init__(self, game):
        super().__init__(game)
        self._reader = OrderReader(Vocabulary(game))

    def allow(self, nation, text):
        """What cannot be read is allowed, so that it comes to the workbook as a problem."""
        try:
            return not any(self.judge(nation, each).refusal for each in self._reader.read(text))
        except Unreadable:
            return True


def post_turn(book, seed, kind="iotcw", waivers=True, ruling=""):
    """Type in one turn.

    With `waivers` off the GM gives no orders and never rules `allow`, both of which lift limits.
    A `ruling` is given on every order, so the autopilot adds none of its own.
    """
    game = game_in(book)
    dice = random.Random(f"orders {seed} {game.turn}")
    meddle(book, game, dice, switching=kind == "mixed")
    type_in(book, "Settings", {"Autopilot": "no"} if ruling else {})
    game, rulings = game_in(book), RULINGS + (WAIVERS * 2 if waivers else ())
    played = [name for name in sorted(game.nations) if game.nations[name].player]
    playing = [name for name in played if game.nations[name].in_play or dice.random() < 0.05]
    present = [name for name in playing if dice.random() < 0.9]
    options = _Options(game)
    orders = [order for name in present for order in _orders(player_of(game, name, dice), options)]
    orders += _decrees(player_of(game, dice.choice(playing), dice)) if waivers else []
    orders += _upheavals(game, playing, random.Random(f"upheavals {seed} {game.turn}"), waivers)
    silly = [(nation, _garbled(text, dice)) for nation, text in orders if dice.random() < 0.06]
    rows = [
        {
            "Turn": game.turn,
            "Nation": nation,
            "Order": text,
            "Secret": "yes" if dice.random() < 0.12 else "",
            "Ruling": ruling or (dice.choice(rulings) if dice.random() < 0.14 else ""),
            "Priority": priority,
        }
        for priority, (nation, text) in enumerate([*orders, *silly, (playing[0], "pass")], 1)
    ]
    _answer_questions(book, rows, garbled=range(len(orders), len(rows)))
    type_in(book, "Orders", rows)


def _orders(player, options):
    """In half of its turns a player follows the autopilot, and in the rest it improvises."""
    dice, game = player.dice, player.game
    patterns = wordings.in_play(wordings.BY_SYSTEM, game)
    kinds = [kind for kind in order_kinds(game.switches) if game.switches.has(kind.system)]
    follows, improvised = dice.random() < 0.5, []
    for pattern in dice.choices(patterns, k=3 if follows else 16):
        with suppress(IndexError):
            improvised.append(player.write(pattern))
    for kind in dice.sample(kinds, 4):
        if choices := list(kind.choices(game, game.nations[player.nation])):
            improvised.append(str(in_currency(dice.choice(choices), game.currency)))
    for text in improvised:
        if dice.random() < 0.15 or options.allow(player.nation, text):
            yield player.nation, text
    if follows:
        plan = orders_for(game, str(dice.random()), {player.nation: dice.choice(STANCES)})
        yield from ((player.nation, order.wording) for order in plan)
    treaties = wordings.in_play(wordings.TREATIES, game)
    if own_rules.are_in(game):
        treaties += [own_rules.TREATY] * len(treaties)
        for pattern in dice.choices(own_rules.WORDINGS, k=4):
            yield player.nation, player.write(pattern)
    treaty = player.write(dice.choice(treaties))
    other, proposal, answer = treaty.split("|")
    yield player.nation, proposal
    if dice.random() < 0.5:
        yield other, answer
    if game.switches.has(System.BLOCS) and game.leader_of(player.nation) == player.nation:
        member = player_of(game, player.member(), dice)
        with suppress(IndexError):
            yield player.nation, f"force {member.nation} to {member.write(dice.choice(patterns))}"


def _upheavals(game, playing, dice, with_the_gm):
    for _ in range(dice.choice([0, 1, 1, 2])):
        player = player_of(game, dice.choice(playing), dice)
        other, own, answer = player.write(dice.choice(wordings.UPHEAVALS)).split("|")
        if with_the_gm or other != "GM":
            yield from ((player.nation, own), (other, answer))


def _decrees(player):
    dice, game = player.dice, player.game
    decrees = wordings.in_play(wordings.DECREES, game)
    decrees += own_rules.DECREES * 3 if own_rules.are_in(game) else ()
    for pattern in dice.choices(decrees, k=dice.randint(0, 3)):
        yield "GM", player.write(pattern)
    if dice.random() < 0.08:
        yield "GM", f'rename {player.nation} to "{unused_name(game, dice)}"'
    if game.switches.has(System.SATISFACTION) and dice.random() < 0.5:
        yield dice.choice(["all", player.nation]), dice.choice(wordings.EVENTS)


def _garbled(text, dice):
    words = text.split()
    at = dice.randrange(len(words))
    words[at : at + dice.randint(0, 1)] = dice.choice([[], [dice.choice(NONSENSE)], [words[-1]]])
    return " ".join(words) or "?"


def _answer_questions(book, rows, garbled):
    """What cannot be secret is done openly (TN-10), and the garbled orders are skipped (TN-05).

    Any other problem is left to stop the turn.
    """
    trial = copy(book)
    trial.sheets = book.sheets | {"Orders": {1: book.sheets["Orders"][1]}}
    type_in(trial, "Orders", rows)
    try:
        loaded = GameBook(trial)
        if any(o.secret and o.command.stage is Stage.BATTLES for o in loaded.orders.orders):
            loaded.edits(play(loaded, Stage.BATTLES))
    except InputError as error:
        before = deepcopy(rows)
        for problem in error.problems:
            if not (cell := re.fullmatch(r"Orders![A-Z]+(\d+)", problem.where)):
                continue
            if (at := int(cell[1]) - 2) in garbled or any(q in problem.message for q in QUESTIONS):
                rows[at]["Ruling"] = "skip"
            elif "TN-10" in problem.message:
                rows[at]["Secret"] = ""
        if rows != before:  # A secret move is asked about only once the rest can be read.
            _answer_questions(book, rows, garbled)
