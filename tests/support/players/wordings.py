"""The orders that the autopilot never gives. A wording that is repeated is given more often."""

from gmtools.core.systems import System

EVERY_GAME = (
    "give {money} to {other}",
    "declare war on {other}",
    "leave alliance with {other}",
    "guarantee {other}",
    "guarantee {target}",
    "withdraw guarantee of {other}",
    "reveal guarantee of {other}",
    "end pact with {neighbour}",
    "reveal pact with {neighbour}",
    "found the Lima Accord with {other}: =1+1, and so forth",
    "join the Lima Accord",
    "leave the Lima Accord",
    "reveal the Lima Accord",
    "close {canal} to {other}",
    "open {canal} to all",
    "note: =1+1 [b]<i> & *so* forth",
    "pass",
)
BUILDS = ("build {number} {unit}", "spend {whole_sum} on {unit}", "rest on {unit}")
DICE = (
    "build {number} {ship} at {own_land}",
    "build {number} {ship} for {any_fleet}",
    "build {ship} at {own_land} for {any_fleet}",
    "build 2 armies and an air wing",
    "upgrade shipyard at {own_land}",
    "adopt {upgrade}",
    "attack {target} with all armies",
    "attack {target} with {number} armies and {number} air wings",
    "airstrike {target} with {number} air wings",
    "airstrike {sea} with {number} air wings",
    "sweep {target} with all air wings",
    "nuke {target}",
    "fire {number} nukes at {target}",
    *["move {fleet} to {sea}"] * 4,
    "hold {fleet}",
    "give {number} {ship} to {other}",
    "give {number} armies to {other}",
    "repair {fleet}",
    "transfer {number} {ship} from {fleet} to {any_fleet}",
    "transfer damaged ships from {fleet} to {any_fleet}",
    "merge {fleet} into {fleet}",
    "set {canal} toll to {number}",
    "charge {other} {number} to pass {canal}",
)
OPERATIONS = (
    "attack {target} with {troops}, {troops}, {land_tactic}",
    "attack {target} with all troops, {land_tactic}",
    "attack {target} with all troops, escort {fighters}, strike {planes}",
    "attack {target} with {troops}, all aircraft",
    "attack {target} with {troops}, {number} {nuke}",
    "attack {target} with all troops, drop {airborne}, escort {fighters}",
    "attack {target} with everything",
    "attack {any_land} with {number} {own_unit}",
    "drop {airborne} on {enemy_land}",
    "land {troops} at {enemy_coast}",
    "attack {enemy_coast} with {marines}, {troops}, bombard {ships}, by sea",
    "attack {enemy_coast} with all troops, all ships, all aircraft, by sea",
    "attack {enemy_sea} with all ships",
    "attack {enemy_sea} with {ships}, {submarines}, {sea_tactic}",
    "attack {enemy_sea} with all ships, all aircraft, {sea_tactic}",
    "attack {enemy_sea} with {ships}, {number} {nuke}",
    "attack {enemy_sea} with all ships, {bombers}, 2 {nuke}, as bombs",
    "airstrike {target} with escort {fighters}, strike {planes}",
    "airstrike {enemy_sea} with all aircraft",
    "strike the aircraft in {target} with all aircraft",
    "strike the buildings in {enemy_land} with {bombers}, dispersed",
    "bomb industry in {enemy_land} with {bombers}",
    "bomb industry in {enemy_land} with all aircraft",
    "sweep {target} with {fighters}",
    "blockade {enemy}",
)
MOVES = (
    "move {planes} to {friendly_land}",
    "move {ships} to {sea}",
    "move {ships}, {troops}, {planes} to {sea}",
    "move {planes} to {sea}",
    "move everything to {own_land}",
    "move {number} {own_unit} to {any_land}",
    "give {number} {own_unit} to {other}",
    "airlift {troops} to {own_land}",
    "ship {troops} to {own_land}",
)
STANDING = (
    "dig in at {own_land}",
    "withdraw from a superior force",
    "disperse everywhere",
    "use up to {number} {nuke} if invaded",
    "use anti-aircraft nukes",
    "keep ASW planes against ships",
    "sea phases: {phases}",
    "hold {own_land} at all costs",
    "cancel all standing orders",
)
NUCLEAR = (
    "nuke {enemy_land} with 1 {nuke}",
    "nuke forces in {target} with {number} {nuke}",
    "nuke {enemy_sea} with {number} {nuke}",
    "fire {number} {nuke} at {enemy} for the most damage",
    *["fire {missiles} at {enemy_land}"] * 2,
    "fire {missiles} at {target}",
    "fire {missiles} at {enemy_sea}",
    "fire {missiles} at {target} with {warhead}",
    "fire {missiles} at {enemy_land} with 1 {warhead}",
    "upgrade missile tier",
    "upgrade nuclear tier",
)
RECRUITING = (
    *["build {number} {unit} in {own_land}"] * 3,
    "build {building} in {own_land}",
)
BY_SYSTEM = {
    None: EVERY_GAME + BUILDS,
    System.DICE: DICE,
    System.RATIO: OPERATIONS + MOVES + STANDING + NUCLEAR + RECRUITING,
    System.EXPANSION: ("rest on {neutral}",),
    System.TREASURY: (
        "rest on economy",
        "end trade with {partner}",
    ),
    System.SATISFACTION: (
        "influence {other} by 10",
        "influence {other} by 25 openly",
    ),
    System.BLOCS: (
        "found bloc {bloc}",
        "leave bloc",
        "expel {member}",
        "permit {member} to leave",
        "permit {member} to trade with {other}",
        "permit {member} to upgrade nuclear tier",
        "force {member} to paint every door red",
        "pass leadership to {member}",
        "rotate leadership every {number} turns",
        "stop rotating leadership",
    ),
    System.COVERT: (
        "sabotage industry in {enemy_land}",
        "sabotage military sites in {enemy_land} with {number} teams",
        "sabotage {building} in {enemy_land}",
        "assassinate the leader of {other}",
        *["fund rebels in {neighbours_land} with {money}"] * 2,
        "spend {money} on counter-intelligence",
        "invest {money} in {own_land}",
        "build 2 covert teams",
    ),
}
TREATIES = {
    None: (
        "{other}|ally with {same_other}|ally with {me}",
        "{neighbour}|pact with {same_neighbour}|pact with {me}",
        "{enemy}|make peace with {same_enemy}|make peace with {me}",
        "{other}|cede {own_land} to {same_other}|accept {same_own_land} from {me}",
    ),
    System.DICE: ("{other}|sell 1 {unit} to {same_other} for {money}|accept the deal from {me}",),
    System.RATIO: (
        "{other}|sell 1 {own_unit} to {same_other} for {money}|accept the deal from {me}",
    ),
    System.TREASURY: ("{neighbour}|trade with {same_neighbour}|trade with {me}",) * 2,
    System.BLOCS: ("{other}|join the bloc of {same_other}|admit {me}",),
}
"""The other nation, the proposal and its answer."""
DECREES = {
    None: (
        "grant {money} to {me} because its post was lost",
        "fine {me} {money}",
        "grant {me} {number} {unit}",
        "take {number} {unit} from {me}",
        "hand {any_land} to {me}",
        "make {own_land} neutral",
        "replace the player of {me} with Bo",
        "roll 2d6+1 for the harvest",
    ),
    System.DICE: (
        "grant {me} 2 {ship} for {any_fleet}",
        "grant {me} 1 {ship} in {sea}",
        "grant {me} {upgrade}",
        "battle in {own_land}: Rebels with 3 armies against {me} with 2 armies; apply the land",
        "battle: Pirates with 2 {ship} against {me} with 1 {ship}; apply the losses",
        "take {upgrade} from {me}",
        "grant {me} 1 shipyard level at {own_land}",
    ),
    System.RATIO: (
        "grant {me} {number} {unit} in {own_land}",
        "grant {me} {number} {unit} in {sea}",
        "take {number} {own_unit} from {me}",
        "grant {me} 1 missile tier",
        "battle in {own_land}: Rebels with 9 infantry against {me} with 3 infantry; apply the land",
        "take 1 nuclear tier from {me}",
    ),
    System.TREASURY: ("grant {me} {number} income", "take {number} income from {me}"),
    System.SATISFACTION: ("grant {me} 40 satisfaction", "take {number} satisfaction from {me}"),
    System.COVERT: ("grant {me} 1 covert skill",),
}
UPHEAVALS = (
    "{other}|unite with {same_other}|unite with {me}",
    "{other}|unite with {same_other} as {new_name}|unite with {me}",
    *["{other}|make {same_other} a puppet|submit to {me}"] * 2,
    "{me}|surrender to {enemy}|pass",
    "{me}|release {new_name} with {own_land} as a puppet|pass",
    "{me}|declare independence|free {other}",
    "GM|pass|merge {other} into {me}",
    "GM|pass|split {new_name} from {me} with {own_land} at war, played by Cy",
    "GM|pass|split {new_name} from {me} with {own_land}, {own_land}",
)
"""As TREATIES. They are given seldom, or a game would soon have one nation."""
EVENTS = ("event: Drought, satisfaction -10", "event: World Cup, satisfaction +25")


def in_play(table, game):
    return [text for system, texts in table.items() if game.switches.has(system) for text in texts]
