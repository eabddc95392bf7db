"""AP-04 to AP-06: whom a nation fights, for what, and for how long."""

from collections.abc import Iterable, Iterator

from gmtools.autopilot.forces import Forces, Target
from gmtools.core.game import Awaited, Stance
from gmtools.core.relations import Bond
from gmtools.core.turn_context import Refused
from gmtools.core.units import Arm
from gmtools.mechanics.dice_combat.orders import Attack
from gmtools.mechanics.diplomacy.treaties import MakePeace
from gmtools.mechanics.diplomacy.wars import DeclareWar, check_land_target
from gmtools.mechanics.players.grievances import attackers_of, enemy_in

Verdict = tuple[bool, str]
"""Yes or no, and why."""
_BY_DEFCON = "CW-87"


class Wars:
    def __init__(self, forces: Forces) -> None:
        self._forces, self._pilot = forces, forces.pilot
        self._game, self._rules, self._name = forces.game, forces.rules, forces.pilot.name
        self._calls = {attacker: (ally, since) for attacker, ally, since in self._attacks()}
        """By attacker, the ally that it has attacked, and when."""
        self._ending: set[str] = set()

    def _attacks(self) -> Iterator[tuple[str, str, int]]:
        game = self._game
        for row in game.waiting(Awaited.FALLEN_ALLY):
            if row.nation == self._name and row.other in game.nations:
                yield row.other, row.subject, row.due - self._rules.memory
        for ally in self._pilot.allies:
            if game.diplomacy.partners(ally, Bond.WAR):
                yield from (
                    (enemy_in(w, ally), ally, w.since or 0) for w in attackers_of(game, ally)
                )

    def _peace_since(self, other: str, nation: str = "") -> int | None:
        peace = self._game.diplomacy.find(nation or self._name, other, Bond.PEACE)
        return (peace.since or 0) if peace else None

    def honour_alliances(self) -> None:
        """AP-06. It does not take up again a war in which it has made its peace."""
        for attacker, (ally, since) in sorted(self._calls.items()):
            peace = self._peace_since(attacker)
            if attacker not in self._pilot.enemies and (peace is None or peace <= since):
                self._pilot.give(DeclareWar(attacker), f"Its ally {ally} was attacked")

    def _might(self, nations: Iterable[str]) -> float:
        return sum(map(self._forces.might, sorted(nations)))

    def _side(self, nation: str, enemy: str) -> set[str]:
        """A nation with all who fight its enemy, and those who are bound to come to its aid."""
        diplomacy = self._game.diplomacy
        promises = (row for row in diplomacy.promises(nation) if row.bond is Bond.GUARANTEE)
        guarantors = (row.nation for row in promises)
        helpers = *diplomacy.partners(nation, Bond.ALLIANCE), *diplomacy.partners(enemy, Bond.WAR)
        return {nation, *helpers, *guarantors} - {enemy}

    def start_one(self) -> None:
        """AP-04: on the weakest neighbour that it outmatches, with all that one's allies."""
        pilot, rules = self._pilot, self._rules
        is_keen, prey = pilot.luck("war") * 100 <= rules.war_chance, []
        for other in () if pilot.enemies else pilot.neighbours:
            peace = self._peace_since(other)
            is_bound = bool(self._game.diplomacy.find(self._name, other, Bond.PACT))
            is_bound |= peace is not None and self._game.turn <= peace + rules.truce
            if not (is_bound or pilot.is_friend(other)):
                prey.append((self._might(self._side(other, self._name)), other))
        for might, other in sorted(prey):
            if self._forces.might(self._name) <= might * rules.superiority:
                return
            if (refusal := pilot.refusal(DeclareWar(other))) and refusal.rule == _BY_DEFCON:
                self._raise_tension()
                return
            if is_keen and pilot.give(DeclareWar(other), "It expects to win"):
                return

    def _raise_tension(self) -> None:
        """CW-88: a nuke that is built brings the DEFCON nearer at which it may go to war."""
        nuke = self._game.unit_of(Arm.NUKE)
        self._forces.buy(nuke, self._rules.nukes, self._pilot.funds, "To raise world tension")

    def _lost_to(self, enemy: str, nations: Iterable[str]) -> list[str]:
        """The land that these nations have lost, and that an enemy now holds."""
        game, claimants = self._game, set(nations)
        lost = {row.subject for row in game.waiting(Awaited.LOST_LAND) if row.nation in claimants}
        return [name for name in self._pilot.world.land[enemy] if name in lost]

    def peace_with(self, enemy: str) -> Verdict:
        """AP-05: whether it would make peace."""
        pilot, rules, game = self._pilot, self._rules, self._game
        war = game.diplomacy.find(self._name, enemy, Bond.WAR)
        age = game.turn - ((war.since if war else None) or 0)
        ours = self._might(self._side(self._name, enemy))
        theirs = self._might({enemy, *game.diplomacy.partners(self._name, Bond.WAR)})
        if theirs > ours * rules.superiority:
            return True, "The war is going badly"
        if self._lost_to(enemy, [self._name]) and age < rules.longest_war:
            return False, f"{enemy} still holds land of ours"
        if age >= rules.longest_war:
            return True, "The war has gone on long enough"
        if enemy in self._calls:
            return False, f"We stand by {self._calls[enemy][0]}"
        if pilot.stance is Stance.AGGRESSIVE and ours > theirs:
            return False, "We expect to win the war"
        for ally in () if war and war in attackers_of(game, self._name) else pilot.allies:
            if (since := self._peace_since(enemy, ally)) is not None and since >= game.turn - age:
                return True, f"Our ally {ally} has made its peace"
        if age < rules.shortest_war:
            return False, "The war has only begun"
        return True, "There is nothing left to fight for"

    def seek_peace(self) -> None:
        """It makes no second offer while one stands. A peace that it accepts ends its attacks."""
        pilot = self._pilot
        offers = {(row.nation, row.other) for row in self._game.waiting(Awaited.PEACE)}
        for enemy in pilot.enemies:
            wanted, why = self.peace_with(enemy)
            if wanted and {(self._name, enemy), (enemy, self._name)}.isdisjoint(offers):
                pilot.give(MakePeace(enemy), why)
            if wanted or (self._name, enemy) in offers:
                self._ending.add(enemy)

    def targets(self) -> Iterator[Target]:
        """Its own lost land first. It goes further only for an ally, or if it is aggressive."""
        pilot, land = self._pilot, self._game.territories
        enemies = [enemy for enemy in pilot.enemies if enemy not in self._ending]
        own = [name for enemy in enemies for name in self._lost_to(enemy, [self._name])]
        yield from (Target(land[name], f"To retake {name}") for name in own)
        reasons = {enemy: f"To beat {enemy}" for enemy in enemies}
        reasons = reasons if pilot.stance is Stance.AGGRESSIVE else {}
        reasons |= {e: f"To help {self._calls[e][0]}" for e in enemies if e in self._calls}
        if reasons:
            lost = {row.subject for row in self._game.waiting(Awaited.LOST_LAND)}
            held = (t for t in pilot.nearest() if t.owner in reasons and t.name not in own)
            for each in sorted(held, key=lambda each: each.name not in lost):
                yield Target(each, reasons[each.owner])

    def neutrals(self) -> Iterator[Target]:
        """Those on its borders that it may invade."""
        pilot = self._pilot
        for name in sorted({name for land in pilot.land for name in land.borders}, key=pilot.luck):
            if not (land := self._game.territories[name]).owner and not land.is_sea:
                try:
                    check_land_target(pilot.turn, pilot.order(Attack(name, 1), ""), land)
                except Refused:
                    continue
                yield Target(land, "To expand")
