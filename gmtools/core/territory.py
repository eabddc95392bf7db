"""TN-12, MG-02: land changing hands, with its share of income, and what that does to a nation."""

from collections.abc import Sequence
from fractions import Fraction

from gmtools import english
from gmtools.core.events import Handover, Means, News, Topic
from gmtools.core.game import Game, Nation, Standing, Territory
from gmtools.core.money import Money, exact
from gmtools.core.turn_context import Turn


class CapitalMoved(News):
    lost: str
    capital: str

    topic, rule = Topic.NATIONS, "TN-12"
    wording = "Having lost {lost}, {nation} moves its capital to {capital}"


class NationEliminated(News):
    topic, rule, weight = Topic.NATIONS, "TN-12", 88
    wording = "{nation} has lost its last territory and is eliminated"


def share(game: Game, land: Territory) -> Money:
    """MG-02: the part of its owner's income that a territory stands for."""
    return _part_of(game.nations[land.owner].income, game, land) if land.owner else 0


def known_share(game: Game, land: Territory) -> Money:
    """TN-10: its share of only the income that everyone knows of, rounded as if that were all."""
    if not land.owner:
        return 0
    owner = game.nations[land.owner]
    return _part_of(max(0, owner.income - owner.hidden_income), game, land)


def _part_of(income: Money, game: Game, land: Territory) -> Money:
    if not income:
        return 0
    held = [other for other in game.territories.values() if other.owner == land.owner]
    whole = sum(Fraction(other.wealth) for other in held)
    return exact(
        Fraction(income) * (Fraction(land.wealth) / whole if whole else Fraction(1, len(held)))
    )


def move_share(game: Game, land: Territory, new_owner: str) -> None:
    """MG-02: income goes with the land. Call this before the owner changes."""
    if amount := share(game, land):
        hidden = _take_income(game, land, amount)
        if new_owner:
            game.nations[new_owner].income += amount
            game.nations[new_owner].hidden_income += hidden


def add_share(game: Game, land: Territory, new_owner: str) -> None:
    """OR-06: neutral land earns as much for its Wealth as the rest of its new owner's does.

    So a province that revolts and is won back brings back what it took.
    """
    nation = game.nations[new_owner]
    held = (other for other in game.territories.values() if other.owner == new_owner)
    if whole := sum(Fraction(other.wealth) for other in held):
        part, known = Fraction(land.wealth) / whole, nation.income - nation.hidden_income
        amount = exact(Fraction(nation.income) * part)
        nation.income += amount
        nation.hidden_income += amount - exact(Fraction(known) * part)


def _take_income(game: Game, land: Territory, amount: Money) -> Money:
    """Gives the part of it that was secret, which has to stay out of public totals (TN-10)."""
    nation, whole = game.nations[land.owner], share(game, land)
    secret = Fraction(whole - known_share(game, land))
    hidden = exact(secret * Fraction(amount) / Fraction(whole))
    nation.income -= amount
    nation.hidden_income -= hidden
    return hidden


def ruin(game: Game, land: Territory, amount: Money) -> Money:
    """Destroy so much of a territory's share for good, or all there is, and give what was lost."""
    before = share(game, land)
    lost = min(amount, before)
    if lost:
        _take_income(game, land, lost)
        land.wealth = exact(Fraction(land.wealth) * Fraction(before - lost) / Fraction(before))
    return lost


def hand_over(turn: Turn, land: Territory, owner: str, means: Means, rule: str, story: str) -> None:
    """Give land a new owner, with its share of income. Its rebels and canal terms end."""
    turn.events.append(
        Handover(
            rule=rule,
            story=english.sentence(story),
            territory=land.name,
            old_owner=land.owner,
            new_owner=owner,
            means=means,
        )
    )
    move_share(turn.game, land, owner)
    land.owner, land.rebels, turn.game.own.land = owner, 0, None
    for canal in turn.game.canals.values():
        if canal.territory == land.name:
            canal.reset()


def _worth(game: Game, land: Territory) -> Money:
    """MG-02: what land that has seceded earns again: as much for its Wealth as the world does."""
    wealth = sum(Fraction(other.wealth) for other in game.territories.values() if other.owner)
    known = sum(n.income - n.hidden_income for n in game.nations.values() if n.in_play)
    return exact(Fraction(known) * Fraction(land.wealth) / wealth) if wealth else 0


def conquer(turn: Turn, land: Territory, nation: str, rule: str) -> None:
    if land.rebels and not land.owner:
        turn.game.nations[nation].income += _worth(turn.game, land)
    story = f"{nation} takes {land.name}" + (f" from {land.owner}" if land.owner else "")
    hand_over(turn, land, nation, Means.CONQUEST if land.owner else Means.INVASION, rule, story)


def best_shipyard(land: Sequence[Territory]) -> Territory:
    """Of land that is sorted by name, the first with the highest shipyard."""
    return max(land, key=lambda territory: territory.shipyard)


def review_nations(turn: Turn) -> None:
    """Move lost capitals, and put out those who have no land left."""
    holdings = turn.game.holdings()
    for name in sorted(turn.game.nations):
        nation, land = turn.game.nations[name], holdings[name]
        if not land:
            if nation.standing is Standing.ACTIVE:
                _eliminate(turn, nation)
            continue
        if nation.standing in (Standing.ELIMINATED, Standing.MERGED):
            turn.tell(Topic.NATIONS, "TN-12", f"{name} holds land again, and is back", name)
        nation.standing = Standing.ACTIVE
        if all(territory.name != nation.capital for territory in land):
            lost, nation.capital = nation.capital, best_shipyard(land).name
            if lost:
                turn.announce(CapitalMoved(nation=name, lost=lost, capital=nation.capital))


def _eliminate(turn: Turn, nation: Nation) -> None:
    nation.standing = Standing.ELIMINATED
    turn.announce(NationEliminated(nation=nation.name))
    wind_up(turn, nation)


def wind_up(turn: Turn, nation: Nation) -> None:
    """A nation that is out of the game loses its forces, its wars and its treaties."""
    game = turn.game
    nation.capital = ""
    nation.forces.clear()
    nation.hidden.clear()
    game.military.disband(nation.name)
    for fleet in game.afloat(nation.name):
        fleet.ships.clear()
    for accord in (accord for accord in game.diplomacy.accords(nation.name) if accord.secret):
        story = f"{nation.name} is out of the game, and so drops out of {accord}"
        turn.tell(
            Topic.DIPLOMACY, "TN-18", story, nation.name, accord.audience, names=accord.parties
        )
    game.diplomacy.end_all(nation.name, game.turn)
