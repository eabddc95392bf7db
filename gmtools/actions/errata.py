"""TN-20: what changes for the public when a turn is played again, and nothing that is hidden."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import msgspec

from gmtools import english
from gmtools.actions import past_turns
from gmtools.core.columns import Values
from gmtools.core.events import Battle, Bid, Event, News, Topic
from gmtools.core.own_state import PAIRED, Of
from gmtools.core.publishing import RuleChanged
from gmtools.core.records import Snapshot, StageRecord
from gmtools.core.relations import Bond
from gmtools.hosts.outputs import digest
from gmtools.mechanics.diplomacy.obligations import AccordInvoked
from gmtools.mechanics.diplomacy.treaties import TreatySigned
from gmtools.names import alphabetical
from gmtools.reports.formats import markup_for
from gmtools.reports.markup import Markup
from gmtools.reports.own_stats import in_words
from gmtools.reports.privacy import Privacy
from gmtools.reports.standings import built_in
from gmtools.reports.view import PastTurn, TurnView
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.history.journal import Errata, Notes
from gmtools.workbook.order_sheet.past_orders import by_turn, is_marked_secret, played_openly
from gmtools.workbook.sheets import logs
from gmtools.workbook.sheets.rules import UPDATE_FORMAT
from gmtools.workbook.sheets.world import Orders

_PRIVATE_USE = 0xE000


def write_errata(book: GameBook, was: StageRecord, now: StageRecord, title: str | None) -> str:
    """Put them on the Errata sheet under a `title`, if any, and give them as a post.

    Both records are of a whole turn. Today's Private Stats hold for both.
    """
    assert now.snapshot
    was_playing = playing_of(was)
    private = past_turns.privacy(book.tables, now.snapshot)
    names = _new_names(was.snapshot, now.snapshot) if was.snapshot else {}
    was = _renamed(was, names)
    struck, added = _stories(was, now, private, _newly_secret(book, was, now), names)
    standings = list(_standings(was, now, private)) if was.snapshot else []
    sections = [section for section in enumerate((struck, added, standings)) if section[1]]
    _remember(book.tables.journal.notes, now.turn, Errata([was_playing], playing_of(now), sections))
    if not sections:
        return ""
    text = as_post(now.turn, sections, title, markup_for(book.settings[UPDATE_FORMAT] or "bbcode"))
    for line in filter(None, text.splitlines()):
        values: Values = {logs.Errata.turn: now.turn, logs.Errata.text: line}
        book.tables.open(logs.Errata, whole=False).append(values)
    return text


def playing_of(record: StageRecord) -> str:
    """A digest of all that happened in a whole turn, which tells one playing of it from another."""
    facts = [event.story for event in record.events], record.memo.outcomes, record.snapshot
    return digest(msgspec.json.encode(facts, order="sorted"))[:12]


def _remember(notes: Notes, turn: int, new: Errata) -> None:
    """Playings that were alike for the public count as one."""
    old = notes.errata.get(str(turn))
    if old and not old.sections:
        new = replace(new, was=list(dict.fromkeys([*old.was, *new.was])))
    if new.was != [new.now]:
        notes.errata[str(turn)] = new


def as_post(
    turn: int, sections: Sequence[tuple[int, list[str]]], title: str | None, markup: Markup
) -> str:
    """Each section is its place among the headings, and its lines."""
    parts = [markup.heading(title)] if title else []
    when = "" if title == heading(turn, turn) else f" in turn {turn}"
    headings = f"No longer so{when}:", f"Now so{when}:", f"As turn {turn} now ends:"
    for place, lines in sections:
        parts += [markup.bold(headings[place]), markup.bullets(lines)]
    return "\n".join(parts).strip()


def heading(first: int, last: int) -> str:
    return f"Errata for turn {first}" if first == last else f"Errata for turns {first} to {last}"


def _new_names(was: Snapshot, now: Snapshot) -> dict[str, str]:
    """What each nation is called in this playing of the turn, where it was called otherwise."""
    given = {old: new for new, old in past_turns.former_names(was, now).items()}
    return given | past_turns.former_names(now, was)


def _renamed(record: StageRecord, names: Mapping[str, str]) -> StageRecord:
    """Its world and its orders under the new names. Its events stay as they were posted."""
    if not (names and record.snapshot):
        return record
    return replace(
        record,
        snapshot=past_turns.renamed(record.snapshot, names),
        dossiers={names.get(nation, nation): own for nation, own in record.dossiers.items()},
        open_orders=tuple((names.get(n, n), wording) for n, wording in played_openly(record)),
    )


def _newly_secret(book: GameBook, was: StageRecord, now: StageRecord) -> set[str]:
    """The nations with a secret order that was not one before. What it did must not be quoted."""
    before = {(n, o.wording) for n, d in was.dossiers.items() for o in d.orders if o.secret}
    secret = (order for order in book.orders.orders if order.secret)
    turns = by_turn(book.tables[Orders], now.turn)
    later = (row for turn, rows in turns.items() if turn > now.turn for row in rows)
    marked = (row[Orders.nation] for row in later if is_marked_secret(row))
    put_off = {nation for text in marked for nation in book.names.nations.named(text)}
    newly = {o.nation for o in secret if (o.author, o.wording) not in before}
    return newly | (put_off & _with_fewer_orders(was, now))


def _with_fewer_orders(was: StageRecord, now: StageRecord) -> set[str]:
    """The nations with an open order that is no longer carried out."""
    return {nation for nation, _ in set(played_openly(was)) - set(now.open_orders or ())}


def _stories(
    was: StageRecord, now: StageRecord, private: Privacy, hushed: set[str], names: Mapping[str, str]
) -> tuple[list[str], list[str]]:
    """Those to strike out and those to add. What a `hushed` nation may have done is not quoted."""
    old, new = (PastTurn(replace(r, snapshot=now.snapshot), None, private) for r in (was, now))
    before, after = ([e for e in turn.public if not _is_a_refusal(e)] for turn in (old, new))
    if was.open_orders is None:
        after = [event for event in after if not _was_untold_in_format_1(event)]
    hidden = {_gist(event, names) for event in new.events if event.audience is not None}
    mended = _with_fewer_orders(was, now) - hushed
    hushed = hushed | {name for name in names if names[name] in hushed}

    def may_be_quoted(event: Event) -> bool:
        """Battles are never secret, and an open order that is gone explains its nation's news."""
        if _gist(event, names) in hidden:
            return False
        if isinstance(event, Bid | News) and names.get(event.nation, event.nation) in mended:
            return True
        return isinstance(event, Battle) or not any(map(event.concerns, filter(None, hushed)))

    gone, come = list(_only_in(before, after, names)), _only_in(after, before, names)
    struck = [event.story for event in gone if may_be_quoted(event)]
    withdrawn = ["Part of the update is withdrawn."] * (len(struck) < len(gone))
    view = TurnView(new)
    return view.told(struck) + withdrawn, view.told(event.story for event in come)


