"""Times what a GM's own rules add to a turn of the usual invented game, and how that grows.

    python -m tests.benchmarks.own_rules [--runs N] [RULES...]

Each figure is the least CPU time of a whole `gmtools resolve`, in the game's second turn. The games
take turns, so that a busy spell on the machine falls on all alike.
"""

import argparse
import compileall
import random
import tempfile
from pathlib import Path

import gmtools
from gmtools.actions.new_game import create
from gmtools.workbook.new_book.content import from_preset
from tests.benchmarks.resolve import JOBS, add_world, measure
from tests.support.books import table, type_in


def ten_rules(n):
    """Four stats, of which one is of territories; three actions; two events; and a modifier."""
    calm, gold, oil = f"Calm {n}", f"Gold {n}", f"Oil {n}"
    wells = f'SUMOF("territories", [Each.{oil}], [Each.Coastal])'
    return {
        "Stats": [
            {"Stat": calm, "Start": "50", "Min": "0", "Max": "100"}
            | {"Each Turn": f"IF([At War], -3, MIN(2, 100 - [{calm}]))"},
            {
                "Stat": gold,
                "Start": "30",
                "Each Turn": f'(1 + {wells}) * (1 - 1% * COUNTOF("Ban {n} by"))',
            },
            {"Stat": oil, "Of": "Territory", "Start": "IF([Coastal], 2, 0)"},
            {"Stat": f"Score {n}", "Equals": f"[{gold}] + [{calm}] / 2 + 10 * [Territories]"},
        ],
        "Actions": [
            {"Action": f"Fair {n}", "Cost": f"5 + [{calm}] / 10", "Paid In": gold, "Limit": "1"}
            | {"Chance": f"20 + [{calm}]", "Success": f"add 5 to [{calm}] for 2 turns"},
            {"Action": f"Ban {n}", "Wording": f"ban {n} {{nation}}"}
            | {"Success": f"start Ban {n} on [Target] for 3 turns"},
            {"Action": f"Drill {n}", "Wording": f"drill {n} in {{territory}}", "Takes": "2"}
            | {"Needs": "[Target.Owner] = [Nation]", "Success": f"add 1 to [Target.{oil}]"},
        ],
        "Events": [
            {"Event": f"Riot {n}", "If": f"[{calm}] < 55", "Chance": f"60 - [{calm}]"}
            | {"Effects": f'take ROLL("1d6") from [{gold}]'},
            {"Event": f"Rally {n}", "When": "battle won", "Effects": f"add 1 to [{calm}]"},
        ],
        "Modifiers": [{"Modifier": f"Zeal {n}", "Applies To": "Attack", "Add": f"[{calm}] > 80"}],
    }


def make_game(path, rules):
    """Each nation has its six built-in orders, and two more, which are the GM's if
    there are any.
    """
    content = from_preset("combined", blank=True)
    content.settings["Dice Secret"] = "benchmark"
    add_world(content, "", random.Random(1))
    nations = content.tables["Nations"]
    tags = [chr(ord("A") + tens % 26) * (1 + tens // 26) + "x" for tens in range(rules // 10)]
    for title, rows in (each for tag in tags for each in ten_rules(tag).items()):
        content.merge(title, rows)
    for number in range(2 * len(nations)):
        nation, other = nations[number // 2], nations[number // 2 - 1]["Nation"]
        order = "build 1 army"
        if tags:
            n = tags[number % len(tags)]
            order = (f"fair {n}", f"ban {n} {other}", f"drill {n} in {nation['Capital']}")[
                number % 3
            ]
        content.merge("Orders", [{"Nation": nation["Nation"], "Order": order}])
    create(path, content)
    orders = [{"Nation": row["Nation"], "Order": row["Order"]} for row in table(path, "Orders")]
    gmtools.resolve(path)
    type_in(path, "Orders", orders)
    return path


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="*", type=int, default=[50, 100, 200])
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    compileall.compile_dir(Path(gmtools.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        books = {n: make_game(Path(scratch) / f"{n}.xlsx", n) for n in (0, *options.rules)}
        rounds = [
            {rules: measure(JOBS["gmtools resolve"], book, 1) for rules, book in books.items()}
            for _ in range(options.runs)
        ]
    without = min(each[0] for each in rounds)[0]
    for rules in books:
        seconds, megabytes = min(each[rules] for each in rounds)
        print(f"{rules:4} rules {seconds:6.2f} s {seconds - without:+6.2f} s {megabytes:5.0f} MB")


if __name__ == "__main__":
    main()
