"""The sheets on which a GM writes rules, and those that hold the state of such rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from gmtools.core.cell_kinds import (
    ANY,
    COUNT,
    FLAG,
    OPTIONAL_COUNT,
    TEXT,
    Choice,
    Prose,
    Typed,
    as_text,
)
from gmtools.core.columns import Column, Role, Sheet, aliases_column, nation_column, nations_column
from gmtools.core.game import Progress
from gmtools.core.orders import Stage
from gmtools.core.own_state import Adjustable, Of, SeenBy, Stored
from gmtools.core.record_sheets import Cells, RecordSheet
from gmtools.mechanics.own_rules.changes import Op
from gmtools.mechanics.own_rules.delays import Due
from gmtools.mechanics.own_rules.happenings import Happening, When


class FormulaText(Prose):
    """A formula as it was typed. A number that Excel shows as 30% reads as `30%`."""

    percent = True

    def from_percent(self, number: float) -> Typed:
        return f"{as_text(number)}%"


FORMULA = FormulaText()


def _formula(name: str, help: str, width: int = 24, aliases: Sequence[str] = ()) -> Column[str]:
    return Column(name, FORMULA, help, width, aliases=tuple(aliases))


def _effects(name: str, when: str) -> Column[str]:
    example = "one effect to a line, such as: add 5 to [Stability]. Help lists them all."
    return _formula(name, f"What happens {when}, {example}", 44)


def _story(name: str = "Story", what: str = "The line for the update") -> Column[str]:
    return _formula(
        name, f"{what}, with names such as [Nation] filled in. Blank is a plain one.", 40
    )


class OwnSheet(Sheet):
    """A workbook may have had a sheet of the GM's under this title, which is then left alone."""

    essential = False
    holds_prose = True
    gives_way = True


_SEEN_BY = Choice(
    SeenBy.EVERYONE,
    dict.fromkeys(("all", "public"), SeenBy.EVERYONE) | {"Private": SeenBy.OWNER, "Me": SeenBy.GM},
)
_PLURALS = {"Nations": Of.NATION, "Territories": Of.TERRITORY, "Pairs": Of.PAIR}


class Stats(OwnSheet):
    title = "Stats"
    purpose = "Your own stats, such as Stability, and how each changes from turn to turn."

    stat = Column(
        "Stat", TEXT, "Its name. It gets a column on Nations or Territories.", 20, Role.KEY
    )
    of = Column(
        "Of", Choice(Of.NATION, _PLURALS | {"Province": Of.TERRITORY}), "Nation if blank.", 11
    )
    start = _formula("Start", "What a blank cell stands for. 0 if blank.", 26)
    low = _formula("Min", "It is held at or above this.", 8)
    high = _formula("Max", "It is held at or below this.", 8)
    each_turn = _formula("Each Turn", "Added before spending, such as: IF([At War], -3, 1)", 40)
    becomes = _formula("Becomes", "In place of Each Turn: its new value each turn.", 26)
    equals = _formula("Equals", "In place of both: worked out whenever it is read.", 30)
    seen_by = Column("Seen By", _SEEN_BY, "Everyone if blank. Owner is its own nation alone.", 11)
    pooled = Column(
        "Pooled",
        FLAG,
        "Yes adds it up when nations unite, and shares it out when one splits. Blank is yes for a"
        " number that has no Max or Becomes, and does not count down.",
        9,
    )


class ActionStage(StrEnum):
    ECONOMY = "economy"
    BATTLES = "battles"
    CLOSE = "close"

    @property
    def stage(self) -> Stage:
        return list(Stage)[list(ActionStage).index(self)]


class Secrecy(StrEnum):
    NO = "no"
    YES = "yes"
    NEVER = "never"


_YES_OR_NO = dict.fromkeys(
    ("y", "x", "true", "1", "always", "secret"), Secrecy.YES
) | dict.fromkeys(("n", "false", "0"), Secrecy.NO)
_HEADLINE = "Yes makes its Story one of the turn's headlines."


