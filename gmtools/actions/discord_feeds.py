"""Discord as a source for Collect: the orders channel, and each nation's private channel."""

import heapq
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from gmtools import limits
from gmtools.actions.sending.routes import NO_BOT, Routes
from gmtools.channels.discord.api import Outage, Refusal
from gmtools.channels.discord.client import NO_INTENT, Bot
from gmtools.channels.discord.permissions import TO_READ
from gmtools.channels.discord.records import Attachment, Channel, Message
from gmtools.channels.feeds import DISCORD, Feed, FetchedPost
from gmtools.hosts.text_files import decode_post
from gmtools.problems import InputError, quote
from gmtools.workbook.collecting.turn_start import turn_opened_in
from gmtools.workbook.discord_contacts import Contact
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.sheets.discord import ORDERS_CHANNEL, UPDATES_CHANNEL
from gmtools.workbook.sheets.world import Nations

_MENTION = re.compile(r"<(@!?|@&|#|t:)(\d{1,20})(?::\w)?>")
_UNNAMED = {"@&": "@role", "#": "#channel", "t:": "(a time)"}
_EMOJI = re.compile(r"<a?(:\w{1,40}:)\d{1,20}>")
Posts = Iterator[FetchedPost]


def discord_feeds(book: GameBook) -> list[Feed]:
    """The updates channel is read only to find where the turn began."""
    routes = Routes(book.tables, None)
    if not (routes.orders or routes.contacts.has_ids):
        return []
    where = book.settings.where
    if not (routes.bot and routes.contacts.has_ids):
        if faults := [contact.fault for contact in routes.contacts.all if contact.fault]:
            raise InputError(faults)
        lack = "players are known by their Discord ID on Nations, and none has one. Fill those in."
        reason = lack if routes.bot else f"to read Discord, {NO_BOT}"
        return [Feed(DISCORD, where(ORDERS_CHANNEL), _failing(reason))]
    reader, feeds = _Reader(book, routes, routes.bot), []
    if routes.updates not in ("", routes.orders):
        feeds.append(reader.feed(UPDATES_CHANNEL.name, where(UPDATES_CHANNEL), reader.updates))
    if routes.orders:
        feeds.append(reader.feed(ORDERS_CHANNEL.name, where(ORDERS_CHANNEL), reader.orders))
    for contact in (each for each in routes.contacts.all if each.nation in book.game.nations):
        if contact.fault:
            book.findings.warnings.append(contact.fault)
        elif contact.user and book.game.nations[contact.nation].in_play:
            routes.refuse_a_former_player(contact)
            column = Nations.discord_channel if contact.channel else Nations.discord_id
            name, posts = f"Discord of {contact.nation}", partial(reader.private, contact)
            feeds.append(reader.feed(name, contact.row.where(column), posts))
    return feeds


def _failing(reason: str) -> Posts:
    yield from ()
    raise InputError(reason)


