"""A player's picks under combat by ratio, from the forces that it really has."""

from gmtools.core.military import NUKES, Domain, Phase, Trait
from tests.support.players.picks import Player

LAND_TACTICS = ("blitzkrieg", "flanking", "on a broad front", "dispersed", "by night attack")
SEA_TACTICS = ("surprise", "trap them", "ASW planes against ships", "ships first", "dispersed")


class RatioPlayer(Player):
    def __init__(self, game, nation, dice):
        super().__init__(game, nation, dice)
        self.catalogue, self.stacks = game.military.catalogue, game.military.of(nation)

    def _kinds(self, domain=None, traits=None):
        return [
            unit.name
            for unit in self.catalogue.values()
            if domain in (None, unit.domain) and (traits is None or unit.traits & traits)
        ]

    def _own(self, domain=None, traits=None):
        kinds = self._kinds(domain, traits)
        return self.pick([stack.unit for stack in self.stacks if stack.unit in kinds], kinds)

    def _some(self, domain=None, traits=None, places=None):
        """A number and a unit, such as `3 Armor`: if it can, of those in one of `places`."""
        kinds = self._kinds(domain, traits)
        stacks = [s for s in self.stacks if s.unit in kinds]
        stacks = [s for s in stacks if s.location in (places or ())] or stacks
        if not stacks or self.dice.random() < 0.08:
            return f"{self.number()} {self.dice.choice(kinds)}"
        stack = self.dice.choice(stacks)
        count = self.dice.choice(
            [stack.count, stack.count, self.dice.randint(1, stack.count), "all"]
        )
        return f"{count} {stack.unit}"

    def _near_target(self):
        named = [place for place in self._picked.values() if place in self.game.territories]
        return self.beside(named)

    def bases(self):
        return [s.location for s in self.stacks if self.catalogue[s.unit].domain is Domain.GROUND]

    def enemy_coast(self):
        land = self.land_of(self.enemies)
        return self.pick([n for n in land if self.game.coasts(self.game.territories[n])], land)

    def enemy_sea(self):
        ships = [s for enemy in self.enemies for s in self.game.military.of(enemy, Domain.SEA)]
        return self.pick([stack.location for stack in ships], self.game.territories)

    def friendly_land(self):
        hosts = {n for n in self.game.nations if self.game.leader_of(n) == self.nation}
        hosts |= {n for n in self.game.nations if self.game.diplomacy.allied(n, self.nation)}
        near = self.land_of({self.nation, *hosts}, self.beside(self.bases()))
        return self.pick(near or self.held, self.game.territories)

    def unit(self):
        return self.dice.choice(self._kinds())

    def own_unit(self):
        return self._own()

    def building(self):
        return self.dice.choice(self._kinds(Domain.BUILDING))

    def troops(self):
        return self._some(Domain.GROUND, places=self._near_target())

    def marines(self):
        return self._some(traits={Trait.MARINE})

    def airborne(self):
        return self._some(traits={Trait.PARATROOP, Trait.AIRMOBILE})

    def planes(self):
        return self._some(Domain.AIR, places=self._near_target())

    def fighters(self):
        return self._some(traits={Trait.FIGHTER}, places=self._near_target())

    def bombers(self):
        return self._some(traits={Trait.STRATEGIC})

    def ships(self):
        return self._some(Domain.SEA)

    def submarines(self):
        return self._some(traits={Trait.SUBMARINE})

    def nuke(self):
        return self._own(traits=NUKES)

    def missiles(self):
        return self._some(traits={Trait.MISSILE})

    def warhead(self):
        return self._own(traits={Trait.WARHEAD})

    def land_tactic(self):
        return self.dice.choice(LAND_TACTICS)

    def sea_tactic(self):
        return self.dice.choice(SEA_TACTICS)

    def phases(self):
        return ", ".join(self.dice.sample(list(Phase), self.dice.randint(1, len(Phase))))
