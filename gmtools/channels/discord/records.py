"""As much of Discord's replies as gmtools reads."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

Id = Annotated[str, Meta(pattern=r"^[0-9]{1,20}\Z")]
"""It goes into the address of a later call, so it must be digits."""
Bits = Annotated[str, Meta(pattern=r"^[0-9]{1,40}\Z")]
Time = Annotated[datetime, Meta(tz=True)]


class User(Struct):
    id: Id
    username: str
    global_name: str | None = None
    bot: bool = False


class Team(Struct):
    owner_user_id: Id


class Application(Struct):
    id: Id
    owner: User
    flags: int = 0
    team: Team | None = None

    @property
    def reads_messages(self) -> bool:
        """Whether the Message Content intent is on. A reviewed bot has a flag of its own."""
        return bool(self.flags & (1 << 18 | 1 << 19))


class Overwrite(Struct):
    """What one channel allows and denies to a role, or with `type` 1 to one member."""

    id: Id
    type: int
    allow: Bits
    deny: Bits


class Channel(Struct):
    id: Id
    type: int
    name: str | None = None
    guild_id: Id | None = None
    parent_id: Id | None = None
    last_message_id: Id | None = None
    permission_overwrites: list[Overwrite] | None = None

    @property
    def is_thread(self) -> bool:
        return self.type in (10, 11, 12)

    @property
    def is_private_thread(self) -> bool:
        return self.type == 12

    @property
    def takes_messages(self) -> bool:
        """Whether it is a text channel of a server, an announcement channel, or a thread."""
        return bool(self.guild_id) and (self.type in (0, 5) or self.is_thread)


class Threads(Struct):
    threads: list[Channel]


class Role(Struct):
    id: Id
    name: str
    permissions: Bits
    tags: dict[str, object] | None = None

    @property
    def is_a_bots(self) -> bool:
        return bool(self.tags and self.tags.get("bot_id"))


class Server(Struct):
    id: Id
    owner_id: Id
    roles: list[Role]


class Member(Struct):
    user: User
    roles: list[Id]


class WebhookFacts(Struct):
    name: str
    channel_id: Id


class Attachment(Struct):
    filename: str
    url: str
    size: int


class Message(Struct):
    id: Id
    type: int
    author: User
    content: str
    timestamp: Time
    edited_timestamp: Time | None = None
    webhook_id: Id | None = None
    mentions: list[User] = []
    attachments: list[Attachment] = []
    embeds: list[object] = []
    sticker_items: list[object] = []
    message_snapshots: list[object] = []
    poll: object = None

    @property
    def is_by_a_person(self) -> bool:
        """A plain message or a reply. The other types are notices, such as that of a pin."""
        return self.type in (0, 19) and not (self.author.bot or self.webhook_id)

    @property
    def is_withheld(self) -> bool:
        """Nobody can post nothing, so Discord has kept its content from the bot."""
        others = self.attachments, self.embeds, self.sticker_items, self.message_snapshots
        return self.is_by_a_person and not (self.content or self.poll or any(others))
