"""What changes for the public when a stage is undone and resolved again."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from gmtools.model.events import Battle, Bid, Handover, News
from gmtools.model.records import StageRecord
from gmtools.workbook.history.journal import Stories


@dataclass(frozen=True)
class Errata:
    struck: tuple[str, ...] = ()
    added: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.struck or self.added)


def stories_of(records: Iterable[StageRecord]) -> Stories:
    return {
        f"{record.turn} {record.stage}": [
            event.story
            for event in record.events
            if isinstance(event, Battle | Bid | Handover | News) and event.seen_by(None)
        ]
        for record in records
    }


def take_errata(undone: Stories, records: Sequence[StageRecord]) -> Errata | None:
    """Takes these stages out of `undone`. None if they are not being played again."""
    again = {stage: told for stage, told in stories_of(records).items() if stage in undone}
    if not again:
        return None
    was = Counter(story for stage in again for story in undone.pop(stage))
    now = Counter(story for told in again.values() for story in told)
    return Errata(tuple((was - now).elements()), tuple((now - was).elements()))
