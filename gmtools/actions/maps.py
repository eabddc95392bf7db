"""Map: the political map of a turn or of every turn, on the picture that the game is played on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from gmtools import english
from gmtools.actions import map_layers
from gmtools.actions.mapped_book import MappedBook
from gmtools.actions.open_book import Book, PathLike, as_it_stands
from gmtools.actions.past_turns import Openings, finished_turn, finished_turns, privacy, world_now
from gmtools.colours import NEAR, NEUTRAL_LAND, SEA, difference, near_pairs, read_colour
from gmtools.core.events import Event
from gmtools.core.records import Snapshot, StageRecord
from gmtools.hosts import outputs
from gmtools.names import NameIndex, alphabetical
from gmtools.problems import InputError, Problem, Unreadable
from gmtools.reports.map import symbols
from gmtools.reports.map.atlas import (
    ANIMATED_WORLD_WIDTH,
    Atlas,
    around,
    in_play,
    is_worldwide,
)
from gmtools.reports.map.painter import Painter
from gmtools.reports.map.rasters import Box
from gmtools.reports.map.scene import Scene, palette, scene_of
from gmtools.reports.map.shading import Layer, shadings
from gmtools.reports.own_stats import StatView
from gmtools.reports.view import PUBLIC, THE_GM, Reader
from gmtools.turn.standings import snapshot
from gmtools.workbook import archive
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.sheets.logs import Archive
from gmtools.workbook.sheets.world import Nations, Territories

WIDTHS = range(400, 8001)


@dataclass(frozen=True)
class DrawnMap:
    """`data` is the PNG or GIF file. `caption` says which turn or turns it shows."""

    data: bytes
    caption: str
    warnings: tuple[Problem, ...]


class _Moment(NamedTuple):
    snapshot: Snapshot
    events: Sequence[Event]
    caption: str


def draw_map(
    book: Book,
    *,
    output: PathLike | None = None,
    turn: int | None = None,
    region: str | None = None,
    names: bool = False,
    image: PathLike | None = None,
    width: int | None = None,
    stat: str | None = None,
    nation: str | None = None,
    gm: bool = False,
) -> DrawnMap:
    """The public map as the workbook now stands, or as `turn` left it.

    An `output` that ends in .gif gets every resolved turn, or those up to `turn`. With no
    `output`, nothing is written. `region` is a continent, nation, territory or sea zone.

    With `stat`, the land is shaded by that stat of the GM's, as the public may know it, or else
    that `nation` or the `gm`.
    """
    if (nation is not None and gm) or (stat is None and (gm or nation is not None)):
        raise InputError("A map for one nation, or for the GM, needs a stat. Choose one reader.")
    path = Path(output) if output else None
    if path and path.suffix.casefold() not in (".png", ".gif"):
        raise InputError("The output must end in .png, or in .gif for an animation of the turns.")
    if width is not None and width not in WIDTHS:
        raise InputError(f"The width must be from {WIDTHS[0]} to {WIDTHS[-1]} pixels.")
    mapped = MappedBook(as_it_stands(book), image)
    if path:
        mapped.protect_picture(path)
    animated = path is not None and path.suffix.casefold() == ".gif"
    loaded = mapped.loaded
    moments = _history(loaded, turn) if animated else [_moment(loaded, turn, stat is not None)]
    scenes = _scenes(loaded, moments)
    if stat is not None:
        worlds = [moment.snapshot for moment in moments]
        turns, reader = map_layers.asked_for(loaded, worlds, stat, nation, gm)
        scenes = _shaded(loaded, scenes[-len(turns) :], turns, reader)
    atlas = mapped.atlas(path.with_name(f"{path.stem}-spots.png") if path else None, listed=2)
    box = _close_up(mapped, atlas, scenes, region) if region else in_play(atlas)
    if animated and not (width or names or atlas.artwork) and is_worldwide(atlas, box):
        width = ANIMATED_WORLD_WIDTH
    painter = Painter(atlas, box, width, names)
    data = painter.gif(scenes) if animated else painter.png(scenes[0])
    if stat is None:
        _warn_of_colours(mapped)
    _warn_of_omissions(mapped, atlas, scenes[-1], painter.unnamed())
    if path:
        mapped.warnings += outputs.write(path, data)
    caption = english.count(len(scenes), "turn") if animated else moments[0].caption
    return DrawnMap(data, caption, tuple(mapped.warnings))


def map_png(
    book: Book,
    *,
    turn: int | None = None,
    region: str | None = None,
    names: bool = False,
    stat: str | None = None,
) -> bytes:
    """The PNG file of a map, for a caller that has no use for the warnings."""
    return draw_map(book, turn=turn, region=region, names=names, stat=stat).data


def scene_after(mapped: MappedBook, turn: int | None) -> Scene:
    """What the public map shows as `turn` left it, or as the workbook now stands."""
    return _scenes(mapped.loaded, [_moment(mapped.loaded, turn, with_stats=False)])[0]


def scene_before(mapped: MappedBook, world: Snapshot, turn: int) -> Scene:
    """What the public map shows of a world in which no turn has been played."""
    return _scenes(mapped.loaded, [_Moment(world, (), f"Before turn {turn}")])[0]


def draw_political(mapped: MappedBook, scene: Scene) -> bytes:
    """The PNG of a turn's usual map. What is amiss on it is added to the book's warnings."""
    atlas = mapped.atlas(None, listed=2)
    _warn_of_colours(mapped)
    _warn_of_omissions(mapped, atlas, scene, ())
    return mapped.painter.png(scene)


def draw_layers(
    mapped: MappedBook, scene: Scene, owners: Mapping[str, str], stats: Sequence[StatView]
) -> list[bytes]:
    """A PNG for each stat. A private one is marked as the GM's."""
    readers = (THE_GM if stat.private else PUBLIC for stat in stats)
    return [
        mapped.painter.png(*_shaded(mapped.loaded, [scene], [(stat, owners)], reader))
        for stat, reader in zip(stats, readers, strict=True)
    ]


