"""Who may do what in a channel, worked out as Discord does from its roles and overwrites."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import IntFlag

from gmtools.channels.discord.records import Channel, Server


class Permission(IntFlag):
    """Each is named as Discord's settings show it."""

    ADMINISTRATOR = 1 << 3
    VIEW_CHANNEL = 1 << 10
    SEND_MESSAGES = 1 << 11
    ATTACH_FILES = 1 << 15
    READ_MESSAGE_HISTORY = 1 << 16
    SEND_MESSAGES_IN_THREADS = 1 << 38

    @property
    def labels(self) -> list[str]:
        return [str(one.name).replace("_", " ").title().replace(" In ", " in ") for one in self]


TO_READ = Permission.VIEW_CHANNEL | Permission.READ_MESSAGE_HISTORY
_TO_SEND = Permission.SEND_MESSAGES | Permission.SEND_MESSAGES_IN_THREADS
FOR_THE_BOT = TO_READ | _TO_SEND | Permission.ATTACH_FILES
ALL = FOR_THE_BOT | Permission.ADMINISTRATOR


def to_post_in(channel: Channel) -> Permission:
    """What a bot needs there. It reads too, to see whether a post that had no reply arrived."""
    in_thread, plain = Permission.SEND_MESSAGES_IN_THREADS, Permission.SEND_MESSAGES
    return TO_READ | Permission.ATTACH_FILES | (in_thread if channel.is_thread else plain)


@dataclass(frozen=True)
class Access:
    """For a thread, `channel` is its parent: whoever sees that can be let in by any member."""

    server: Server
    channel: Channel

    def of(self, user: str, roles: Collection[str]) -> Permission:
        """With no `user`, it is what anyone with just these roles may do."""
        everyone, bits = self.server.id, 0
        for role in self.server.roles:
            if role.id == everyone or role.id in roles:
                bits |= int(role.permissions)
        if user == self.server.owner_id or bits & Permission.ADMINISTRATOR.value:
            return ALL
        for holders in ({everyone}, set(roles) - {everyone}, {user}):
            allowed = denied = 0
            for overwrite in self.channel.permission_overwrites or ():
                if overwrite.id in holders:
                    allowed, denied = allowed | int(overwrite.allow), denied | int(overwrite.deny)
            bits = bits & ~denied | allowed
        return Permission(bits & FOR_THE_BOT.value)

    def can_see(self, user: str = "", roles: Collection[str] = ()) -> bool:
        return Permission.VIEW_CHANNEL in self.of(user, roles)

    def is_open_beyond(self, users: Collection[str]) -> bool:
        """Whether it lets in any other member, or any role but a bot's or an administrator's."""
        roles = (role for role in self.server.roles if not role.is_a_bots)
        granted = (self.of("", [role.id]) for role in roles)
        overwrites = self.channel.permission_overwrites or ()
        members = (each.id for each in overwrites if each.type == 1 and each.id not in users)
        return any(map(self.can_see, members)) or any(
            Permission.VIEW_CHANNEL in each and each != ALL for each in granted
        )
