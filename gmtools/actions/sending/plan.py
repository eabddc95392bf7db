"""Sets the texts of a turn against what has been sent, and lists what is left to send."""

import secrets
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import partial
from itertools import groupby, islice, takewhile

from gmtools import english, limits, times
from gmtools.actions.outgoing import Outgoing
from gmtools.actions.sending.delivery_log import Delivery, DeliveryLog, Status, text_mark
from gmtools.actions.sending.routes import NO_BOT, Route, Routes, refusals_at
from gmtools.channels.discord.api import Refusal
from gmtools.channels.discord.client import Bot, Files
from gmtools.channels.discord.records import Message
from gmtools.core.publishing import Paper
from gmtools.problems import Findings, InputError, Problem
from gmtools.workbook.collecting.turn_start import turn_opened_in

_NEXT_REMINDER = timedelta(hours=12)
_MAY_REPEAT = (Paper.REMINDER, Paper.RECEIPT, Paper.ERRATA)
_LOOK_BACK = 300
"""In messages. An updates channel may be the one that players talk in."""


@dataclass(frozen=True)
class Job:
    """`posts` are all of a text's, and `start` says how far it has got. The last takes `files`."""

    text: Outgoing
    route: Route
    posts: tuple[str, ...]
    files: Files
    start: Delivery

    @property
    def what(self) -> str:
        start, left = self.start, len(self.posts) - self.start.sent
        kind = "corrected " * start.corrects + self.text.paper
        kind += _for_its_turn(self.text) * (not start.nation)
        parts = english.join([english.count(left, "post"), *self.files])
        return f"{'the rest of the ' * bool(start.sent)}{kind} ({parts})"


def _for_its_turn(text: Outgoing) -> str:
    is_of_a_turn = text.turn and text.paper not in (Paper.RULES, Paper.SIGN_UP)
    return f" for turn {text.turn}" if is_of_a_turn else ""


def _posts(text: Outgoing, corrects: bool) -> tuple[str, ...]:
    preface = f"**This replaces the earlier {text.paper}{_for_its_turn(text)}.**"
    return (*[preface] * corrects, *filter(str.strip, text.posts))


def _no_files(text: Outgoing) -> Files:
    return {}


