"""The page on which a GM reads what came of the simulated games."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from statistics import fmean

from gmtools import english
from gmtools.colours import Colour, read_colour
from gmtools.core.game import Game, Stance
from gmtools.core.orders import Status
from gmtools.core.publishing import Format
from gmtools.problems import Unreadable
from gmtools.reports import charts, page
from gmtools.reports.formats import FORMATS
from gmtools.reports.playtest import ACTION, BUILT_IN, EVENT, MODIFIER, Run, spread
from gmtools.reports.standings import Series
from gmtools.turn import systems

_HTML = FORMATS[Format.HTML]
_RED, _BLUE, _GREEN = (163, 42, 32), (47, 109, 181), (60, 138, 75)
_INKS = dict.fromkeys(("Highest", "Wars"), _RED) | {"Lowest": _GREEN}
_INKS |= dict.fromkeys(("Median", "Its value", "Eliminated", "DEFCON"), _BLUE)
_FAR_AHEAD, _ENOUGH_TRIES, _NEARLY_ALWAYS, _MOST_CHARTS = 2, 10, 0.9, 24
_NO_ONE = "No one"
_STATUSES = Status.DONE, Status.PARTIAL, Status.FAILED, Status.REFUSED
Lines = dict[str, dict[int, float]]


def _last(by_turn: Mapping[int, str]) -> str:
    return by_turn[max(by_turn)]


def _winners(runs: Sequence[Run]) -> list[tuple[str, int]]:
    counts = Counter(_last(run.leaders) or _NO_ONE for run in runs)
    return sorted(counts.items(), key=lambda each: (-each[1], each[0]))


def _total(counters: Iterator[Counter[tuple[str, str]]]) -> dict[tuple[str, str], int]:
    """Unlike a sum of counters, it keeps what is 0 in all."""
    total = Counter[tuple[str, str]]()
    for counter in counters:
        total.update(counter)
    return dict(total)


def _outcomes(runs: Sequence[Run]) -> dict[str, Counter[Status | None]]:
    found: dict[str, Counter[Status | None]] = defaultdict(Counter)
    for (name, status), count in (each for run in runs for each in run.orders.items()):
        found[name][status] += count
    return dict(sorted(found.items(), key=lambda each: (-each[1].total(), each[0])))


def _verdict(runs: Sequence[Run], name: str, outcomes: Counter[Status | None]) -> str:
    """What is odd about a kind of order, if anything is."""
    given, done = outcomes.total(), outcomes[Status.DONE]
    is_a_gamble = given >= _ENOUGH_TRIES and any(name in run.chancy for run in runs)
    if is_a_gamble and done == given:
        return "always pays"
    return "never pays" * (is_a_gamble and outcomes[Status.FAILED] == given)


def _who_leads(runs: Sequence[Run], of_all: str) -> str:
    ahead = [(name, count) for name, count in _winners(runs) if name != _NO_ONE]
    if not ahead:
        return "No nation ends in the lead: in every game the first two are level."
    wins = ahead[0][1]
    if (best := [name for name, count in ahead if count == wins])[1:]:
        whose = english.join(best) if len(best) < 4 else f"{len(best)} nations"
        return f"No one nation leads most often: {whose} each end ahead in {wins} {of_all}."
    return f"{best[0]} ends in the lead most often: in {wins} {of_all}."


def findings(runs: Sequence[Run]) -> list[str]:
    """The chief results, a sentence each."""
    of_all, turns = f"of {english.count(len(runs), 'game')}", sorted(runs[0].leaders)
    middle, found = turns[(len(turns) - 1) // 2], [_who_leads(runs, of_all)]
    if not any(run.orders for run in runs):
        found.insert(0, "No nation gave any order. For it to take an action, give that an Appeal.")
    if leads := [run.leads[turns[-1]] for run in runs if turns[-1] in run.leads]:
        kept = [run.leaders[middle] == _last(run.leaders) for run in runs if run.leaders[middle]]
        away = sum(lead >= _FAR_AHEAD for lead in leads)
        how = f"twice the {runs[0].measure} of the runner-up"
        found.append(
            f"A leader runs away in {away} {of_all}, ending with {how} or more."
            if away
            else f"No leader runs away: none ends with {how}."
        )
        still = f"The leader after turn {middle} is ahead at the end in {sum(kept)} {of_all}."
        found += [still] * bool(kept)
    wars = fmean(run.rules[BUILT_IN, "A war is declared"] for run in runs)
    out = fmean(run.world["Eliminated"][turns[-1]] for run in runs)
    found.append(
        f"An average game has {wars:,.1f} declarations of war and {out:,.1f} eliminations."
    )
    if won := sorted(run.victory[0] for run in runs if run.victory):
        found.append(f"A victory by the rules comes in {len(won)} {of_all}, from turn {won[0]}.")
    rules = _total(run.rules for run in runs)
    if idle := [name for (kind, name), n in rules.items() if not n and kind != BUILT_IN]:
        found.append(
            f"These rules of yours never fire: {english.join(english.shortened(idle, 8))}."
        )
    verdicts = ((name, _verdict(runs, name, each)) for name, each in _outcomes(runs).items())
    return found + [f'The order "{name}" {verdict}.' for name, verdict in verdicts if verdict]


def _chart(title: str, scope: str, lines: Lines, inks: Mapping[str, Colour] = _INKS) -> str:
    drawn = charts.chart(Series("", title, lines, has_decimals=True), inks, (), scope)
    return page.image(page.PageImage("", f"{title}. {scope}.", charts.small_png(drawn.image())))


def _grid(images: Sequence[str]) -> str:
    return "\n".join(['<div class="charts">', *images, "</div>"])


def _mean(each_run: Sequence[Mapping[int, float]]) -> dict[int, float]:
    turns = sorted({turn for line in each_run for turn in line})
    return {t: round(fmean(line[t] for line in each_run if t in line), 2) for t in turns}


def _leaders(game: Game, runs: Sequence[Run]) -> Iterator[str]:
    inks, last = dict[str, Colour](), max(runs[0].leaders)
    for name, nation in game.nations.items():
        with suppress(Unreadable):
            inks[name] = read_colour(nation.colour)
    wins: Lines = {name: {last: count} for name, count in _winners(runs)}
    images = [_chart("Games ended in the lead", f"After turn {last}", wins, inks)]
    if turns := sorted({turn for run in runs for turn in run.leads}):
        leads = {t: [round(run.leads[t], 2) for run in runs if t in run.leads] for t in turns}
        lines = {line: {t: spread(leads[t])[line] for t in turns} for line in spread([0])}
        scope = f"The leader's {runs[0].measure}, as a multiple of the runner-up's"
        images.append(_chart("How far ahead the leader is", scope, lines))
    yield _HTML.heading("Who leads")
    yield _grid(images)
    rows = []
    for stance in (stance for stance in Stance if stance):
        played = [
            (run.first_land[name], run.last_land[name], name == _last(run.leaders))
            for run in runs
            for name in run.first_land
            if run.first_land[name] and run.stances.get(name, Stance.DEFENSIVE) is stance
        ]
        if played:
            gain = fmean(last - first for first, last, _ in played)
            out, led = fmean(not last for _, last, _ in played), sum(led for *_, led in played)
            rows.append(
                [stance, f"{len(played):,}", f"{gain:+z,.1f}", f"{100 * out:.0f}", f"{led:,}"]
            )
    yield _HTML.subheading("What each stance brings")
    yield _HTML.table(
        ["Stance", "Times played", "Territories won", "% eliminated", "Ends ahead"], rows
    )


def _course(runs: Sequence[Run]) -> Iterator[str]:
    scope = f"The average of {english.count(len(runs), 'game')}"
    world = {name: _mean([run.world[name] for run in runs]) for name in runs[0].world}
    defcon = {"DEFCON": world.pop("DEFCON")} if "DEFCON" in world else {}
    titled = (("Wars under way, and nations out", world), ("DEFCON", defcon))
    yield _HTML.heading("Wars and eliminations")
    yield _grid([_chart(title, scope, lines) for title, lines in titled if lines])
    images, steady = list[str](), []
    for stat in dict.fromkeys(stat for run in runs for stat in run.stats):
        each_run = [run.stats[stat] for run in runs if stat in run.stats]
        names = dict.fromkeys(name for lines in each_run for name in lines)
        lines = {name: _mean([x[name] for x in each_run if name in x]) for name in names}
        if all(len(set(line.values())) == 1 for line in lines.values()):
            steady += [stat] * any(any(line.values()) for line in lines.values())
        elif len(images) < _MOST_CHARTS:
            images.append(_chart(stat, scope, lines))
    yield _HTML.heading("How each stat drifts")
    yield _grid(images)
    yield _HTML.text(f"These do not drift: {english.join(steady)}." * bool(steady))


def _rules_and_orders(game: Game, runs: Sequence[Run]) -> Iterator[str]:
    actions = game.own.rulebook.actions.values()
    without_appeal, rows = {action.name for action in actions if not action.appeal}, []
    for (kind, name), count in _total(run.rules for run in runs).items():
        games = sum(bool(run.rules[kind, name]) for run in runs)
        times = "–" if kind == MODIFIER else f"{count / len(runs):,.1f}"
        remark = (
            "never fires" + ": it has no Appeal" * (name in without_appeal) if not count else ""
        )
        if kind in (ACTION, EVENT) and count >= _NEARLY_ALWAYS * sum(r.nation_turns for r in runs):
            remark = "fires all the time"
        rows.append([name, kind, times, f"{games:,}", remark])
    yield _HTML.heading("Rules at work")
    yield _HTML.table(["Rule", "Kind", "Times a game", "In games", "Remark"], rows)
    outcomes, rows = _outcomes(runs), []
    for name, each in outcomes.items():
        shares = (f"{100 * each[s] / each.total():.0f}" for s in _STATUSES)
        rows.append([name, f"{each.total() / len(runs):,.1f}", *shares, _verdict(runs, name, each)])
    yield _HTML.heading("Orders")
    yield _HTML.table(["Order", "Times a game", *(f"% {s}" for s in _STATUSES), "Remark"], rows)
    kinds = (k for k in systems.order_kinds(game.switches) if game.switches.has(k.system))
    kinds = (k for k in kinds if not k.command.from_the_gm and k.command not in game.own.orders_off)
    if unused := sorted({systems.order_name(kind) for kind in kinds} - {"", *outcomes}):
        yield _HTML.text(
            f"No one ordered these, so the games say nothing of them: {', '.join(unused)}. The"
            " autopilot never gives most of them."
        )


def playtest_page(game: Game, runs: Sequence[Run]) -> str:
    """`game` is as it stood before any run."""
    title = f"{game.title}: a playtest" if game.title else "A playtest"
    turns, first = english.span("turn", runs[0].leaders), runs[0]
    parts = [
        _HTML.title(title),
        _HTML.text(
            f"The autopilot played {turns} in {english.count(len(runs), 'copy')} of your game, on"
            " dice of their own. Players are cleverer, so take this as a guide. It shows hidden"
            " stats too, and is for your eyes only."
        ),
        _HTML.heading("Findings"),
        _HTML.bullets(findings(runs)),
        *_leaders(game, runs),
        *_course(runs),
        *_rules_and_orders(game, runs),
        _HTML.heading("The first game"),
        _HTML.bullets(first.story) or _HTML.text("Nothing made the headlines."),
    ]
    return page.page("\n\n".join(filter(None, parts)), title)
