"""What gmtools asks of Discord, through the GM's own bot or through a webhook."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, TypeVar

import msgspec

from gmtools import english
from gmtools.channels.discord.api import UNKNOWN_MEMBER, UNKNOWN_USER, Api, Outage, Refusal
from gmtools.channels.discord.credentials import Webhook
from gmtools.channels.discord.permissions import FOR_THE_BOT, Access, Permission
from gmtools.channels.discord.records import (
    Application,
    Channel,
    Member,
    Message,
    Server,
    Threads,
    User,
    WebhookFacts,
)

T = TypeVar("T")
_PAGE = 100
Files = Mapping[str, bytes]
NO_INTENT = (
    "Discord gives your bot every message with no text. On its Bot page at"
    " discord.com/developers/applications, turn on Message Content Intent, and save."
)


def _body(text: str, files: Files, **more: object) -> dict[str, Any]:
    """Whatever the text says, nobody is pinged."""
    fields = {"content": text, "allowed_mentions": {"parse": []}, **more}
    if not files:
        return {"json": fields}
    fields["attachments"] = [{"id": str(n), "filename": name} for n, name in enumerate(files)]
    return {
        "data": {"payload_json": msgspec.json.encode(fields).decode()},
        "files": {f"files[{n}]": file for n, file in enumerate(files.items())},
    }


class Bot:
    """Each call raises Refusal or Outage if it fails. Facts are asked for once."""

    def __init__(self, token: str) -> None:
        self.api = Api(token)
        self._known: dict[str, Any] = {}

    def _fact(self, path: str, kind: type[T]) -> T:
        if path not in self._known:
            try:
                self._known[path] = self.api.get(path, kind)
            except Refusal as refusal:  # Discord bans those who keep asking what it refuses.
                self._known[path] = refusal
        if isinstance(found := self._known[path], Refusal):
            raise found
        return found  # type: ignore[no-any-return]

    @property
    def me(self) -> User:
        return self.user("@me")

    @property
    def application(self) -> Application:
        return self._fact("/applications/@me", Application)

    @property
    def owner(self) -> str:
        """The id of the GM, who made the bot."""
        app = self.application
        return app.team.owner_user_id if app.team else app.owner.id

    @property
    def invitation(self) -> str:
        """The link that adds the bot to a server, with what it needs and no more."""
        query = f"client_id={self.application.id}&scope=bot&permissions={FOR_THE_BOT.value}"
        return f"https://discord.com/oauth2/authorize?{query}"

    def user(self, id: str) -> User:
        return self._fact(f"/users/{id}", User)

    def channel(self, id: str) -> Channel:
        found = self._fact(f"/channels/{id}", Channel)
        if not found.takes_messages:
            raise Refusal("this is no text channel of a server. Copy the link of one that is.")
        return found

    def access(self, channel: Channel) -> Access:
        if channel.is_thread:
            channel = self._fact(f"/channels/{channel.parent_id}", Channel)
        return Access(self._fact(f"/guilds/{channel.guild_id}", Server), channel)

    def member(self, channel: Channel, user: str) -> Member | None:
        """None if the user is not in that channel's server."""
        try:
            return self._fact(f"/guilds/{channel.guild_id}/members/{user}", Member)
        except Refusal as refusal:
            if refusal.code in (UNKNOWN_MEMBER, UNKNOWN_USER):
                return None
            raise

    def require(self, channel: Channel, needed: Permission) -> None:
        """Raises Refusal if the bot lacks any of these. Discord itself would not always say."""
        member = self.member(channel, self.me.id)
        has = self.access(channel).of(self.me.id, member.roles if member else ())
        if lacking := needed & ~has:
            raise Refusal(
                f"in #{channel.name}, your bot lacks {english.join(lacking.labels)}. Allow that"
                " under Edit Channel, Permissions."
            )

    def direct_channel(self, user: str) -> Channel:
        """To open it shows the player nothing."""
        return self.api.call("POST", "/users/@me/channels", Channel, json={"recipient_id": user})

    def messages(self, channel: str) -> Iterator[Message]:
        """Newest first. A page is fetched only when it is reached."""
        path, before = f"/channels/{channel}/messages", dict[str, int]()
        kind: Any = list[Message] | None
        while True:
            page: list[Message] = self.api.get(path, kind, limit=_PAGE, **before) or []
            page.sort(key=lambda message: -int(message.id))
            if page and before and int(page[0].id) >= before["before"]:
                raise Outage("Discord gives the same messages again and again.")
            yield from page
            if len(page) < _PAGE:
                return
            before = {"before": int(page[-1].id)}

    def threads(self, channel: Channel) -> list[Channel]:
        """The open ones, and those that were closed last. A private one must have the bot in it."""
        if channel.is_thread:
            return []
        found = self._fact(f"/guilds/{channel.guild_id}/threads/active", Threads).threads[:]
        closed = ["threads/archived/public", "users/@me/threads/archived/private"]
        for path in closed[: 2 if channel.type == 0 else 1]:
            found += self.api.get(f"/channels/{channel.id}/{path}", Threads, limit=_PAGE).threads
        return list({each.id: each for each in found if each.parent_id == channel.id}.values())

    def post(self, channel: str, text: str, files: Files, nonce: str) -> Message:
        """For some minutes, Discord takes a second post with this `nonce` for the first."""
        body = _body(text, files, nonce=nonce, enforce_nonce=True)
        return self.api.call("POST", f"/channels/{channel}/messages", Message, **body)


class WebhookClient:
    """It can post in its own channel, and can read nothing."""

    def __init__(self, webhook: Webhook) -> None:
        self._api = Api(secrets=[webhook.token])
        self._path = f"/webhooks/{webhook.id}/{webhook.token}"

    @cached_property
    def facts(self) -> WebhookFacts:
        return self._api.get(self._path, WebhookFacts)

    def post(self, channel: str, text: str, files: Files, nonce: str) -> Message:
        """A webhook takes no nonce, so a post that may have arrived is not tried again."""
        body = _body(text, files) | {"params": {"wait": "true"}}
        return self._api.call("POST", self._path, Message, may_repeat=False, **body)