def draw_chronicle(mapped: MappedBook, last: int, as_it_stands: bool) -> bytes:
    """A GIF of every turn, and of as much of the world as any nation ever held."""
    moments = _history(mapped.loaded, last)
    if as_it_stands:
        moments[-1] = _moment(mapped.loaded, None, with_stats=False)
    scenes, atlas = _scenes(mapped.loaded, moments), mapped.atlas(None, listed=0)
    held = {land for scene in scenes for land in scene.owners} & atlas.names()
    box = around(atlas, held, margin=0.08) if held and not atlas.artwork else in_play(atlas)
    width = ANIMATED_WORLD_WIDTH if is_worldwide(atlas, box) and not atlas.artwork else None
    return Painter(atlas, box, width, names=False).gif(scenes)


def _shaded(
    loaded: GameBook, scenes: Sequence[Scene], turns: Sequence[Layer], reader: Reader
) -> list[Scene]:
    current, whom = current_names(loaded), "the GM" if reader.gm else reader.nation
    return [
        scene.shaded(
            each._replace(fills={current(land): fill for land, fill in each.fills.items()}),
            f"For {whom} only" if whom else "",
        )
        for scene, each in zip(scenes, shadings(turns), strict=True)
    ]


def _past(openings: Openings, record: StageRecord) -> _Moment:
    record = openings.settle(record)
    assert record.snapshot
    return _Moment(record.snapshot, record.events, f"Turn {record.turn}")


def _moment(loaded: GameBook, turn: int | None, with_stats: bool) -> _Moment:
    def world(after: int) -> Snapshot:
        return world_now(loaded.game, after) if with_stats else snapshot(loaded.game)

    if turn is not None:
        return _past(Openings(loaded.tables, loaded.settings), finished_turn(loaded.tables, turn))
    table = loaded.tables.open(Archive, whole=False)
    if stage := archive.unfinished(table, loaded.game.turn):
        return _Moment(world(stage.turn), stage.events, f"During turn {stage.turn}")
    for number, rows in archive.finished_turns(table):
        if number < loaded.game.turn:
            return _Moment(world(number), rows.unpack().events, f"Turn {number}")
    return _Moment(world(loaded.game.turn - 1), (), f"Before turn {loaded.game.turn}")


def _history(loaded: GameBook, last: int | None) -> list[_Moment]:
    finished_turn(loaded.tables, last)  # Says what is wrong if there is no such turn.
    turns = finished_turns(loaded.tables)
    wanted = (turn for turn in sorted(turns) if last is None or turn <= last)
    openings = Openings(loaded.tables, loaded.settings)
    return [_past(openings, turns[turn].unpack()) for turn in wanted]


