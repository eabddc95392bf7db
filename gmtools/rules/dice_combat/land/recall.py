"""CW-21, CW-33, CW-34: attacks that end with no battle."""

from gmtools.model.events import Topic
from gmtools.model.orders import Status
from gmtools.rules.hostilities import Contingent
from gmtools.rules.state import Turn


def send_home(turn: Turn, contingent: Contingent, rule: str, story: str) -> None:
    turn.tell(Topic.WAR, rule, story, contingent.nation)
    contingent.settle(turn, Status.FAILED, f"{story} ({rule})")


def leave_to_holder(turn: Turn, contingent: Contingent, rule: str, change: str) -> None:
    """The land has gone to a nation that is no enemy. `change` says how."""
    story = f"{change}, and the armies of {contingent.nation}, which is not at war with it, go home"
    send_home(turn, contingent, rule, story)
