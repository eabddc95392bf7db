"""The post that invites players in, with a form that the reader of sign-ups takes."""

from collections.abc import Mapping, Sequence

from gmtools import english
from gmtools.core.game import Game
from gmtools.core.publishing import MADE_BY_GMTOOLS
from gmtools.mechanics.players import conduct, new_nations
from gmtools.names import alphabetical
from gmtools.reports.markup import Markup

_MOST_LISTED = 400


def free_land(game: Game) -> list[str]:
    """What is neither held nor claimed."""
    claimed = {land for nation in game.nations_in_play() for land in nation.claims}
    lands = (t for t in game.territories.values() if not (t.is_sea or t.owner or t.name in claimed))
    return alphabetical(land.name for land in lands)


def free_countries(game: Game) -> list[str]:
    """Those that a player can take over."""
    played = conduct.played(game)
    return [nation.name for nation in game.nations_in_play() if nation.name not in played]


def _form(game: Game, upgrades: bool, choices: Mapping[str, Sequence[str]]) -> list[str]:
    rules = game.rules.players
    lines = ["Nation:", "Colour:"]
    lines.append(
        f"Claims ({rules.claims} that border, the capital first):"
        if rules.claims > 1
        else "Claims (1):"
    )
    if rules.home_area and new_nations.draw_is_to_come(game):
        lines.append(f"Home area (up to {rules.home_area}, optional):")
    if rules.free_upgrades and upgrades:
        lines.append(f"Upgrades (up to {rules.free_upgrades}):")
    return [*lines, *(f"{column}:" for column in choices), "History (optional):"]


def sign_up_post(
    game: Game, markup: Markup, upgrades: bool, choices: Mapping[str, Sequence[str]]
) -> str | None:
    """None if there is no room. `choices` are the GM's lists from which a player picks one."""
    lands, countries = free_land(game), free_countries(game)
    if game.territories and not (lands or countries):
        return None
    blocks: list[str] = [markup.title(f"{game.title}: sign up" if game.title else "Sign up")]
    blocks.append(markup.italic(MADE_BY_GMTOOLS))
    if lands or not game.territories:
        form, words = _form(game, upgrades, choices), "Copy this form, fill it in and post it."
        words += " Claim land that is free, by its name on the map."
        if new_nations.draw_is_to_come(game):
            words += (
                f" At the end of turn {game.rules.powers.draw_turn} each nation draws its size, and"
                " is dealt more land, from its home area first."
            )
        if any(line.startswith("Upgrades") for line in form):
            words += " The rules list the upgrades. Take no more than one for each kind of unit."
        blocks += markup.heading("Found a nation"), markup.text(words), markup.code(form)
        lists = (f"{c} is one of: {english.join(names, 'or')}." for c, names in choices.items())
        blocks += markup.bullets(lists), _names(markup, "Still to be had", lands)
    if countries:
        blocks.append(markup.heading("Take over a country"))
        blocks.append(markup.text("Post this line, with a country that has no player yet."))
        blocks += markup.code(["Country:"]), _names(markup, "Countries with no player", countries)
    return "\n\n".join(block.strip("\n") for block in blocks if block) + "\n"


def _names(markup: Markup, title: str, names: Sequence[str]) -> str:
    listed = english.join(english.shortened(names, _MOST_LISTED))
    return markup.details(title, [english.sentence(listed)] if names else [])