class _Reader:
    def __init__(self, book: GameBook, routes: Routes, bot: Bot) -> None:
        self._book, self._routes, self._bot, self._outage = book, routes, bot, ""
        self._nations = {each.user: each.nation for each in routes.contacts.all if each.user}

    def feed(self, name: str, where: str, posts: Callable[[str], Posts]) -> Feed:
        """After one outage, no other channel is waited for."""

        def guarded() -> Posts:
            try:
                if not self._outage:
                    yield from posts(where)
                    return
            except Refusal as refusal:
                raise InputError(str(refusal)) from None
            except Outage as outage:
                self._outage = f"{outage} Collect again later."
            raise InputError(self._outage)

        return Feed(name, where, guarded())

    def _messages(self, id: str) -> Iterator[Message]:
        """Without the permission or the intent, Discord gives nothing, and no error."""
        self._bot.require(self._bot.channel(id), TO_READ)
        if not self._bot.application.reads_messages:
            raise Refusal(NO_INTENT)
        return self._bot.messages(id)

    def _with_threads(self, id: str, where: str) -> Iterator[tuple[Message, bool]]:
        """Newest first, each with whether it is in a private thread.

        A thread is not asked for until the reading has gone back as far as its last message.
        """
        own = ((int(message.id), message, False) for message in self._messages(id))
        routes, bot = self._routes, self._bot
        read_apart = {routes.orders, routes.updates, *(c.channel for c in routes.contacts.all)}
        threads = (thread for thread in bot.threads(bot.channel(id)) if thread.id not in read_apart)
        streams = (self._in_thread(thread, where) for thread in threads)
        for _, message, private in heapq.merge(own, *streams, key=lambda each: -each[0]):
            if message:
                yield message, private

    def _in_thread(self, thread: Channel, where: str) -> Iterator[tuple[int, Message | None, bool]]:
        yield int(thread.last_message_id or thread.id), None, False
        try:
            for message in self._bot.messages(thread.id):
                yield int(message.id), message, thread.is_private_thread
        except Refusal:
            told = f"your bot cannot read the thread {quote(thread.name or thread.id)}."
            self._book.findings.warn(where, f"{told} If it holds orders, mention the bot in it.")

    def _turn_opened_by(self, message: Message) -> int | None:
        """Only the GM, or a bot or a webhook that was let in, can open a turn."""
        if message.is_by_a_person and message.author.id != self._bot.owner:
            return None
        return turn_opened_in(message.content)

    def updates(self, where: str) -> Posts:
        """A channel that only a webhook posts in may be closed to the bot."""
        with suppress(Refusal):
            for message in islice(self._messages(self._routes.updates), limits.POSTS_IN_A_TURN):
                if (turn := self._turn_opened_by(message)) == self._book.game.turn:
                    yield _post(message, message.content, False)
                elif turn and turn < self._book.game.turn:
                    return

    def orders(self, where: str) -> Posts:
        for message, private in self._with_threads(self._routes.orders, where):
            if self._turn_opened_by(message):
                yield _post(message, message.content, False)
            else:
                yield from self._of_a_player(message, private)

    def private(self, contact: Contact, where: str) -> Posts:
        if contact.channel and contact.channel in (self._routes.orders, self._routes.updates):
            raise Refusal("this is the game's public channel. Name a private one, or clear it.")
        if contact.channel:
            messages: Iterable[Message] = (m for m, _ in self._with_threads(contact.channel, where))
        else:
            messages = self._bot.messages(self._bot.direct_channel(contact.user).id)
        for message in messages:
            yield from self._of_a_player(message, private=True)

    def _of_a_player(self, message: Message, private: bool) -> Posts:
        """Or of an onlooker, whose files are left alone. The GM's own talk is passed over."""
        is_a_player = message.author.id in self._nations
        if not message.is_by_a_person or (message.author.id == self._bot.owner and not is_a_player):
            return
        if message.is_withheld:
            raise Refusal(NO_INTENT)
        files = message.attachments if is_a_player else []
        texts = [self._text_of(file) for file in files]
        unread = [quote(f.filename) for f, text in zip(files, texts, strict=True) if not text]
        unread += ["a forwarded message"] * bool(is_a_player and message.message_snapshots)
        if (whole := "\n".join(filter(None, [self._in_words(message), *texts]))) or unread:
            yield replace(_post(message, whole, private), unread=tuple(unread))

    def _text_of(self, file: Attachment) -> str:
        """Discord turns a long paste into a file, message.txt."""
        if file.filename.casefold().endswith((".txt", ".md")) and file.size <= limits.ATTACHED_TEXT:
            with suppress(Refusal, InputError):
                return decode_post(self._bot.api.download(file.url))
        return ""

    def _in_words(self, message: Message) -> str:
        """A mention of a player stands for their nation. No id is left, to be read as a number."""
        names = {user.id: f"@{user.username}" for user in message.mentions} | self._nations
        text = _MENTION.sub(
            lambda m: _UNNAMED.get(m[1]) or names.get(m[2], "@someone"), message.content
        )
        return _EMOJI.sub(r"\1", text)


def _post(message: Message, text: str, private: bool) -> FetchedPost:
    author, times = message.author, (message.timestamp, message.edited_timestamp)
    return FetchedPost(DISCORD, message.id, author.username, author.id, *times, text, private)