def _was_untold_in_format_1(event: Event) -> bool:
    """Such a thing may have been so in the first playing too, so it corrects nothing."""
    is_a_call_on_allies = isinstance(event, AccordInvoked) and event.accord.kind == Bond.ALLIANCE
    return is_a_call_on_allies or isinstance(event, RuleChanged)


def _is_a_refusal(event: Event) -> bool:
    return isinstance(event, News) and event.topic is Topic.REFUSAL


def _gist(event: Event, names: Mapping[str, str]) -> str:
    """Its story under the new names, so that a renaming alone makes no two stories differ."""
    story = event.story
    for mark, pair in enumerate(names.items(), _PRIVATE_USE):
        # A place may have either name, and one name may hold the other, so both become a mark.
        for name in sorted(pair, key=len, reverse=True):
            story = story.replace(name, chr(mark))
    is_mutual = isinstance(event, TreatySigned) and story != event.story
    return " ".join(sorted(story.split())) if is_mutual else story


def _only_in(these: list[Event], those: list[Event], names: Mapping[str, str]) -> Iterator[Event]:
    unmatched = Counter(_gist(event, names) for event in those)
    for event in these:
        unmatched[gist := _gist(event, names)] -= 1
        if unmatched[gist] < 0:
            yield event


def _standings(was: StageRecord, now: StageRecord, private: Privacy) -> Iterator[str]:
    """Only as they now are, and each row whole: an old figure may hold what has become secret."""
    old, new = (TurnView(PastTurn(record, None, private)) for record in (was, now))
    if old.defcon != new.defcon and new.defcon:
        yield f"DEFCON is {new.defcon}."
    before, after = _by_nation(old), _by_nation(new)
    for name in dict.fromkeys([*after, *before]):
        for kind, words in after.get(name, {}).items():
            if words != before.get(name, {}).get(kind):
                yield f"{name}: {words}."
        if name not in after:
            yield f"{name} is not in the standings."
    for land in sorted({*old.owners, *new.owners}):
        if old.owners.get(land) != new.owners.get(land):
            owner = new.owners.get(land)
            yield f"{land} is held by {owner}." if owner else f"{land} is neutral."
    for bond, pairs, earlier in (
        ("at war", new.wars, old.wars),
        ("allied", new.alliances, old.alliances),
        ("trading", new.trade, old.trade),
    ):
        held, had = ({tuple(alphabetical(pair)) for pair in each} for each in (pairs, earlier))
        for pair in sorted(held ^ had):
            yield f"{english.join(pair)} are {'' if pair in held else 'not '}{bond}."
    for bloc, leader in new.bloc_leaders.items():
        if old.bloc_leaders.get(bloc) != leader:
            yield f"{leader} leads {bloc}."
    yield from _own_stats(old, new)


def _own_stats(old: TurnView, new: TurnView) -> Iterator[str]:
    """The date, and the GM's stats of the world, of territories and of pairs."""
    if new.date and old.date != new.date:
        yield english.sentence(f"The date is {new.date}")
    earlier = {(stat.name, stat.of): stat.values for stat in old.stats}
    for stat in (stat for stat in new.stats if stat.of is not Of.NATION):
        was, changed = earlier.get((stat.name, stat.of), {}), defaultdict(list)
        for subject in alphabetical({*was, *stat.values}):
            value = stat.values.get(subject, stat.usual)
            if (value or None) != (was.get(subject, stat.usual) or None):
                changed[stat.in_words(value)].append(subject.replace(PAIRED, " towards "))
        for words, subjects in changed.items():
            link = {Of.TERRITORY: " in ", Of.PAIR: " for "}.get(stat.of, "")
            yield english.sentence(f"{stat.name} is {words}{link}{english.join(subjects)}")


def _by_nation(view: TurnView) -> dict[str, dict[str, str]]:
    fleets: dict[str, list[str]] = {}
    for fleet in view.fleets:
        fleets.setdefault(fleet.nation, []).append(f"{fleet.ships} in {fleet.zone}")
    rows = {}
    for nation in view.nations:
        figures = [f"{name} {x}" for name, x in built_in(nation, view.has_classes).items() if x]
        figures += [f"{name} {in_words(value)}" for name, value in nation.stats.items()]
        at_sea = "; ".join(sorted(fleets.get(nation.name, [])))
        rows[nation.name] = {"figures": ", ".join(figures), "fleets": at_sea or "no fleet"}
    return rows
