"""Posts what a plan lists, in order, and records each post before it leaves and after."""

from collections.abc import Callable
from dataclasses import replace

from gmtools import times
from gmtools.actions.sending.delivery_log import Delivery, DeliveryLog, Doubt, text_mark
from gmtools.actions.sending.plan import Job
from gmtools.channels.discord.api import Outage, Refusal
from gmtools.channels.discord.client import Bot

_MOST_OUTAGES = 2
"""After so many texts in a row have failed this way, the rest would only fail too."""


class Courier:
    """`results` has how far each job got. Those after a lasting outage are not tried."""

    def __init__(self, log: DeliveryLog) -> None:
        self._log, self._outages = log, 0
        self._newest: dict[str, str] = {}
        """By channel, the id of the last message that is known to be in it."""
        self.results: list[tuple[Job, Delivery]] = []

    def deliver(self, jobs: list[Job], progress: Callable[[str], None]) -> None:
        for number, job in enumerate(jobs, 1):
            if self._outages >= _MOST_OUTAGES:
                return
            progress(f"sending {number:,} of {len(jobs):,}")
            self.results.append((job, self._send(job)))

    def _channel(self, job: Job) -> str:
        route = job.route
        if not isinstance(bot := route.sender, Bot):
            return route.channel
        found = bot.channel(route.channel) if route.channel else bot.direct_channel(route.recipient)
        self._newest.setdefault(found.id, found.last_message_id or "0")
        return found.id

    def _send(self, job: Job) -> Delivery:
        state = replace(job.start, number=self._log.next_number, time=times.now())
        try:
            channel = self._channel(job)
            for at, post in enumerate(job.posts[state.sent :], state.sent):
                marks = text_mark([post]), text_mark(job.posts[: at + 1])
                state = replace(state, doubt=Doubt(channel, self._newest.get(channel, ""), *marks))
                self._log.note(state)
                files = job.files if at + 1 == len(job.posts) else {}
                nonce = state.nonce + marks[1][:9]
                self._newest[channel] = job.route.sender.post(channel, post, files, nonce).id
                state = state.settled(has_arrived=True)
            self._outages = 0
        except Refusal as refusal:
            state, self._outages = replace(state, doubt=None, note=str(refusal)), 0
        except Outage as outage:
            self._outages += 1
            doubt = state.doubt if outage.may_have_arrived else None
            state = replace(state, doubt=doubt, note=str(outage))
        self._log.note(state)
        return state