class Actions(OwnSheet):
    title = "Actions"
    purpose = "Your own orders: how players word each, what it needs and costs, and what it does."

    action = Column("Action", TEXT, "Its name.", 18, Role.KEY)
    wording = _formula(
        "Wording",
        "What a player writes, one way to a line, with {amount}, {number}, {nation}, {territory},"
        " {any nation}, {text} or a list's first header in braces. Blank is its name.",
        30,
    )
    agreed = Column("Agreed", FLAG, "Yes if the nation that it names must order it too.", 9)
    stage = Column(
        "Stage",
        Choice(
            ActionStage.ECONOMY, {"expansion": ActionStage.CLOSE, "battle": ActionStage.BATTLES}
        ),
        "With spending if blank; or before the battles; or at the close, after expansion.",
        10,
    )
    requirement = _formula(
        "Needs", "It is refused unless this is true: [Target.Owner] = [Nation]", 40
    )
    cost = _formula("Cost", "Several costs stand one to a line, here and under Paid In.")
    paid_in = _formula("Paid In", "A stat. Blank is the game's money.", 12)
    limit = _formula("Limit", "The times in a turn, or with {amount} the sum of the amounts.", 8)
    takes = _formula("Takes", "The turns until it is rolled for and done. It is paid for now.", 8)
    chance = _formula("Chance", "In percent: 30, or 50 + [Stability] / 2. Blank is certain.", 24)
    success = _effects("Success", "if it succeeds")
    failure = _effects("Failure", "if its Chance fails")
    secret = Column(
        "Secret",
        Choice(Secrecy.NO, _YES_OR_NO),
        "Yes is always secret. If blank or no, a player may mark it secret; if never, not.",
        9,
    )
    story = _story()
    appeal = _formula("Appeal", "How much a country with no player would want it.", 36)
    failure_story = _story("Failure Story", "The line if it fails")
    refusal = _story("If Refused", "What its player is told if Needs is not true")
    headline = Column("Headline", FLAG, _HEADLINE, 10)
    answer = _formula(
        "Answer",
        "For a deal with two different sides: what the nation that it names must write, with the"
        " same slots. Only the nation that wrote the Wording pays and has the effects.",
        30,
    )


class EventsFor(StrEnum):
    NATIONS = "Nations"
    TERRITORIES = "Territories"
    WORLD = "World"

    @property
    def of(self) -> Of:
        return _PLURALS.get(self, Of.WORLD)


class Events(OwnSheet):
    title = "Events"
    purpose = "What befalls nations, territories or the world: by chance, or on a happening."

    event = Column("Event", TEXT, "Its name.", 20, Role.KEY)
    when = Column(
        "When",
        When(
            Happening.EACH_TURN, {"close": Happening.EACH_TURN, "every turn": Happening.EACH_TURN}
        ),
        "Blank is at the close of each turn. After a happening, [Target] is the other party.",
        16,
    )
    subjects = Column(
        "For",
        Choice(
            EventsFor.NATIONS, {"Nation": EventsFor.NATIONS, "Territory": EventsFor.TERRITORIES}
        ),
        "It is tried for each of these. Nations if blank.",
    )
    condition = _formula("If", "It is tried only if this is true: [Stability] < 30", 36)
    chance = _formula("Chance", "In percent. Blank is certain.", 24)
    table = Column("Table", TEXT, "Of the rows with the same word here, one is drawn.", 12)
    weight = _formula("Weight", "Its share of its Table's draw. 1 if blank.", 9)
    once = Column("Once", FLAG, "Yes is once in a game for each nation or territory.", 8)
    effects = _effects("Effects", "then")
    story = _story(what="A lone - for no line at all, or else the line for the update")
    seen_by = Column("Seen By", _SEEN_BY, "Everyone if blank. Owner is its own nation alone.", 11)
    headline = Column("Headline", FLAG, _HEADLINE, 10)


