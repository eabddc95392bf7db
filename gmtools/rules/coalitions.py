"""CW-34, CW-45: which of the nations in one place fight as one side."""

from collections.abc import Iterable

from gmtools.model.diplomacy import Diplomacy


def group(diplomacy: Diplomacy, largest_first: Iterable[str]) -> list[list[str]]:
    """Each joins the first side whose leader is its ally and which holds no enemy of its own."""
    sides: list[list[str]] = []
    for nation in largest_first:
        for side in sides:
            if diplomacy.allied(side[0], nation) and not any(
                diplomacy.at_war(n, nation) for n in side
            ):
                side.append(nation)
                break
        else:
            sides.append([nation])
    return sides
