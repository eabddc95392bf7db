"""Calls to Discord, which wait out its rate limits and try again where that is safe."""

import ipaddress
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from time import monotonic, sleep
from typing import Any, TypeVar

import msgspec

from gmtools import english, limits
from gmtools.channels import web
from gmtools.channels.discord.credentials import SET_UP
from gmtools.names import tidy
from gmtools.problems import InputError
from gmtools.resources import release

T = TypeVar("T")
ADDRESS_VARIABLE = "GMTOOLS_DISCORD_API"
"""For tests: the address of a stand-in on this computer."""
_DISCORD, _ITS_FILES = "https://discord.com/api/v10", "https://cdn.discordapp.com"
_PAUSES = (1, 2, 4)
"""In seconds, before each further try after a failure."""
_MOST_WAITS = 10
_CLOSED = (
    "this player takes no direct messages from your bot. Ask them to allow those under the"
    " server's Privacy Settings, or give the nation a Discord Channel."
)
UNKNOWN_MEMBER, UNKNOWN_USER, UNKNOWN_WEBHOOK = 10007, 10013, 10015
_WRONG_WEBHOOK = 50027
_REASONS = {
    10003: "Discord has no such channel. Copy its link again.",
    UNKNOWN_USER: "Discord has no such user. Copy the User ID again.",
    UNKNOWN_WEBHOOK: f"the webhook has been deleted. Make a new one, and run: {SET_UP}",
    _WRONG_WEBHOOK: f"the webhook's address is wrong. Copy it again, and run: {SET_UP}",
    40003: "Discord lets your bot open no more direct messages for now. Try again later.",
    40005: "a file is too large for Discord.",
    50001: "your bot cannot see this channel. Add it under Edit Channel, Permissions.",
    50007: _CLOSED,
    50013: "your bot lacks a permission here. gmtools doctor --discord says which.",
    50278: "this player is in no server with your bot. Invite them, or check their Discord ID.",
}


class Refusal(Exception):
    """Discord has said no, and has done nothing. Its words are for the GM."""

    def __init__(self, message: str, code: int = 0) -> None:
        super().__init__(message)
        self.code = code


class Outage(Exception):
    """Discord gave no usable answer, or cannot be asked for now. Its words are for the GM."""

    def __init__(self, message: str, may_have_arrived: bool = False) -> None:
        super().__init__(message)
        self.may_have_arrived = may_have_arrived


class _Error(msgspec.Struct):
    code: int = 0
    message: str = ""
    retry_after: float | None = None


def address() -> str:
    """Raises InputError if the variable names anything but this computer."""
    if not (other := os.environ.get(ADDRESS_VARIABLE)):
        return _DISCORD
    with suppress(ValueError):
        if ipaddress.ip_address(web.host_of(other)).is_loopback:
            return other.rstrip("/")
    raise InputError(
        f"The variable {ADDRESS_VARIABLE} is for tests, and can name only this computer. Unset it."
    )


def _seconds(text: object, otherwise: float) -> float:
    with suppress(ValueError):
        if (seconds := float(str(text))) >= 0:
            return seconds
    return otherwise


class Api:
    """With no `token` it can call only a webhook. `secrets` are kept out of every message."""

    def __init__(self, token: str = "", secrets: Sequence[str] = ()) -> None:
        self._address, self._secrets = address(), tuple(filter(None, (token, *secrets)))
        self._headers = {"User-Agent": f"DiscordBot (gmtools, {release()})"}
        self._headers |= {"Authorization": f"Bot {token}"} if token else {}
        self._free_at: dict[str, float] = {}

    def get(self, path: str, kind: type[T], **query: object) -> T:
        return self.call("GET", path, kind, params=query)

    def call(
        self, method: str, path: str, kind: type[T], may_repeat: bool = True, **content: Any
    ) -> T:
        """Raises Refusal or Outage. Unless it `may_repeat`, it ends at the first doubt."""
        route = " ".join([method, *path.split("/")[:3]])
        pauses, waits, is_in_doubt = iter(_PAUSES), 0, False
        while True:
            self._wait(route, is_in_doubt)
            try:
                reply = self._exchange(method, path, route, content)
                if reply.status < 300:
                    return _decoded(reply, kind)
            except Outage as outage:
                is_in_doubt |= outage.may_have_arrived
                pause = next(pauses, None)
                if pause is None or (is_in_doubt and not may_repeat):
                    raise Outage(str(outage), is_in_doubt) from None
                sleep(pause)
                continue
            error = _error_in(reply)
            if reply.status != 429:
                refusal = self._refusal(reply.status, error)
                raise Outage(str(refusal), True) if is_in_doubt and method != "GET" else refusal
            if (waits := waits + 1) > _MOST_WAITS:
                raise Outage("Discord keeps asking gmtools to slow down.", is_in_doubt)
            asked = _seconds(error.retry_after, _seconds(reply.headers.get("retry-after"), 5))
            self._free_at[route] = monotonic() + asked

    def _wait(self, route: str, is_in_doubt: bool) -> None:
        wait = self._free_at.get(route, 0) - monotonic()
        if wait > limits.DISCORD_WAIT:
            minutes = english.count(round(min(wait, 86_400) / 60), "minute")
            raise Outage(f"Discord asks gmtools to wait for about {minutes}.", is_in_doubt)
        if self._free_at.pop(route, 0) and wait > 0:
            sleep(wait)

    def _exchange(
        self, method: str, path: str, route: str, content: Mapping[str, Any]
    ) -> web.Reply:
        seconds = limits.REPLY_SECONDS * (4 if "files" in content else 1)
        try:
            reply = web.request(
                method, self._address + path, headers=self._headers, seconds=seconds, **content
            )
        except web.NoReply as error:
            raise Outage(f"{error}.", error.may_have_arrived) from None
        if reply.headers.get("x-ratelimit-remaining") == "0":
            wait = _seconds(reply.headers.get("x-ratelimit-reset-after"), 1)
            self._free_at[route] = monotonic() + wait
        if reply.status >= 500:
            raise Outage(f"Discord has a fault of its own (status {reply.status}).", True)
        return reply

    def _refusal(self, status: int, error: _Error) -> Refusal:
        if error.code in _REASONS:
            return Refusal(_REASONS[error.code], error.code)
        if status == 401:
            advice = f"Press Reset Token on your bot's Bot page, and run: {SET_UP}"
            return Refusal(f"Discord does not accept your bot's token. {advice}")
        words = error.message
        for secret in self._secrets:
            words = words.replace(secret, "…")
        told = tidy(words)[:200] or "no reason is given"
        return Refusal(f"Discord refuses with status {status}: {told}.", error.code)

    def download(self, url: str) -> bytes:
        """A player's attachment. It is asked for with no token, and only from Discord."""
        home = _ITS_FILES if self._address == _DISCORD else self._address
        if not web.is_same_site(home, url):
            raise Refusal("it is not kept by Discord.")
        try:
            reply = web.request("GET", url, most_bytes=limits.ATTACHED_TEXT)
        except web.NoReply as error:
            raise Outage(f"{error}.") from None
        if reply.status != 200:
            raise Outage(f"Discord does not hand it over (status {reply.status}).")
        return reply.body


def _decoded(reply: web.Reply, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(reply.body, type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise Outage("Discord's answer cannot be read.", True) from None


def _error_in(reply: web.Reply) -> _Error:
    with suppress(Outage):
        return _decoded(reply, _Error)
    return _Error()
