"""What goes to whom after a turn. Publish writes this list to files, and Send delivers it."""

from dataclasses import dataclass

from gmtools.actions import chronicle
from gmtools.actions.turn_reports import TurnReports
from gmtools.core.game import Standing
from gmtools.core.publishing import Paper
from gmtools.hosts.file_names import file_names
from gmtools.reports.markup import Markup
from gmtools.reports.view import PUBLIC, Reader

PICTURES = {Paper.RULES: "public/map-named.png", Paper.SIGN_UP: "public/map-free-land.png"}
"""The published file that goes with each of the texts that open a game."""


@dataclass(frozen=True)
class Outgoing:
    """One text, as the posts that it takes. With no `nation` it is for everyone.

    `player` is empty if the nation has none.
    """

    turn: int
    paper: Paper
    posts: tuple[str, ...]
    nation: str = ""
    player: str = ""

    @property
    def title(self) -> str:
        """Such as `Update` or `Briefing for Peru`."""
        return self.paper.capitalize() + (f" for {self.nation}" if self.nation else "")


def briefed(reports: TurnReports) -> list[str]:
    """The nations in play, those that went out this turn, and any that the GM writes to."""
    past = reports.past
    earlier = past.before.nations if past.before else ()
    names = {n.name for n in (*past.world.nations, *earlier) if n.standing is Standing.ACTIVE}
    names |= {*past.record.dossiers, *(message.nation for message in past.messages)}
    return sorted(names & set(past.figures))


def after_the_turn(reports: TurnReports, markup: Markup) -> list[Outgoing]:
    """The update, and then each nation's briefing. A new player's catch-up comes before theirs."""
    turn, newcomers = reports.turn, reports.newcomers()
    players = {nation.name: nation.player for nation in reports.past.world.nations}
    found = [Outgoing(turn, Paper.UPDATE, tuple(reports.posts(PUBLIC, markup)))]
    for nation in briefed(reports):
        for paper in [Paper.CATCH_UP] * (nation in newcomers) + [Paper.BRIEFING]:
            posts = reports.posts(Reader(nation), markup, catch_up=paper is Paper.CATCH_UP)
            found.append(Outgoing(turn, paper, tuple(posts), nation, players.get(nation, "")))
    return found


def attachments(reports: TurnReports, text: Outgoing) -> dict[str, bytes]:
    """The files that go with a text of that turn, by name."""
    if text.turn != reports.turn:
        return {}
    if text.paper is Paper.UPDATE:
        files = (
            {f"map-turn-{text.turn}.png": reports.maps.political.png}
            if reports.maps.political
            else {}
        )
        if reports.maps.for_players:
            files[f"map-named-turn-{text.turn}.png"] = reports.maps.for_players.named.png
        story = chronicle.files(reports, ()).get(chronicle.PAGE)
        return files | ({"chronicle.html": story} if story else {})
    if text.paper is Paper.BRIEFING and (page := reports.players_page(text.nation)):
        name = file_names([text.nation])[text.nation].replace(" ", "-")
        found = {f"{name}-turn-{text.turn}.html": page.encode("utf-8")}
        if close_up := reports.maps.for_players and reports.maps.for_players.named.close_up(
            text.nation
        ):
            found[f"{name}-turn-{text.turn}.png"] = close_up
        return found
    return {}
