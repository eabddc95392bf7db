"""Where on Discord a text may go. A private one goes only where no other player can read it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gmtools import english
from gmtools.actions.sending.delivery_log import DeliveryLog
from gmtools.channels.discord import credentials
from gmtools.channels.discord.api import Refusal
from gmtools.channels.discord.client import Bot, WebhookClient
from gmtools.channels.discord.credentials import SET_UP
from gmtools.channels.discord.permissions import to_post_in
from gmtools.channels.discord.records import Channel, User
from gmtools.core.columns import Setting
from gmtools.names import fold
from gmtools.problems import InputError, Problem
from gmtools.workbook.discord_contacts import Contact, Contacts
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.sheets.discord import (
    NOT_ON_DISCORD,
    ORDERS_CHANNEL,
    UPDATES_CHANNEL,
    Deliveries,
)
from gmtools.workbook.sheets.world import Nations

NO_BOT = f"this needs a bot, and this computer has no token for one. Run: {SET_UP}"


@dataclass(frozen=True)
class Route:
    """`recipient` is the id of the player, or of the channel if it is public.

    `channel` is empty for direct messages. `place` says where it leads, in words.
    """

    place: str
    recipient: str
    channel: str
    sender: Bot | WebhookClient
    player: str = ""


@contextmanager
def refusals_at(where: str) -> Iterator[None]:
    """What Discord refuses in this block is a problem of that cell."""
    try:
        yield
    except Refusal as refusal:
        raise InputError([Problem(where, str(refusal))]) from None


class Routes:
    """A route that cannot be used raises InputError with its cell. Any may raise Outage."""

    def __init__(self, tables: GameTables, workbook: Path | None) -> None:
        self._tables, self._workbook = tables, workbook
        self._settings, self.contacts = tables.settings, Contacts(tables)
        self.updates, self.orders = map(self._channel_in, (UPDATES_CHANNEL, ORDERS_CHANNEL))
        tables.findings.stop_on_problems()

    def _channel_in(self, setting: Setting[str]) -> str:
        channel = self._settings[setting]
        return "" if channel == NOT_ON_DISCORD else channel

    @property
    def are_in_use(self) -> bool:
        """Whether the game is played on Discord at all. It takes no network to tell."""
        has_channels = self.updates or self.orders
        return bool(has_channels or self.contacts.has_ids or credentials.given_webhook())

    @cached_property
    def log(self) -> DeliveryLog:
        return DeliveryLog(self._tables, self._workbook)

    @cached_property
    def bot(self) -> Bot | None:
        token = credentials.token()
        return Bot(token) if token else None

    def public(self) -> Route:
        """The bot is preferred, since it can look whether a post has arrived."""
        with refusals_at(self._settings.where(UPDATES_CHANNEL)):
            refusal = None
            if self.updates and self.bot:
                try:
                    channel = self.bot.channel(self.updates)
                    self.bot.require(channel, to_post_in(channel))
                    return Route(f"#{channel.name}", channel.id, channel.id, self.bot)
                except Refusal as error:
                    refusal = error
            return self._by_webhook(refusal)

    def _by_webhook(self, refusal: Refusal | None) -> Route:
        """One from the keyring must lead to this game's channel, since it may be another's."""
        given = credentials.given_webhook()
        for webhook in [given] if given else credentials.stored_webhooks() if self.updates else []:
            try:
                facts = (client := WebhookClient(webhook)).facts
            except Refusal as error:
                refusal = refusal or error
                continue
            if self.updates in ("", facts.channel_id):
                place = f"the webhook {facts.name}"
                return Route(place, facts.channel_id, facts.channel_id, client)
        if not self.updates:
            advice = f"Paste the link to your channel as {UPDATES_CHANNEL.name} on Settings."
            raise refusal or Refusal(f"nothing says where public posts go. {advice}")
        raise refusal or Refusal(f"you have no bot, and no webhook of this channel. Run: {SET_UP}")

    def _player_of(self, contact: Contact) -> User:
        """The account that plays a nation."""
        if contact.fault:
            raise InputError([contact.fault])
        with refusals_at(contact.problem(Nations.discord_id, "").where):
            if not contact.user:
                raise Refusal(
                    f"{contact.nation} has no Discord ID. Put its player's in that column, or write"
                    f" {NOT_ON_DISCORD} there if they are not on Discord."
                )
            if not self.bot:
                raise Refusal(NO_BOT)
            user = self.bot.user(contact.user)
            self._refuse_another_player(contact, user)
        self.refuse_a_former_player(contact)
        return user

    def _refuse_another_player(self, contact: Contact, user: User) -> None:
        """A name proves nothing, but it shows an id that was pasted into the wrong row."""
        names = {fold(name) for name in (user.username, user.global_name) if name}
        if fold(contact.player).lstrip("@ ") in names:
            return
        for other in self.contacts.all:
            if fold(other.player).lstrip("@ ") == fold(user.username) and other.user != user.id:
                raise Refusal(
                    f"this is the Discord ID of @{user.username}, who is the Player of"
                    f" {other.nation}. Check both rows."
                )

    def refuse_a_former_player(self, contact: Contact) -> None:
        """A nation's Player may have been replaced, and the old player's id left beside it."""
        last = self.log.last_to(contact.user)
        if last and last.player and fold(contact.player) != fold(last.player):
            cell = self.log.where(last, Deliveries.player)
            message = (
                f"the Player of {contact.nation} has changed, but this is still the Discord ID of"
                f" {last.player}. Put in the new player's. If it is the same person, write their"
                f" new name under Player at {cell}."
            )
            raise InputError([contact.problem(Nations.discord_id, message)])

    def private(self, contact: Contact) -> Route:
        user = self._player_of(contact)
        assert self.bot
        if not contact.channel:
            return Route(f"@{user.username}, directly", user.id, "", self.bot, contact.player)
        with refusals_at(contact.row.where(Nations.discord_channel)):
            channel = self.bot.channel(contact.channel)
            self._refuse_other_readers(self.bot, channel, contact, user)
            self.bot.require(channel, to_post_in(channel))
        place = f"@{user.username}, in #{channel.name}"
        return Route(place, user.id, channel.id, self.bot, contact.player)

    def _refuse_other_readers(self, bot: Bot, channel: Channel, own: Contact, user: User) -> None:
        """The GM may play a nation too. Whoever is not in the server counts as if they joined."""
        access, name = bot.access(channel), f"#{channel.name}"
        instead = "or clear this cell to use direct messages."

        def can_see(id: str) -> bool:
            member = bot.member(channel, id)
            return access.can_see(id, member.roles if member else ())

        if channel.id in (self.updates, self.orders):
            raise Refusal(f"{name} is the game's public channel. Name a private one, {instead}")
        if access.can_see():
            which = "the channel of the thread " * channel.is_thread
            raise Refusal(
                f"everyone on the server can read {which}{name}. Make it private, {instead}"
            )
        others = [each for each in self.contacts.all if each.user not in (own.user, bot.owner)]
        if readers := [each.nation for each in others if each.user and can_see(each.user)]:
            whose = english.join(english.shortened(readers, 3))
            raise Refusal(
                f"the player of {whose} can read {name} too. Shut them out, {instead} An"
                " administrator cannot be shut out."
            )
        for id, player in self.log.readers_of(channel.id).items():
            if id not in (own.user, bot.owner) and bot.member(channel, id) and can_see(id):
                raise Refusal(
                    f"{player}, who played here before, can still read {name}. Shut them out,"
                    f" {instead}"
                )
        if not (bot.member(channel, own.user) and can_see(own.user)):
            raise Refusal(f"@{user.username} cannot read {name}. Let them in, or check both cells.")
        unknown = [each.nation for each in others if each.is_unknown]
        if unknown and access.is_open_beyond({own.user, bot.me.id, bot.owner}):
            raise Refusal(
                f"gmtools cannot tell whether the player of {english.join(unknown[:3], 'or')} can"
                f" read {name}. Fill in their Discord ID, or write {NOT_ON_DISCORD} there."
            )
