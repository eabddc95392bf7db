"""Which Dice Secret a turn rolls on, and which the next. Neither may be known outside this game."""

import hmac
import re
import secrets
from dataclasses import dataclass
from pathlib import Path

from gmtools.core.dice import commitment_to, turn_key
from gmtools.core.events import DiceKey
from gmtools.core.orders import Stage
from gmtools.problems import InputError, Problem, quote
from gmtools.workbook import archive, losses
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.sheets.logs import Archive
from gmtools.workbook.sheets.rules import DICE_SECRET, GAME, NEXT_SECRET, NO_SECRET, TURN

SAMPLE_SECRETS = (
    "a sample's secret is no secret",
    "invented game 19246",
    "an invented game after the fall",
)
"""Those of the sample games, which anyone can read."""
_RANDOM = re.compile(r"[\w-]{32}")
"""One that gmtools made. With a seed of their own, a GM may count on its dice."""


def new_secret() -> str:
    return secrets.token_urlsafe(24)


@dataclass(frozen=True)
class DiceSecrets:
    """`promised` is the commitment that the last resolve left for this turn."""

    now: str
    next: str
    promised: str | None


def dice_secrets(tables: GameTables, file: Path | None) -> DiceSecrets:
    """Raises InputError if there is no secret, or it may be that of another game."""
    settings, notes = tables.settings, tables.journal.notes
    turn, secret, following = settings[TURN], settings[DICE_SECRET], settings[NEXT_SECRET]
    if not secret:
        raise InputError([Problem(settings.where(DICE_SECRET), NO_SECRET)])
    last = _last_key(tables)
    if _may_be_a_copy(tables, file, last):
        if last:
            raise InputError([_question_of_a_copy(tables)])
        # No player has a commitment that this could break, unless the GM posted one by hand.
        secret, following = (s and _for_a_copy(s, settings[GAME]) for s in (secret, following))
        tables.findings.warn(
            settings.where(DICE_SECRET),
            "with its new name this game gets a new Dice Secret, in case it is a copy. That matters"
            " only if you posted a commitment before you renamed it: then post the new one, from"
            " the Luck button or gmtools commitment.",
        )
    if file and losses.has_changed(tables, GAME):
        notes.file = file.stem
    replayed = [undone for undone in notes.undone if undone.turn == turn and undone.told]
    if not following and replayed:
        following = replayed[-1].next_secret
    elif not following and secret in SAMPLE_SECRETS:
        following = new_secret()
    return DiceSecrets(secret, following or secret, last[1] if last and last[0] == turn else None)


def _last_key(tables: GameTables) -> tuple[int, str] | None:
    """The turn that the last resolve left a commitment to, and that commitment."""
    record = archive.latest(tables.open(Archive, whole=False))
    key = next((e for e in record.events if isinstance(e, DiceKey)), None) if record else None
    if record is None or key is None:
        return None
    if record.stage is Stage.EXPANSION:
        return record.turn + 1, key.next_commitment
    return record.turn, commitment_to(key.key)


def _may_be_a_copy(tables: GameTables, file: Path | None, last: tuple[int, str] | None) -> bool:
    """Whether it has its old secret and a new name, in another file or at an earlier turn."""
    settings = tables.settings
    if not losses.has_changed(tables, GAME) or losses.has_changed(tables, DICE_SECRET):
        return False
    if last and commitment_to(turn_key(settings[DICE_SECRET], last[0])) != last[1]:
        return False
    if last and settings[TURN] < last[0]:
        return True
    if last and settings[NEXT_SECRET] != (losses.last_setting(tables, NEXT_SECRET.name) or ""):
        return False
    if not last and _RANDOM.fullmatch(settings[DICE_SECRET]):
        return True  # Two folders may each hold a copy under one file name.
    named = tables.journal.notes.file or losses.last_setting(tables, GAME.name)
    return file is not None and file.stem != named


def _for_a_copy(secret: str, game: str) -> str:
    """No player can work it out, and a preview finds the same one as the resolve."""
    return hmac.digest(secret.encode(), f"copy named {game}".encode(), "sha256").hex()[:32]


def _question_of_a_copy(tables: GameTables) -> Problem:
    settings = tables.settings
    row = "" if settings.has(NEXT_SECRET) else "a new row named "
    old_name = quote(losses.last_setting(tables, GAME.name) or "")
    return Problem(
        settings.where(DICE_SECRET),
        f"this game has a new name, and the Dice Secret of {old_name}, whose updates would give"
        " its dice away. If it is a new game, type a new long phrase here. If it is the same game,"
        f" type one in {row}{NEXT_SECRET.name}, which breaks no commitment.",
    )