class Modifiers(OwnSheet):
    title = "Modifiers"
    purpose = "What your rules add to a built-in number, such as Income or Defence."

    modifier = Column("Modifier", TEXT, "Its name, which the working gives.", 24, Role.KEY)
    applies_to = Column(
        "Applies To",
        TEXT,
        "A number from the list, or several between commas. After Price of, name a unit.",
        22,
        suggestions=tuple(f"{n} armies" if n is Adjustable.PRICE else n.value for n in Adjustable),
    )
    add = _formula(
        "Add", "[Base] is the number before any modifier: 10% * [Base] is a tenth more.", 60
    )


@dataclass
class Motion:
    """A row of Votes. `rule` is what its formulas compile to."""

    name: str
    turn: int | None = None
    voters: str = ""
    weight: str = ""
    veto: str = ""
    passes_at: str = ""
    effects: str = ""
    story: str = ""
    target: str = ""
    proposer: str = ""
    yes: tuple[str, ...] = ()
    no: tuple[str, ...] = ()
    abstain: tuple[str, ...] = ()
    result: str = ""
    rule: Any = None


class Votes(OwnSheet, RecordSheet[Motion]):
    title = "Votes"
    purpose = "Motions. A player writes: vote yes on Test Ban."
    record, kept_in = Motion, "own.motions"

    name = Column("Motion", TEXT, "Its name.", 26, Role.KEY)
    turn = Column(
        "Turn",
        OPTIONAL_COUNT,
        "It is counted at this turn's close. Blank is the first with a vote.",
        8,
    )
    voters = _formula("Voters", "Who may vote: [Territories] >= 3. Blank is every nation.")
    weight = _formula("Weight", "How many votes a nation has. 1 if blank.", 12)
    veto = _formula("Veto", "A no from a nation for which this is true defeats it.")
    passes_at = _formula(
        "Passes At",
        "A share of yes plus no, such as 60% or 2/3, or: 9 votes. Blank is over half.",
        11,
    )
    effects = _effects("Effects", "if it passes")
    story = _story(what="A line after the tally if it passes")
    target = nation_column(
        "The nation that it is about, if any: [Target].", "Target", Role.OPTIONAL
    )
    proposer = nation_column("Who proposed it, if anyone: [Proposer].", "Proposer", Role.OPTIONAL)
    yes = nations_column("Yes", "Filled in as nations vote.", 24)
    no = nations_column("No", "Filled in as nations vote.", 24)
    abstain = nations_column("Abstain", "Filled in as nations vote.", 18)
    result = Column(
        "Result", TEXT, "Filled in once it is counted. Type anything here to withdraw it.", 10
    )


class Funding(StrEnum):
    UNDER_WAY = "under way"
    PAID = "paid"
    DONE = "done"
    DROPPED = "dropped"


@dataclass
class Project:
    """A row of Projects. `rule` is what its formulas compile to."""

    name: str
    nation: str = ""
    cost: str = ""
    paid: Stored = None
    paid_in: str = ""
    effects: str = ""
    secret: bool = False
    story: str = ""
    aliases: tuple[str, ...] = ()
    state: Funding = Funding.UNDER_WAY
    rule: Any = None


class Projects(OwnSheet, RecordSheet[Project]):
    title = "Projects"
    purpose = "One-offs that players dream up. A player writes: invest 3 in the Aswan Dam."
    record, kept_in = Project, "own.projects"

    name = Column("Project", TEXT, "Its name.", 26, Role.KEY)
    nation = nation_column(
        "Whose it is. Any nation may pay. Blank is the world's.", role=Role.OPTIONAL
    )
    cost = _formula("Cost", "It may stay blank until you decide.", 10)
    paid = Column("Paid", ANY, "So far.", 8)
    paid_in = _formula("Paid In", "A stat. Blank is the game's money.", 12)
    effects = _effects("Effects", "once it is paid for")
    secret = Column("Secret", FLAG, "Yes keeps it to its own nation.", 9)
    story = _story(what="The line for the update when it is complete")
    aliases = aliases_column()
    state = Column(
        "State",
        Choice(Funding.UNDER_WAY),
        "Paid is waiting for its Effects. Set it to dropped to end it.",
        11,
    )


