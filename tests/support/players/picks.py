"""What a player puts in the blanks of an order. A pick with nothing to choose raises IndexError."""

from gmtools.core.relations import Bond
from gmtools.core.systems import System
from gmtools.core.units import Arm
from tests.support.players.worlds import BLOCS, FLEETS, SEAS


class Player:
    """Picks things for one nation's orders: mostly what makes sense, now and then anything."""

    def __init__(self, game, nation, dice):
        self.game, self.nation, self.dice = game, nation, dice
        self.held = [land.name for land in game.holdings()[nation]]
        self.enemies = game.diplomacy.partners(nation, Bond.WAR)
        self._picked = {}

    def write(self, pattern):
        """Fills each `{name}` from the method of that name, and `{same_name}` as it was before."""
        self._picked = {}
        return pattern.format_map(self)

    def __getitem__(self, name):
        if name not in self._picked:
            self._picked[f"same_{name}"] = getattr(self, name)()
        return self._picked.get(name, self._picked.get(f"same_{name}"))

    def pick(self, sensible, anything):
        careful = sensible and self.dice.random() < 0.88
        return self.dice.choice(sorted(sensible if careful else anything))

    def me(self):
        return self.nation

    def number(self):
        return self.dice.choice([1, 1, 1, 2, 2, 3, 3, 5, 9, 40])

    def money(self):
        if self.game.switches.has(System.TREASURY):
            return self.dice.choice(["7₪", "12.35₪", "20 shekels", "60₪", "₪100", "1,200₪"])
        return self.whole_sum()

    def whole_sum(self):
        return str(self.game.money(self.number()))

    def other(self):
        played = {n.name for n in self.game.nations_in_play() if n.player}
        return self.pick(played - {self.nation}, self.game.nations)

    def enemy(self):
        return self.pick(self.enemies, self.game.nations)

    def partner(self):
        return self.pick(self.game.diplomacy.partners(self.nation, Bond.TRADE), self.game.nations)

    def neighbour(self):
        owners = {self.game.territories[name].owner for name in self.beside(self.held)}
        return self.pick(owners - {"", self.nation}, self.game.nations)

    def member(self):
        led = [name for name in self.game.nations if self.game.leader_of(name) == self.nation]
        return self.pick(set(led) - {self.nation}, self.game.nations)

    def new_name(self):
        return (
            f"{self.dice.choice(['Upper', 'Lower', 'Outer'])} {self.dice.choice(['Zembla', 'Oz'])}"
        )

    def bloc(self):
        return self.dice.choice(BLOCS)

    def beside(self, names):
        return {near for name in names for near in self.game.territories[name].borders}

    def land_of(self, owners, among=None):
        places = (self.game.territories[name] for name in among or self.game.territories)
        return [place.name for place in places if place.owner in owners and not place.is_sea]

    def own_land(self):
        return self.pick(self.held, self.land_of({"", *self.game.nations}))

    def any_land(self):
        return self.pick(self.land_of({"", *self.game.nations}), self.game.territories)

    def enemy_land(self):
        return self.pick(self.land_of(self.enemies), self.game.territories)

    def neighbours_land(self):
        return self.pick(self.land_of({self.neighbour()}), self.game.territories)

    def neutral(self):
        return self.pick(self.land_of({""}), self.game.territories)

    def bases(self):
        return [*self.held, *(fleet.zone for fleet in self.game.afloat(self.nation))]

    def target(self):
        near = self.beside(self.bases())
        held, free = self.land_of(self.enemies, near), self.land_of({""}, near)
        return self.pick(held if held and self.dice.random() < 0.6 else free, self.game.territories)

    def sea(self):
        return self.pick(SEAS, self.game.territories)

    def canal(self):
        own = [c.name for c in self.game.canals.values() if c.territory in self.held]
        return self.pick(own, self.game.canals)


class DicePlayer(Player):
    def fleet(self):
        known = [fleet.name for fleet in self.game.fleets if fleet.nation == self.nation]
        return self.pick([fleet.name for fleet in self.game.afloat(self.nation)], known)

    def any_fleet(self):
        return self.dice.choice(FLEETS)

    def ship(self):
        units = self.game.unit_types.values()
        return self.dice.choice([unit.noun for unit in units if unit.arm is Arm.SHIP])

    def unit(self):
        return self.dice.choice(["army", "army", "air wing", "nuke", self.ship()])

    def upgrade(self):
        return self.dice.choice(sorted(self.game.upgrades))
