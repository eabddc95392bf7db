"""Checks posted dice against their key, and the key against its commitment. No workbook."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from gmtools import english
from gmtools.core.dice import commitment_to, keyed_roll, phrased
from gmtools.problems import quote
from gmtools.reports import quoted_rolls
from gmtools.reports.dice_appendix import KeyLine, PostedDice, RollLine, read, without_markup

_DIGEST = re.compile("[0-9a-f]{64}")
_TITLE = re.compile(r"\bTurn ([0-9]{1,9})\b")
_TITLE_LENGTH = 8
"""So many characters beside the turn tell an update's title from other words."""
_DATE_MARK = " · "
"""In a title, the game's date follows this, and differs from turn to turn."""
_PRIVATE_TITLE = re.compile(r"Briefing for .{1,200}: Turn [0-9]|Turn [0-9]+ \(for .{1,200} only\)")
_LATER_POST = re.compile(r"\bPost (?!1 )[0-9]+ of [0-9]+")
_REROLL = re.compile(r" reroll [0-9]+$")
FEW = 3
"""So many wrong in a row is no edit of single rolls, and has another cause."""


@dataclass
class TurnCheck:
    """The verdict on one turn. `committed` says that the posts had a commitment to its key."""

    turn: int
    rolls: int = 0
    committed: bool = False
    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        rolls = f"{english.count(self.rolls, 'roll')} confirmed" if self.rolls else "no rolls"
        if self.faults:
            verdict = "FAILED."
        elif self.committed:
            verdict = f"{rolls}, and the key fits its commitment."
        else:
            verdict = (
                f"{rolls} against the key, but no earlier commitment was given, so nothing shows"
                " that the key was fixed beforehand. Add the post with the dice commitment for"
                f" turn {self.turn}."
            )
        return "\n  ".join([f"Turn {self.turn}: {verdict}", *self.faults, *self.notes])


@dataclass(frozen=True)
class Verification:
    """The verdict on each turn. `unchecked` are those that came without their appendix."""

    turns: tuple[TurnCheck, ...]
    unchecked: tuple[int, ...] = ()

    @property
    def ok(self) -> bool:
        """Whether every turn that the posts tell of was checked, and nothing is wrong."""
        return bool(self.turns) and not self.unchecked and not any(t.faults for t in self.turns)

    def __str__(self) -> str:
        absent = (
            f"Turn {turn}: NOT CHECKED, since its appendix is not here. Nor were the rolls quoted"
            " in any turn's stories. Give every post of its update."
            for turn in self.unchecked
        )
        return "\n".join([*map(str, self.turns), *absent])


def check(posts: Iterable[str]) -> Verification:
    """Verify the dice in the texts of some posts, which may be in any format and order."""
    texts = [without_markup(_without_scripts(post)) for post in posts]
    posted = read(texts)
    checks = {turn: _check_turn(turn, posted) for turn in _turns_to_check(posted)}
    unchecked = {turn for text in texts for turn in _turns_told(text)}.difference(checks)
    # A story can only be held against an appendix that is here, and sound.
    if checks and not unchecked and not any(found.faults for found in checks.values()):
        faults = dict.fromkeys(quoted_rolls.faults(_public(texts), posted.lines))
        in_part = {line.turn for line in posted.lines}.difference(checks)
        unchecked = in_part if faults else set()
        for turn, fault in () if unchecked else faults:
            checks[max(checks) if turn is None else turn].faults.append(fault)
    return Verification(tuple(checks.values()), tuple(sorted(unchecked)))


def _without_scripts(post: str) -> str:
    """Those at the end of a page hold its map, with the stories of turns whose dice it lacks."""
    return post.partition("</main>")[0] if post.startswith("<!doctype html>") else post


def _public(texts: Sequence[str]) -> list[str]:
    """Without the briefings and GM's editions beside an update, which quote secret rolls."""
    private = [text for text in texts if _has_private_title(text)]
    told = {turn for text in texts if text not in private for turn in _turns_told(text)}
    return [text for text in texts if not (text in private and _turns_told(text) <= told)]


def _has_private_title(text: str) -> bool:
    first, private = _TITLE.search(text), _PRIVATE_TITLE.search(text)
    return bool(first and private and private.start() <= first.start() and _turns_told(text))


def _turns_told(text: str) -> set[int]:
    """Those in the title of an update, which is its first mention of a turn, and in any like it.

    Other mentions, such as a deadline in the GM's news, tell no story of their turn.
    """
    first = _TITLE.search(text)
    if not first or _LATER_POST.search(text, 0, first.start()):
        return set()
    before = text[max(0, first.start() - _TITLE_LENGTH) : first.start()]
    after = "" if before else text[first.end() : first.end() + _TITLE_LENGTH]
    after = _DATE_MARK if after.startswith(_DATE_MARK) else after
    alike = re.compile(re.escape(before) + _TITLE.pattern + re.escape(after))
    return set(map(int, alike.findall(text)))


def _turns_to_check(posted: PostedDice) -> list[int]:
    """Those with a key, and those that should have one.

    The post with a commitment may hold only the tail of its own turn's appendix, which is no fault.
    """
    keyed = {key.turn for key in posted.keys}
    committed = {commitment.turn for commitment in posted.commitments}
    ended = {line.turn for line in posted.lines} | {n for n in committed if n + 1 in committed}
    begun = {line.turn for line in posted.lines if line.number == 1}
    return sorted(keyed | begun | {turn for turn in ended if turn + 1 not in keyed})


