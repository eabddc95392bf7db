"""Each player's Discord ID and private channel. A fault in one row stops no other nation."""

from collections import defaultdict
from dataclasses import dataclass, replace

from gmtools.core.columns import Column
from gmtools.names import NameIndex, fold
from gmtools.problems import Problem, Unreadable
from gmtools.workbook.rows import is_blank
from gmtools.workbook.sheets.discord import NOT_ON_DISCORD
from gmtools.workbook.sheets.world import Nations
from gmtools.workbook.table import Row, Tables


@dataclass(frozen=True)
class Contact:
    """`user` and `channel` are ids, or empty. If there is a `fault`, neither is to be used."""

    nation: str
    player: str
    user: str
    channel: str
    is_elsewhere: bool
    """Whether the GM has said that the player is not on Discord."""
    row: Row
    fault: Problem | None

    @property
    def is_unknown(self) -> bool:
        """Whether it has a player who might be anyone on the server."""
        return bool(self.player or self.fault) and not (self.user or self.is_elsewhere)

    def problem(self, column: Column[str], message: str) -> Problem:
        is_there = column in self.row.table.positions
        return Problem(self.row.where(column if is_there else Nations.nation), message)


def _contact(row: Row) -> Contact:
    ids, fault = [], None
    for column in (Nations.discord_id, Nations.discord_channel):
        try:
            cell = row.current(column)
            ids.append("" if cell is None or is_blank(cell) else column.kind.read(cell))
        except Unreadable as error:
            ids.append("")
            fault = fault or Problem(row.where(column), str(error))
    user, channel = ("" if each == NOT_ON_DISCORD else each for each in ids)
    names = row[Nations.nation], row[Nations.player]
    return Contact(*names, user, channel, ids[0] == NOT_ON_DISCORD, row, fault)


class Contacts:
    def __init__(self, tables: Tables) -> None:
        found = [_contact(row) for row in tables.apart(Nations).rows if row[Nations.nation]]
        sharing = defaultdict(list)
        for contact in found:
            sharing[contact.user].append(contact)
        self.all = [_checked(each, sharing[each.user] if each.user else []) for each in found]
        self._by_name = {contact.nation: contact for contact in self.all}
        named = ((contact.nation, contact.row[Nations.aliases]) for contact in self.all)
        self._names = NameIndex("nation", named, "Use its full name.")

    @property
    def has_ids(self) -> bool:
        return any(contact.user for contact in self.all)

    @property
    def are_in_use(self) -> bool:
        """Whether any of the cells is filled, even with what cannot be read."""
        return any(contact.user or contact.channel or contact.fault for contact in self.all)

    def of(self, nation: str) -> Contact | None:
        """By its name, or by the one that it had before it was renamed."""
        return self._by_name.get(nation) or self._by_name.get(self._names.sole(nation))


def _checked(contact: Contact, sharing: list[Contact]) -> Contact:
    """One player may have two nations, but two players with one id are a slip of the paste."""
    other = next((each for each in sharing if fold(each.player) != fold(contact.player)), None)
    if other is None or contact.fault:
        return contact
    message = f"{other.nation} has this Discord ID too, with another Player. Mend one of the two."
    return replace(contact, fault=contact.problem(Nations.discord_id, message))