class Pairs(OwnSheet):
    title = "Pairs"
    purpose = "Your stats and relations between two nations, such as Opinion or Embargo."

    nation = nation_column("From whose side it is.")
    other = nation_column("Towards whom.", "Other")
    stat = Column(
        "Stat", TEXT, "A stat of pairs from Stats, or a relation.", 20, Role.KEY, ("Relation",)
    )
    value = Column(
        "Value", ANY, "For a relation, yes or no. Blank is yes, or the stat's Start.", 10
    )


_NAME = "What it changes, such as Nation.Gold."


class EffectsDue(OwnSheet, RecordSheet[Due]):
    title = "Effects Due"
    purpose = "The effects of your rules that are yet to come, or to be taken back."
    on_demand = True
    record, kept_in = Due, "own.due"

    due = Column("Due", COUNT, "The turn on which it comes.", 8, Role.KEY)
    stage = Column("Stage", Choice(Stage.ECONOMY), "The stage in which it comes.", 11)
    rule = Column("Rule", TEXT, "What it comes of.", 22, Role.KEY)
    op = Column("Effect", Choice(Op.ADD), "What is done.", 9)
    value = Column("Value", ANY, "The number, the text or the order.", 24)
    name = Column("Name", TEXT, _NAME, 22)
    subject = Column("Of", TEXT, "The nation, territory or pair. Blank is the world.", 22)
    to_name = Column("To Name", TEXT, "Where a move goes.", 18)
    to_subject = Column("To", TEXT, "Whose that is, or who holds land that is to go back.", 18)
    lasts = Column("For", COUNT, "The turns after which it is taken back.", 6)
    takes_back = Column("Takes Back", FLAG, "Whether it ends an earlier effect.", 12)
    author = nation_column("Whose order it comes of.", "Ordered By", Role.OPTIONAL)
    secret = Column("Secret", FLAG, "Whether its cause is hidden.", 9)
    progress = Column("State", Choice(Progress.WAITING), "Set it to lapsed to cancel.")

    @classmethod
    def read(cls, row: Cells, **others: Any) -> Due | None:
        """An order that has been given may still be under way."""
        is_open = row[cls.progress] is Progress.WAITING or row[cls.op] is Op.ORDER
        return super().read(row, where=row.where(cls.value)) if is_open else None


class RuleHistory(OwnSheet):
    title = "Rule History"
    purpose = "When each of your actions and events last happened, for Once and SINCE."
    on_demand = True

    rule = Column("Rule", TEXT, "The action or event.", 26, Role.KEY)
    subject = Column("Of", TEXT, "The nation or territory. World for the world.", 26, Role.KEY)
    last = Column("Last Turn", OPTIONAL_COUNT, "Clear it to let a Once event happen again.", 11)


class SecretChanges(OwnSheet):
    title = "Secret Changes"
    purpose = "What secret orders have done to your stats, which the published figures leave out."
    on_demand = True

    name = Column("Name", TEXT, _NAME, 26, Role.KEY)
    subject = Column("Of", TEXT, "The nation, territory or pair.", 26, Role.KEY)
    hidden = Column("Hidden Part", ANY, "Of a number. Clear it to publish the truth.", 13)
    shown = Column(
        "Published As", ANY, "Of a text. A - is a blank. Clear it to publish the truth.", 26
    )


RULE_SHEETS: tuple[type[Sheet], ...] = (Stats, Actions, Events, Modifiers, Votes, Projects, Pairs)
STATE_SHEETS: tuple[type[Sheet], ...] = (EffectsDue, RuleHistory, SecretChanges)