@dataclass
class Plan:
    """`held` are the reasons why some texts cannot go. Those in `done` have gone as they are."""

    routes: Routes
    nations: Collection[str]
    attachments: Callable[[Outgoing], Mapping[str, bytes]] = _no_files
    jobs: list[Job] = field(default_factory=list)
    done: list[Outgoing] = field(default_factory=list)
    held: list[Problem] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)
    settled: list[Delivery] = field(default_factory=list)
    """The tries that were in doubt or not on record, and have been found to be complete."""
    has_a_copy: bool = False
    changed: list[tuple[Outgoing, Delivery]] = field(default_factory=list)

    @property
    def log(self) -> DeliveryLog:
        return self.routes.log

    def route(self, find: Callable[[], Route]) -> Route | None:
        """None if it cannot be used. That stops no other."""
        findings = Findings()
        with findings.gathering():
            return find()
        self.held += (problem for problem in findings.problems if problem not in self.held)
        return None

    def add_private(self, texts: list[Outgoing], playing: str = "") -> None:
        """A nation with no player gets nothing."""
        contacts = self.routes.contacts
        wanted = [
            (text, contact)
            for text in texts
            if (contact := contacts.of(text.nation)) and (contact.user or contact.is_unknown)
        ]
        if wanted and not contacts.are_in_use:
            message = "No player has a Discord ID on Nations, so nothing private is sent."
            self.notes.append(Problem("", message))
        elif wanted and not self.routes.bot:
            self.held.append(Problem("", f"Nothing private can be sent: {NO_BOT}"))
        else:
            for text, contact in wanted:
                if route := self.route(partial(self.routes.private, contact)):
                    self.add(text, route, playing)

    def add(self, text: Outgoing, route: Route, playing: str = "", told: str = "") -> None:
        """Unless it has gone already. `told` is the playing that errata leave its readers with."""
        tries = self.log.tries(text.turn, text.paper, route.recipient, text.nation, self.nations)
        last, has_left = next(iter(tries), None), any(each.sent or each.doubt for each in tries)
        is_worth_a_look = tries or self.has_a_copy or not text.nation
        if is_worth_a_look and not has_left and self._is_there(text, route):
            whole = self._new(text, route, playing, False)
            self.settled.append(
                replace(whole, sent=whole.total, mark=text_mark(_posts(text, False)))
            )
            self.done.append(text)
        elif last is None or self.log.is_asked_again(last):
            self._start(text, route, playing, corrects=False)
        elif last := self._without_doubt(last, text, route):
            posts = _posts(text, last.corrects)
            if last.status is Status.SENT:
                self._add_if_outdated(text, route, playing, told, last)
            elif last.mark == text_mark(posts[:-1][: last.sent]) and last.channel == route.channel:
                self._start(text, route, playing, last.corrects, last)
            else:
                self._start(text, route, playing, last.corrects or last.sent > 0)

    def _is_there(self, text: Outgoing, route: Route) -> bool:
        """Whether it has arrived though it is not on record, since a copy of the book sent it."""
        if text.paper in _MAY_REPEAT or not isinstance(route.sender, Bot):
            return False
        recent: list[Message] = []
        with suppress(Refusal):
            channel = route.channel or route.sender.direct_channel(route.recipient).id
            recent += islice(route.sender.messages(channel), _LOOK_BACK)
        ours = [message.content for message in recent if not message.is_by_a_person]
        marks = {text_mark([content]) for content in ours}
        there = bool(marks) and all(text_mark([post]) in marks for post in _posts(text, False))
        latest = next(filter(None, map(turn_opened_in, ours)), 0)
        is_told = text.paper is Paper.UPDATE and latest == text.turn + 1
        if (there or is_told) and not self.has_a_copy:
            message = (
                f"{route.place} has the {text.paper} already, but not from this workbook, so"
                " another copy may be in use. What is there word for word does not go again."
            )
            self.has_a_copy = True
            self.notes.append(Problem("", message))
        return there

    def _add_if_outdated(
        self, text: Outgoing, route: Route, playing: str, told: str, last: Delivery
    ) -> None:
        """An update or a briefing goes again only if its turn was played anew."""
        is_the_same = last.mark == text_mark(_posts(text, last.corrects))
        if text.paper in _MAY_REPEAT:
            is_long_ago = times.now() - last.time > _NEXT_REMINDER
            if not is_the_same or (text.paper is Paper.REMINDER and is_long_ago):
                return self._start(text, route, playing, corrects=False)
        elif (told or last.playing) != playing and (told or not is_the_same):
            return self._start(text, route, playing, corrects=True)
        elif not is_the_same and last.playing == playing:
            return self.changed.append((text, last))
        return self.done.append(text)

    def _without_doubt(self, last: Delivery, text: Outgoing, route: Route) -> Delivery | None:
        """A bot looks for the post that had no reply. For a webhook, the GM has to."""
        if not (doubt := last.doubt):
            return last
        where = self.log.where(last)
        try:
            if not isinstance(bot := route.sender, Bot) or not doubt.after:
                question = (
                    f"post {last.sent + 1} of the {text.title.lower()} may have arrived. Look in"
                    f" Discord, pick arrived or missing under Answer, and send again."
                )
                raise InputError([Problem(where, question)])
            with refusals_at(where):
                since = takewhile(
                    lambda m: int(m.id) > int(doubt.after), bot.messages(doubt.channel)
                )
                ours = (message for message in since if not message.is_by_a_person)
                found = last.settled(any(text_mark([m.content]) == doubt.mark for m in ours))
        except InputError as error:
            self.held += error.problems
            return None
        self.settled += [found] * (found.status is Status.SENT)
        return found

    def _start(
        self,
        text: Outgoing,
        route: Route,
        playing: str,
        corrects: bool,
        last: Delivery | None = None,
    ) -> None:
        """From the first post, or else from where the `last` try ended."""
        if not (posts := _posts(text, corrects)):
            return
        files = dict(self.attachments(text))
        while sum(map(len, files.values())) > limits.DISCORD_FILES:
            del files[name := max(files, key=lambda name: len(files[name]))]
            self.notes.append(Problem("", f"{name} is too large for Discord, and is left out."))
        start = self._new(text, route, playing, corrects)
        if last:
            start = replace(start, sent=last.sent, mark=last.mark, nonce=last.nonce)
        self.jobs.append(Job(text, route, posts, files, start))

    def _new(self, text: Outgoing, route: Route, playing: str, corrects: bool) -> Delivery:
        to = text.nation, route.player, route.recipient, route.channel, route.place
        total, nonce = len(_posts(text, corrects)), secrets.token_hex(8)
        return Delivery(0, text.turn, text.paper, *to, total, playing, nonce, times.now(), corrects)

    @property
    def remarks(self) -> list[Problem]:
        if not self.changed:
            return self.notes
        titles = english.join(english.shortened([text.title for text, _ in self.changed], 3))
        message = (
            f"these would now read otherwise than when they were sent: {titles}. To send one anew,"
            " pick again under Answer."
        )
        return [*self.notes, Problem(self.log.where(self.changed[0][1]), message)]

    @property
    def lines(self) -> list[str]:
        """One for each recipient."""
        return [
            f"{nation or 'Everyone'} ({route.place}): {', '.join(job.what for job in jobs)}"
            for (nation, route), jobs in groupby(self.jobs, lambda j: (j.text.nation, j.route))
        ]

    @property
    def question(self) -> str:
        """With the warnings, since what is posted cannot be taken back."""
        held = [f"Not sent: {problem}" for problem in self.held]
        warnings = [f"Warning: {problem}" for problem in self.remarks]
        others = [*english.shortened(held, 3), *english.shortened(warnings, 3)]
        return "\n".join([*self.lines, *others, "", "Send these to Discord now?"])
