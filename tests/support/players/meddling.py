"""What a GM might type in the cells between turns. It also keeps a long game alive."""

from gmtools.core.systems import System
from tests.support.books import type_in
from tests.support.players.sheets import header_of
from tests.support.players.worlds import NAMES, PLAYERS, SWITCHES, forces, nation_row


def meddle(book, game, dice, switching):
    type_in(book, "Settings", {"DEFCON": dice.choice([1, 1, 2, 3, 4, 5])})
    playing = [nation for nation in game.nations_in_play() if nation.player]
    if len(playing) < PLAYERS:
        _sign_up(book, game, dice)
    if not playing:
        return
    nation, deed = dice.choice(playing), dice.random()
    if deed < 0.06:
        _fill(book, "Nations", {"Nation": nation.name, "Strikes": nation.conduct.strikes + 1})
    elif deed < 0.09:
        _fill(book, "Nations", {"Nation": nation.name, "Status": "Disbanded"})
    elif deed < 0.15:
        _give_land(book, dice.choice(_land(game)), nation.name)
    elif deed < 0.6:
        _reinforce(book, game, dice, nation.name, [t.name for t in game.holdings()[nation.name]])
    elif deed < 0.8 and switching:
        covert = {"Use Covert": ("yes", "no")} if game.switches.has(System.RATIO) else {}
        for name, values in dice.sample(sorted((SWITCHES | covert).items()), 2):
            type_in(book, "Settings", {name: dice.choice(values)})


def unused_name(game, dice):
    taken = {name.replace(",", "") for n in game.nations.values() for name in (n.name, *n.aliases)}
    return dice.choice(
        [name for name in NAMES if name.replace(",", "") not in taken] or [f"Zembla {game.turn}"]
    )


def _land(game):
    return sorted(place.name for place in game.territories.values() if not place.is_sea)


def _fill(book, title, row):
    """Types in those of the row's columns that the sheet has."""
    header = header_of(book, title)
    type_in(book, title, [{name: value for name, value in row.items() if name in header}])


def _give_land(book, territory, nation):
    _fill(book, "Territories", {"Territory": territory, "Owner": nation, "Wasteland": ""})


def _sign_up(book, game, dice):
    """By the rules if there is free land, or else on land that the GM takes from the others."""
    name, land = unused_name(game, dice), _land(game)
    free = [place for place in land if not game.territories[place].owner]
    if free and dice.random() < 0.5:
        _fill(book, "Nations", {"Nation": name, "Player": "Cy", "Claims": dice.choice(free)})
        return
    homes = dice.sample(land, 3)
    _fill(book, "Nations", nation_row(dice, name))
    for home in homes:
        _give_land(book, home, name)
    _reinforce(book, game, dice, name, homes)


def _reinforce(book, game, dice, nation, homes):
    if game.switches.has(System.SATISFACTION) and header_of(book, "Satisfaction"):
        _fill(book, "Satisfaction", {"Nation": nation, "Satisfaction": dice.randint(50, 100)})
    if game.switches.has(System.TREASURY):
        _fill(book, "Nations", {"Nation": nation, "Income": dice.choice([150, 417.5, 900])})
    if game.switches.has(System.RATIO) and homes:
        units = [(name, unit.domain) for name, unit in sorted(game.military.catalogue.items())]
        type_in(book, "Forces", forces(dice, nation, homes, units)[-14:])
