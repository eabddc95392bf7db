"""Stores the secrets for Discord, and checks each link from the token to the last player."""

from collections.abc import Callable, Iterator
from functools import partial

from gmtools.actions.open_book import Book, OpenBook, as_it_stands
from gmtools.actions.sending.routes import NO_BOT, Routes, refusals_at
from gmtools.actions.setup import Finding
from gmtools.channels.discord import credentials
from gmtools.channels.discord.api import Outage, Refusal
from gmtools.channels.discord.client import NO_INTENT, Bot
from gmtools.channels.discord.credentials import SET_UP
from gmtools.channels.discord.permissions import TO_READ
from gmtools.problems import InputError
from gmtools.workbook.discord_contacts import Contact
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.sheets.discord import ORDERS_CHANNEL, UPDATES_CHANNEL

_HOW_TO_BEGIN = (
    "At https://discord.com/developers/applications press New Application, then Bot, then Reset"
    f" Token, and copy it. Or copy a webhook's address, for updates alone. Then run: {SET_UP}"
)


def store_secret(text: str) -> str:
    """Gives what to do next. It uses no network."""
    if credentials.store(text) == "webhook":
        step = f"Paste the link to its channel as {UPDATES_CHANNEL.name} on Settings."
        return f"The webhook is in this computer's keyring. {step}"
    return "The token is in this computer's keyring. Next, run: gmtools doctor --discord"


def _finding(link: str, look: Callable[[], str]) -> Finding:
    try:
        return Finding(link, look())
    except Refusal as refusal:
        return Finding(link, "It does not work.", str(refusal))
    except InputError as error:
        return Finding(link, "It does not work.", str(error))
    except Outage as outage:
        raise InputError(f"Discord cannot be asked: {outage} Try again later.") from None


def examine_bot() -> Iterator[Finding]:
    if not (token := credentials.token()):
        if credentials.given_webhook() or credentials.stored_webhooks():
            yield Finding("Token", "There is none. A webhook posts updates, and does no more.")
        else:
            yield Finding("Token", "This computer has no token and no webhook.", _HOW_TO_BEGIN)
        return
    bot = Bot(token)

    def intent() -> str:
        if not bot.application.reads_messages:
            raise Refusal(NO_INTENT)
        return "The bot may read what players write."

    yield (first := _finding("Token", lambda: f"It is that of the bot {bot.me.username}."))
    if not first.remedy:
        yield _finding("Intent", intent)
        yield _finding("Invitation", lambda: f"To add it to a server, open {bot.invitation}")


def examine_game(book: Book) -> Iterator[Finding]:
    """Where each text would go. Nothing is posted."""
    opened = OpenBook(as_it_stands(book))
    tables = GameTables(opened.host)
    routes = Routes(tables, opened.file)

    def orders() -> str:
        with refusals_at(tables.settings.where(ORDERS_CHANNEL)):
            if not routes.bot:
                raise Refusal(NO_BOT)
            routes.bot.require(channel := routes.bot.channel(routes.orders), TO_READ)
        return f"They are read from #{channel.name}."

    def place_of(contact: Contact) -> str:
        return routes.private(contact).place

    yield _finding("Updates", lambda: f"They go to {routes.public().place}.")
    if routes.orders:
        yield _finding("Orders", orders)
    if not routes.contacts.are_in_use:
        yield Finding("Players", "None has a Discord ID on Nations, so nothing private is sent.")
        return
    for contact in (each for each in routes.contacts.all if each.user or each.is_unknown):
        found = _finding("Player", partial(place_of, contact))
        yield found._replace(state=f"{contact.nation}: {found.state}")
