"""Tells whose a fetched post is."""

import re
from collections import defaultdict

from gmtools.channels.feeds import DISCORD, FetchedPost
from gmtools.names import tidy
from gmtools.workbook.discord_contacts import Contacts
from gmtools.workbook.gamebook import GameBook


def _account(name: str) -> str:
    """Accents and signs count, since anyone may register a name that only looks like another."""
    return tidy(name).removeprefix("@").casefold()


class Players:
    def __init__(self, book: GameBook) -> None:
        self._by_name: defaultdict[str, list[str]] = defaultdict(list)
        for nation in book.game.nations_in_play():
            names = {nation.player, *re.split(r"[,;/]| & ", nation.player)}
            for name in set(filter(None, map(_account, names))):
                self._by_name[name].append(nation.name)
        contacts, self._by_discord_id = Contacts(book.tables), defaultdict[str, list[str]](list)
        self.private_channels = {contact.channel for contact in contacts.all} - {""}
        self._has_discord_ids = contacts.has_ids
        for nation in book.game.nations_in_play():
            if (contact := contacts.of(nation.name)) and contact.user and not contact.fault:
                self._by_discord_id[contact.user].append(nation.name)

    def nations_of(self, post: FetchedPost) -> list[str]:
        """Those that its author plays. To be named like a nation is not enough."""
        if post.service == DISCORD and self._has_discord_ids:
            return self._by_discord_id.get(post.author_id, [])
        return self._by_name.get(_account(post.author), [])
