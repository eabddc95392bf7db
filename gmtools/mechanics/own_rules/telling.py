"""OR-15: the news of a rule that has been carried out."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from gmtools import english
from gmtools.core.events import GM_ONLY, Topic
from gmtools.core.own_state import Of, SeenBy
from gmtools.core.turn_context import Turn
from gmtools.mechanics.own_rules import plain_words
from gmtools.mechanics.own_rules.compiled import Cause, Formula
from gmtools.mechanics.own_rules.news import RuleNews
from gmtools.mechanics.own_rules.stories import Slot, Template
from gmtools.mechanics.own_rules.trials import Trial


def news(topic: Topic, cause: Cause, story: str, nation: str) -> RuleNews:
    """For those who may know of the rule."""
    return RuleNews(
        topic=topic, rule=cause.rule, story=story, nation=nation, audience=cause.audience
    )


def win(turn: Turn, nation: str, cause: Cause) -> None:
    """TN-10: a victory that comes of a secret is told to the GM alone."""
    story = f"{nation} wins by {cause.rule}."
    if cause.audience is not None:
        story, cause = f"{story} That is secret, so only you are told.", Cause(cause.rule, GM_ONLY)
    announce(turn, news(Topic.VICTORY, cause, story, nation))


def announce(turn: Turn, news: RuleNews, **changes: Any) -> None:
    """Record it, with these changes, and with the nations and places that its story names."""
    game = turn.game
    story, places = changes.get("story", news.story), dict[str, int]()
    found = [name for name in (*game.nations, *game.territories) if name in story]
    for name in sorted(found, key=len, reverse=True):
        at = -1
        while (at := story.find(name, at + 1)) >= 0:
            end = at + len(name)
            if not (story[at - 1 : at].isalnum() or story[end : end + 1].isalnum()):
                places.setdefault(name, at)
                story = story[:at] + " " * len(name) + story[end:]  # No shorter name is in it.
    named = sorted(places.keys() - {news.nation}, key=places.__getitem__)
    turn.announce(replace(news, names=tuple(named), **changes))


def tell(
    trial: Trial,
    news: RuleNews,
    template: Template | None,
    shows: Iterable[Formula | None] = (),
    is_a_headline: bool = False,
) -> None:
    """The GM's Story, or else the plain words of `news` and the changes that its audience may know.

    `shows` are the formulas, such as its Chance, of which `news` already gives something away.
    """
    audience, words = news.audience, news.story
    reader = None if audience is None or audience[1:] else (*audience, plain_words.THE_GM)[0]
    if template:
        story = template.story(trial.context)
    else:
        changed = plain_words.changes_in_words(trial, reader)
        story = english.sentence(f"{words}: {changed}" if changed else words)
    lands = (change.subject for change in trial.made if change.name.kind is Of.NATION)
    announce(
        trial.step.turn,
        news,
        story=story,
        discreetly=english.sentence(words),
        headline_text=story if is_a_headline else news.headline_text,
        is_plain=not template,
        lands=tuple(dict.fromkeys(lands)),
        tells=stats_told(trial, template, reader, shows),
    )


def stats_told(
    trial: Trial, template: Template | None, reader: str | None, shows: Iterable[Formula | None]
) -> tuple[str, ...]:
    """The keys of the values that a story gives away, and that are not hidden from its reader."""
    changes = [] if template else list(plain_words.told_changes(trial, reader))
    parts = template.parts if template else ()
    slots = (part.formula for part in parts if isinstance(part, Slot) and not part.revealed)
    formulas = filter(None, (*shows, *slots, *(change.formula for change in changes)))
    names = {*(change.name for change in changes), *(n for f in formulas for n in f.names)}
    known = (SeenBy.EVERYONE, SeenBy.OWNER) if reader else (SeenBy.EVERYONE,)
    return tuple(sorted(name.key for name in names if name.seen_by in known))