def _check_turn(turn: int, posted: PostedDice) -> TurnCheck:
    keys = [key for key in posted.keys if key.turn == turn]
    lines = [line for line in posted.lines if line.turn == turn]
    promised = [commitment for commitment in posted.commitments if commitment.turn == turn]
    result = TurnCheck(turn, sum(len(line.dice) for line in lines))
    result.committed = any(not commitment.fresh for commitment in promised)
    if all(key.fresh for key in keys):
        result.faults.append("The line with the dice key is missing or damaged.")
    for key in keys:
        covered = [line for line in lines if key.first <= line.number <= key.last]
        digests = [commitment.digest for commitment in promised if commitment.fresh == key.fresh]
        result.faults += _key_faults(key, digests)
        result.faults += _section_faults(key, covered)
        result.notes += [_fresh_note(key, covered, bool(digests))] if key.fresh else []
    result.faults += _stray_lines(keys, lines)
    result.faults = list(dict.fromkeys(result.faults))
    phrases = dict.fromkeys(key.phrase for key in keys if key.phrase)
    result.notes += [f'Mixed in is the phrase "{phrase}".' for phrase in phrases]
    if len({(key.key, key.phrase) for key in keys if not key.fresh}) > 1:
        result.notes.append("The turn was not rolled on one key and one phrase throughout.")
    result.notes += [
        f"{line.tag} ({line.label}) is a reroll, by the GM's ruling."
        for line in lines
        if line.first == 1 and _REROLL.search(line.label)
    ]
    return result


def _fresh_note(key: KeyLine, lines: Sequence[RollLine], committed: bool) -> str:
    streams = english.join(f"{line.tag} ({line.label})" for line in lines if line.first == 1)
    proof = (
        "A commitment to that key was given."
        if committed
        else "No commitment to that key was given, so those rolls rest on the GM's word."
    )
    return f"The GM resolved this turn again, and fresh key {key.fresh} rolled {streams}. {proof}"


def _key_faults(key: KeyLine, digests: Sequence[str]) -> Iterator[str]:
    if not _DIGEST.fullmatch(key.key):
        yield f"The key {quote(key.key, 70)} was altered: a key is 64 of the digits 0-9 and a-f."
        return
    due = commitment_to(key.key)
    for digest in digests:
        if digest != due:
            yield (
                f"The key does not fit the commitment {quote(digest, 70)}. "
                + (
                    "It fits another that was given: see which was posted before orders closed."
                    if due in digests
                    else "One of the two was altered, or the GM changed the key."
                )
            )


def _stray_lines(keys: Sequence[KeyLine], lines: Sequence[RollLine]) -> Iterator[str]:
    if not keys:
        return
    for line in lines:
        if not any(key.first <= line.number <= key.last for key in keys):
            yield f"{line.tag} ({line.label}) is under no key: it was added, or its key dropped."
    total = max(key.total for key in keys)
    numbers = sorted({0, total + 1, *(line.number for line in lines if line.number <= total)})
    for before, after in pairwise(numbers):
        if after - before > 1:
            first, last = (f"T{keys[0].turn}.{n}" for n in (before + 1, after - 1))
            gap = f"Line {first} is" if first == last else f"Lines {first} to {last} are"
            yield f"{gap} missing: dropped, damaged, or in a post that was not given."


def _section_faults(key: KeyLine, lines: Sequence[RollLine]) -> list[str]:
    if not _DIGEST.fullmatch(key.key):
        return []
    faults = [list(_line_faults(key, line)) for line in lines]
    versions = [list(same) for _, same in groupby(lines, lambda line: line.number)]
    complete = len(versions) == key.last - key.first + 1
    intact = not complete or key.checksum == key.checksum_with(lines)
    if not intact and sum(map(bool, faults)) > max(1, len(lines) / 2):
        return [
            "Most rolls do not follow from this key and phrase: one of the two was altered or"
            f" dropped. For one, {next(filter(None, faults))[0]}"
        ]
    if any(faults) or intact:
        return [fault for of_line in faults for fault in of_line]
    twice = [
        f"{same[0].tag} is given in two versions. If the GM corrected this turn, give only the"
        " corrected update."
        for same in versions
        if len(same) > 1
    ]
    return twice or [
        "The checksum does not fit. The key, the phrase, a name or a die's size was altered,"
        " or rolls were cut from the end of a line."
    ]


def _line_faults(key: KeyLine, line: RollLine) -> Iterator[str]:
    label, where = phrased(line.label, key.phrase), f"{line.tag} ({line.label})"
    wrong = [
        (index, sides, shown, due)
        for index, (sides, shown) in enumerate(line.dice, line.first)
        if shown != (due := keyed_roll(key.key, label, index, sides))
    ]
    stated, listed = line.last - line.first + 1, len(line.dice)
    if stated != listed:
        place = wrong[0][0] if wrong else line.first + min(stated, listed)
        change = "dropped" if listed < stated else "added"
        yield f"{where}: roll {place} was {change}, for it lists {listed} and should list {stated}."
        return
    for index, sides, shown, due in wrong[:FEW]:
        yield f"{where}: roll {index}, a d{sides}, is posted as {shown}, but the key gives {due}."
    if len(wrong) > FEW:
        yield f"{where}: {len(wrong)} rolls are wrong in all, so its name may have been altered."
