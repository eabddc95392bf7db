"""OR-15: the words for a rule that has no Story, and for what any rule has changed."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from gmtools import english
from gmtools.core.events import Audience
from gmtools.core.own_state import PAIRED, Of
from gmtools.formulas import values
from gmtools.mechanics.own_rules.changes import Change, Op, to_places, whose
from gmtools.mechanics.own_rules.trials import Trial

THE_GM = "\0"
"""As a reader, in place of a nation's name."""
_MOST_TOLD = 6
_VERBS = """
    abolish accept accuse adopt aid annex announce appease appoint arm arrest assassinate attack
    back ban bid blockade bomb borrow boycott break bribe build buy call campaign cancel cede
    celebrate change claim close colonise colonize condemn conscript construct convert court create
    crush cut declare defend demand demobilise demobilize denounce deploy destabilise destabilize
    develop disarm disband discover dismantle draft embargo enact end establish expand expel explore
    export finance forge form fortify found fund give grant guarantee hire hold host impose import
    improve incite increase industrialise industrialize infiltrate insult integrate invade invest
    invite irrigate issue join launch leave legalise legalize lend levy liberalise liberalize lift
    lower make mobilise mobilize modernise modernize move nationalise nationalize negotiate occupy
    offer open organise organize pacify pass pay pillage plant praise print privatise privatize
    proclaim promote propose protect purchase purge put raid raise rebuild recall recognise
    recognize recruit reduce reform release renounce repair repay repeal repress research restore
    revoke run sabotage sanction seek seize sell send set settle sign spend sponsor spread spy
    stabilise stabilize stage start steal stop study subsidise subsidize support suppress survey
    switch take tax test threaten trade train unlock upgrade vassalise vassalize vote withdraw
"""
_A_VERB = re.compile(rf"(?i)(?:{'|'.join(_VERBS.split())})(?= |$)")
_FIRST_PERSON = re.compile(r"\b(?:I|[Ww]e|me|us|[Mm]y|[Oo]urs?|ourselves)\b")


def to_do(order: str, is_quoted: bool) -> str:
    """An order as it follows `tries to`. One that might not read as English there is in quotes."""
    if is_quoted or not _A_VERB.match(order) or _FIRST_PERSON.search(order):
        return f'"{order}"'
    return order[0].lower() + order[1:]


def does(deed: str) -> str:
    """What `to_do` gave, as it follows a nation's name: `builds a dam`."""
    if deed.startswith('"'):
        return f"carries out {deed}"
    verb, gap, rest = deed.partition(" ")
    return (f"{verb}es" if verb.endswith("o") else english.plural(verb)) + gap + rest


def includes(audience: Audience, nation: str | None) -> bool:
    """Whether a nation, or with None the public, is in an audience."""
    return audience is None or nation in audience or nation == THE_GM


def told_changes(trial: Trial, reader: str | None) -> Iterator[Change]:
    """Those that the reader may know. A column that is no stat is not published."""
    for change in trial.made:
        name, goal = change.name, change.to and trial.context.audience_of(*change.to)
        is_shown = name.is_stat or name.get or reader
        if is_shown and includes(change.seen_by, reader) and includes(goal, reader):
            is_added = isinstance(change.value, Decimal) and change.op is Op.ADD
            value = to_places(change.amount, name) if is_added else change.value
            if value or change.op is Op.SET:
                yield replace(change, value=value)


def _clause(change: Change, own: str) -> tuple[str, str, str]:
    """The words before and after a name, in whose place a list of names may stand."""
    name, subject = change.name, change.subject
    lasting = f" for {english.count(change.lasts, 'turn')}" * bool(change.lasts)
    if name.kind is Of.NATION:
        return f"{change.value} gains " if change.value else "no one holds ", subject, lasting
    if change.to:
        goal = (change.to[1] or "the world") if change.to[0].label == name.label else ""
        source = f" from {subject or 'the world'}" * (subject != own)
        most = f"up to {values.shown(change.value)}"
        amount = most if change.moved is None else values.shown(change.moved)
        words = f"{amount} {name.label} moves{source}"
        return f"{words} to {goal or whose(*change.to)}", "", ""
    if name.of is Of.PAIR:
        nation, _, other = subject.partition(PAIRED)
        if name.is_relation:
            by = f" by {nation}" * (nation != own)
            return f"{name.label}{by} on ", other, lasting if change.value else f" ends{lasting}"
        return f"{name.label} of {nation} towards ", other, f" {change.in_words()}{lasting}"
    if isinstance(change.value, str):
        of = " of " * (subject not in (own, ""))
        if change.op is Op.SET:
            return name.label + of, subject * bool(of), f" {change.in_words()}{lasting}"
        way = "added to" if change.op is Op.ADD else "taken from"
        return f"{change.value} is {way} {name.label}{of}", subject * bool(of), lasting
    words = f"{name.label} {change.in_words()}"
    return (words + lasting, "", "") if subject in (own, "") else (f"{words} in ", subject, lasting)


def _few(names: Sequence[str]) -> str:
    return english.join(english.shortened(list(dict.fromkeys(names)), _MOST_TOLD))


def changes_in_words(trial: Trial, reader: str | None) -> str:
    """What the rule changed, as far as a nation, or with None everyone, may know.

    The public hears of land that changes hands from its `Handover`.
    """
    clauses: dict[tuple[str, str, int], list[str]] = defaultdict(list)
    for number, change in enumerate(told_changes(trial, reader)):
        if reader or change.name.kind is not Of.NATION:
            before, name, after = _clause(change, trial.context.subject)
            is_alone = not name or name in clauses.get((before, after, -1), ())
            clauses[before, after, number if is_alone else -1].append(name)
    told = [f"{before}{_few(names)}{after}" for (before, after, _), names in clauses.items()]
    told = english.shortened(told, _MOST_TOLD)
    return ("; " if any(re.search(",|:| and | for ", x) for x in told) else ", ").join(told)
