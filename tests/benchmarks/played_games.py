"""An invented game of 25 nations on the world map, really played from posts, turn after turn."""

import random
import shutil

import gmtools
from gmtools.actions.new_game import create
from gmtools.hosts.xlsx.book import XlsxBook
from tests.support.players import game_in
from tests.support.unplayed import signed_up

NATIONS = 25
WORDS = (
    "the president told crowds in square that harvest steel and railways would make our people"
    " strong while ministers quarrelled over a long winter of strikes speeches parades and rumours"
)


def thread(game, dice):
    """Some role-play and about six orders for each nation. No capital is attacked, so all last."""
    nations = [nation.name for nation in game.nations_in_play()]
    capitals, posts = {nation.capital for nation in game.nations.values()}, []
    for nation, friend in zip(nations, nations[1:] + nations[:1], strict=True):
        borders = sorted({name for land in game.holdings()[nation] for name in land.borders})
        near = [game.territories[name] for name in borders if name not in capitals]
        near = [land for land in near if not land.is_sea and land.owner not in (nation, friend)]
        orders = ["build 2 armies", f"give 1 IP to {friend}", "SECRET: build 1 army"]
        for land in dice.sample(near, min(len(near), 2)):
            if not land.owner:
                orders.append(f"offer 2 IP to {land.name}")
            elif not game.diplomacy.at_war(nation, land.owner):
                orders.append(f"declare war on {land.owner}")
            orders.append(f"attack {land.name} with 3 armies")
        story = " ".join(dice.choices(WORDS.split(), k=30)).capitalize()
        lines = (f"- {order}" for order in dict.fromkeys([*orders, "rest on armies"]))
        posts.append("\n".join([f"== {nation} ==", f"Note: {story}.", "", *lines]))
    return "\n\n".join(posts)


def play(folder, turns):
    """Gives a copy of the workbook at each of these turns, with that turn's orders in it."""
    copies = {turn: folder / f"turn-{turn}.xlsx" for turn in turns}
    if all(path.exists() for path in copies.values()):
        return copies
    content = signed_up("combined", NATIONS)
    content.merge(
        "IP", [{"Nation": row["Nation"], "Bonus": 10} for row in content.tables["Nations"]]
    )
    book = create(folder / "played.xlsx", content)
    for turn in range(1, max(turns) + 1):
        game = game_in(XlsxBook(book.read_bytes()))
        gmtools.add_orders(book, text=thread(game, random.Random(turn)))
        if turn in copies:
            shutil.copy(book, copies[turn])
        gmtools.resolve(book)
    return copies
