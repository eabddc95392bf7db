"""Times `add_orders` on one invented thread: python -m tests.benchmarks.posts_speed [ORDERS]"""

import sys
import time

import gmtools
from tests.posts.world import content

ORDERS_A_NATION = 25
LINES = (
    "[*]{n} IP - {n}x Armies",
    "[*]Offer {n} IP to Land {k}",
    "[*]Attack Land {k} with {n} armies",
    "[*]Give {n} IP to Nation {k}",
    "[*]SECRET: build {n} air wings",
)


def main(orders):
    nations = range(max(orders // ORDERS_A_NATION - 4, 1))
    game = content()
    game.merge("Nations", [{"Nation": f"Nation {k}", "Status": "Active"} for k in nations])
    game.merge("Territories", [{"Territory": f"Land {k}", "Owner": f"Nation {k}"} for k in nations])
    thread = []
    for k in nations:
        lines = (LINES[n % len(LINES)].format(n=n + 2, k=k) for n in range(ORDERS_A_NATION))
        thread += [f"== Nation {k} ==", "[LIST]", *lines, "[/LIST]"]
    book, start = game.in_memory(), time.process_time()
    done = gmtools.add_orders(book, text="\n".join(thread))
    print(f"{done.summary} {time.process_time() - start:.1f} s of CPU")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 50_000)