def current_names(loaded: GameBook) -> Callable[[str], str]:
    """Gives today's name for a territory."""
    territories = loaded.game.territories
    index = NameIndex("territory", ((t.name, t.aliases) for t in territories.values()), "")

    def current(name: str) -> str:
        found = [] if name in territories else index.named(name)
        return found[0] if len(found) == 1 else name

    return current


def _scenes(loaded: GameBook, moments: Sequence[_Moment]) -> list[Scene]:
    """A nation has today's colour on every map, so that it can be followed through the turns."""
    current = current_names(loaded)
    worlds = [*(moment.snapshot for moment in moments), snapshot(loaded.game)]
    colours, private = palette(worlds), privacy(loaded.tables, *worlds)
    return [
        scene_of(private.for_map(m.snapshot), m.events, m.caption, colours, current)
        for m in moments
    ]


def _close_up(mapped: MappedBook, atlas: Atlas, scenes: Sequence[Scene], text: str) -> Box:
    """A name that is both a nation's and a territory's takes in both."""
    game = mapped.loaded.game
    nations = dict.fromkeys(scenes[-1].colours, ()) | {
        nation.name: nation.aliases for nation in game.nations.values()
    }
    regions = {"World": atlas.whole, **atlas.regions}
    index = NameIndex(
        "region, nation or territory",
        [*nations.items(), *((t.name, t.aliases) for t in game.territories.values())]
        + [(name, ()) for name in regions],
        f"Name a nation, a territory, a sea zone, or one of these: {', '.join(regions)}.",
    )
    try:
        name = index.find(text)
    except Unreadable as error:
        raise InputError([Problem("--region", str(error))]) from None
    if name in regions:
        return regions[name]
    held = {land for scene in scenes for land, owner in scene.owners.items() if owner == name}
    if drawn := (held | {name}) & atlas.names():
        return around(atlas, drawn)
    lack = "is not" if name in game.territories else "holds no land"
    raise InputError([Problem("--region", f"{name} {lack} on the map. Name another.")])


def _warn_of_colours(mapped: MappedBook) -> None:
    rows = mapped.loaded.nation_rows
    typed = {nation.name: nation.colour for nation in mapped.loaded.game.nations_in_play()}
    found = [
        (other, f"{other}'s colour is hard to tell from {one}'s. Change one of the two.")
        for one, other in near_pairs(typed)
    ]
    for name in filter(typed.get, typed):
        try:
            colour = read_colour(typed[name])
        except Unreadable as error:
            found.append((name, f"{error} {name} is given another for now."))
            continue
        grounds = ((SEA, "the sea"), (NEUTRAL_LAND, "neutral land"))
        gap, what = min((difference(colour, own), what) for own, what in grounds)
        if gap < 2 * NEAR:  # Such land would read as a lake, or as neutral.
            found.append((name, f"{name}'s colour is hard to tell from {what}. Change it."))
    warnings = [Problem(rows[name].where(Nations.colour), message) for name, message in found]
    mapped.warn(warnings, "other colour")


def _warn_of_omissions(
    mapped: MappedBook, atlas: Atlas, scene: Scene, unnamed: Sequence[str]
) -> None:
    column, advice = (
        (Territories.points, "Give it Map Points.")
        if atlas.artwork
        else (Territories.territory, "If you renamed it, add its old name to its Aliases.")
    )
    missing = []
    for name in alphabetical({*scene.owners, *scene.fleets} - atlas.names()):
        holder = f"held by {scene.owners[name]}" if name in scene.owners else "which has a fleet"
        where = mapped.rows[name].where(column) if name in mapped.rows else ""
        missing.append(Problem(where, f"{name}, {holder}, is not on the map. {advice}"))
    mapped.warn(missing, "other territory")
    if unnamed:
        message = (
            f"There was no room for {english.count(len(unnamed), 'name')}, such as"
            f" {min(unnamed)}. A close-up (--region) or a larger --width shows more."
        )
        mapped.warnings.append(Problem("", message))
    garbled = [
        Problem(row.where(Nations.nation), f"no font here has all the letters of {name}.")
        for name, row in mapped.loaded.nation_rows.items()
        if not symbols.can_write(name)
    ]
    mapped.warn(garbled, "other name")
