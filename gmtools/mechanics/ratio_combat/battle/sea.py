"""RC-20 to RC-26: the phases of a battle at sea."""

from collections.abc import Container
from fractions import Fraction
from itertools import chain

from gmtools.core.military import Feature, Phase, Rating, Trait
from gmtools.core.orders import ModeratorCall
from gmtools.mechanics.ratio_combat.battle import air, nukes
from gmtools.mechanics.ratio_combat.battle.air import Sky
from gmtools.mechanics.ratio_combat.battle.fight import (
    Advantage,
    Fight,
    TableResult,
    number,
    percent,
)
from gmtools.mechanics.ratio_combat.battle.forces import AFLOAT, FLYING, Body, Party, total
from gmtools.mechanics.ratio_combat.orders import Tactic


class SeaBattle:
    """A defender that is `attacking` too has orders to attack (RC-20)."""

    def __init__(self, fight: Fight, cornered: Container[Party]) -> None:
        """`cornered` are the sides that have no open zone to go to."""
        self.fight, (self.attacker, self.defender), self._cornered = fight, fight.foes, cornered
        self.sky = Sky()
        self.verdict: TableResult | None = None
        """Of the surface battle, if there is one."""
        self.last: TableResult | None = None
        """Of the attacker's last phase."""
        self._through: list[Party] | None = None
        """Whose submarines won their battle; None until it is fought."""

    def play(self) -> Party | None:
        """Fight it out, and give the loser."""
        fight, ordered = self.fight, self.attacker.phases or self.defender.phases
        self._grant_surprise()
        nukes.missiles_at_sea(fight)
        # RC-42: no order lets a strike slip past the fighters.
        paired = ((Phase.AIR, p) if p is Phase.STRIKE else (p,) for p in (*ordered, *Phase))
        phases = list(dict.fromkeys(chain.from_iterable(paired)))
        if phases != list(Phase):
            whose = self.attacker if self.attacker.phases else self.defender
            fight.note(f"By order of {whose.name} the phases are: {', '.join(phases)} (RC-25).")
        steps = {
            Phase.AIR: self._air,
            Phase.STRIKE: self._strikes,
            Phase.SUBMARINES: self._submarines,
            Phase.TORPEDOES: self._torpedoes,
            Phase.SURFACE: self._surface,
        }
        for phase in phases:
            steps[phase]()
        return self._loser()

    def _grant_surprise(self) -> None:
        fight, attacker, calls = self.fight, self.attacker, self.fight.ruling.calls
        flying = [party for party in fight.foes if party.of(*FLYING)]
        if ModeratorCall.NO_SURPRISE in calls or not (attacker.ships() or flying):
            return
        if ModeratorCall.SURPRISE in calls:
            lucky, why = attacker, "by the GM's ruling (RC-20)"
        elif self.defender.attacking:
            fight.note("Both sides attack, so neither has surprise (RC-20).")
            return
        elif len(flying) == 1:
            lucky, why = flying[0], "as the only side with aircraft (RC-22)"
        elif Feature.NARROWS in fight.terrain:
            lucky, why = attacker, "in narrow waters (RC-21)"
        else:
            if Tactic.SURPRISE in attacker.tactics:
                proposal = 'open waters give no surprise, unless the GM rules "surprise"'
                fight.propose("RC-21", proposal)
            return
        lucky.surprise = True
        fight.note(f"{lucky.name} has surprise, {why}.")

    def _air(self) -> None:
        self.sky = air.contest(self.fight)
        self.last = self.sky.verdict or self.last
        if not self.attacker.ships():
            self.sky = air.by_ruling(self.fight, self.sky)

    def _hunters(self, party: Party, enemy: Party) -> list[Body]:
        """RC-23: the ASW aircraft that the side which won the air sends after submarines."""
        sent = self.sky.master is party and Tactic.SPARE_PLANES not in party.tactics
        planes = party.of(*FLYING) if sent and enemy.submarines() else []
        return [body for body in planes if body.has(Trait.SUB_HUNTER)]

    def _spare(self, body: Body) -> list[Advantage]:
        bonus = self.fight.rules.naval.spare_planes
        return [Advantage("not hunting", bonus)] if body.has(Trait.SUB_HUNTER) else []

    def _strikes(self) -> None:
        fight = self.fight
        for party, enemy in self.fight.foes.items():
            hunters, ships = self._hunters(party, enemy), enemy.surface()
            planes = [body for body in air.strikers(party) if body not in hunters]
            if not (planes and ships and air.may_strike(fight, self.sky, party)):
                continue
            if party is self.attacker and fight.ruling.forced is False and not party.ships():
                fight.note("By the GM's ruling the strike fails (TN-06).")
            else:
                fight.note(f"Air strike by {party.name} (RC-43)")
                fleet, effect = total(ships), air.strike_effect(fight, self.sky, at_sea=True)
                verdict = air.strike(fight, party, planes, ships, ships, effect, edges=self._spare)
                self.last = verdict if party is self.attacker else self.last
                nukes.bombs_at_sea(fight, party, fleet, verdict)

    def _below(self, party: Party, enemy: Party) -> list[Body]:
        return [*party.submarines(), *self._hunters(party, enemy)]

    def _submarines(self) -> None:
        fight, attacker, defender = self.fight, self.attacker, self.defender
        ours, theirs = self._below(attacker, defender), self._below(defender, attacker)
        if not ours or not theirs:
            return
        fight.note("Submarine battle (RC-23)")
        verdict = self.last = fight.match(ours, theirs, Rating.ASW)
        attack, defence = verdict.attack, verdict.defence
        fight.suffer(attacker, attacker.submarines(), verdict.attacker_share)
        fight.suffer(defender, defender.submarines(), verdict.defender_share)
        scores = (attacker, attack, defence), (defender, defence, attack)
        needed = fight.rules.naval.breakthrough
        self._through = [party for party, more, less in scores if more >= less * needed]

    def _torpedoes(self) -> None:
        for party, enemy in self.fight.foes.items():
            through = self._through
            free = not self._below(enemy, party) if through is None else party in through
            boats = [b for b in party.submarines() if free or b.has(Trait.CRUISE_MISSILES)]
            if not (ships := enemy.surface()):
                continue
            if total(boats) < total(party.submarines()):
                self.fight.note(f"The submarines of {party.name} do not break through (RC-23).")
            if boats:
                which = "Submarines" if free else "Cruise-missile submarines"
                self.fight.note(f"{which} of {party.name} against ships (RC-23)")
                verdict = air.strike(self.fight, party, boats, ships, ships, guarding=Rating.ASW)
                self.last = verdict if party is self.attacker else self.last

    def _surface(self) -> None:
        fight, attacker, defender = self.fight, self.attacker, self.defender
        ours, theirs = attacker.surface(), defender.surface()
        if not ours or not theirs:
            return
        fight.note("Surface battle (RC-21)")
        verdict = self.verdict = self.last = fight.match(ours, theirs, Rating.ASUW, decisive=True)
        for party, ships, share, beaten in (
            (attacker, ours, verdict.attacker_share, verdict.band.lost),
            (defender, theirs, verdict.defender_share, verdict.band.won),
        ):
            fight.suffer(party, ships, share * (self._escape(party) if beaten else 1))

    def is_trapped(self, party: Party) -> bool:
        by_ruling = ModeratorCall.TRAPPED in self.fight.ruling.calls and party is self.defender
        return party in self._cornered or by_ruling

    def _escape(self, party: Party) -> Fraction:
        """RC-26: what is left of the loser's losses."""
        if self.is_trapped(party):
            self.fight.note(f"{party.name} is trapped, and takes its losses in full (RC-26).")
            return Fraction(1)
        if party is self.defender and Tactic.TRAP in self.attacker.tactics:
            self.fight.propose("RC-26", 'the loser has a way out, unless the GM rules "trapped"')
        part = Fraction(self.fight.rules.table.withdrawing, 100)
        self.fight.note(f"{party.name} withdraws: its losses × {number(part)} (RC-26).")
        return part

    def _loser(self) -> Party | None:
        attacker, defender, forced = self.attacker, self.defender, self.fight.ruling.forced
        if self.verdict and (self.verdict.attack or self.verdict.defence):
            if self.verdict.band.won:
                return defender
            return attacker if self.verdict.band.lost else None
        if forced is not None:
            return defender if forced else attacker
        ours, theirs = _share_lost(attacker), _share_lost(defender)
        if theirs and not any(body.role in AFLOAT for body in attacker.bodies):
            ours = Fraction(0)  # A raid that sinks ships is no defeat, whatever it costs.
        self.fight.note(
            f"No surface battle decides it. Of its fleet's cost, {attacker.name} has lost"
            f" {percent(ours)} and {defender.name} {percent(theirs)} (RC-26)."
        )
        if ours == theirs or max(ours, theirs) * 100 < self.fight.rules.naval.beaten:
            return None
        return attacker if ours > theirs else defender


def _share_lost(party: Party) -> Fraction:
    """Of its ships, or of its aircraft if it brought none."""
    for roles in (AFLOAT, FLYING):
        fought = [body for body in party.bodies if body.role in roles]
        if whole := sum(party.start[body] * (body.unit.cost or 1) for body in fought):
            return 1 - Fraction(sum(body.count * (body.unit.cost or 1) for body in fought), whole)
    return Fraction(0)
