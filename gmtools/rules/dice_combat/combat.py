"""The 1960 game's combat, as a turn calls on it."""

from gmtools import english
from gmtools.model.commands.industry import Adopt, Build, UpgradeShipyard
from gmtools.model.commands.sea import Move, Repair
from gmtools.model.fleets import describe
from gmtools.model.game import Game, Nation
from gmtools.model.records import FleetFigures
from gmtools.model.units import STOCKS, Arm
from gmtools.rules import industry
from gmtools.rules.combat import Combat
from gmtools.rules.dice_combat import building, campaign, nukes, upgrades
from gmtools.rules.dice_combat.air import raids
from gmtools.rules.dice_combat.land import invasions
from gmtools.rules.dice_combat.sea import canals, engagements, movement, transfers, upkeep
from gmtools.rules.state import Turn


def deliver(turn: Turn) -> None:
    industry.deliver_shipyards(turn)
    upgrades.deliver(turn)


def maintain(turn: Turn) -> None:
    canals.deliver_tolls(turn)
    upkeep.pay(turn)


def fight(turn: Turn) -> None:
    transfers.carry_out(turn)
    moved = movement.sail(turn)
    upkeep.repair(turn, moved)
    beaten = engagements.fight(turn)
    committed = campaign.plan(turn, beaten)
    nukes.fire(committed)
    raids.fly(committed)
    invasions.fight(committed)


def desert(game: Game, nation: Nation, percent: int) -> tuple[str, str]:
    gone = nation.forces[Arm.ARMY] * percent // 100
    known = (nation.forces - nation.hidden)[Arm.ARMY] * percent // 100
    nation.forces[Arm.ARMY] -= gone
    nation.hidden[Arm.ARMY] -= gone - known
    seen, secret = (english.count(n, "army") if n else "" for n in (known, gone - known))
    return seen, secret


def strength(game: Game, nation: Nation) -> dict[str, tuple[int, int]]:
    known = nation.forces - nation.hidden
    ships = [ship for fleet in game.afloat(nation.name) for ship in fleet.ships]
    counts = {english.plural(arm): (nation.forces[arm], known[arm]) for arm in STOCKS}
    return {**counts, "Ships": (len(ships), sum(not ship.hidden for ship in ships))}


def fleets(game: Game) -> list[FleetFigures]:
    return [
        FleetFigures(
            name=fleet.name,
            nation=fleet.nation,
            zone=fleet.zone,
            ships=describe(ship.unit for ship in fleet.ships),
            known_ships=describe(ship.unit for ship in fleet.ships if not ship.hidden),
        )
        for fleet in game.afloat()
    ]


COMBAT = Combat(
    deliver=deliver,
    maintain=maintain,
    regulate=canals.regulate,
    sellers={
        Build: building.build,
        UpgradeShipyard: industry.upgrade_shipyard,
        Adopt: upgrades.adopt,
        Repair: upkeep.book_repair,
        Move: movement.set_toll_aside,
    },
    fight=fight,
    desert=desert,
    stand_down=upkeep.end_of_turn,
    strength=strength,
    fleets=fleets,
)
