"""Times `add_orders` on invented threads: python -m tests.benchmarks.posts_speed [MEGABYTES]

Each post is another nation's. Nearly all the sentences of roleplay differ, so none is read from
memory.
"""

import random
import sys
import time

import gmtools
from tests.posts.world import content

ORDERS = (
    "[*]{n} IP - {n}x Armies",
    "[*]Offer {n} IP to Land {k}",
    "[*]Attack Land {k} with {n} armies",
    "[*]Give {n} IP to Nation {k}",
    "[*]SECRET: build {n} air wings",
)
ROLEPLAY = (
    "On the {n}th day of the month,|Late that evening,|By the time the lamps were lit,|Once again",
    "the old marshal|a clerk from the ministry|the widow next door|the envoy of Brazil|a poet",
    "walked slowly through|wrote a bitter letter about|spoke for an hour of|took a long look at",
    "the empty markets|the ruined cathedral|the orchards of Peru|the flooded valley|the archives",
    "while the rain kept falling.|and nobody seemed to care.|with a heavy heart.|in silence.",
)
THREADS = {"roleplay and orders": (5, 16), "nothing but orders": (35, 0)}
"""How many orders and how many sentences each post has."""


def post(k, orders, sentences, chance):
    story = (
        " ".join(chance.choice(part.split("|")) for part in ROLEPLAY).format(
            n=chance.randrange(4, 21)
        )
        for _ in range(sentences)
    )
    lines = (ORDERS[n % len(ORDERS)].format(n=n + 2, k=k) for n in range(orders))
    return "\n".join(
        [f"== Nation {k} ==", " ".join(story), "[B]Orders[/B]", "[LIST]", *lines, "[/LIST]"]
    )


def main(megabytes):
    for name, (orders, sentences) in THREADS.items():
        chance, posts, size = random.Random(1), [], 0
        while size < megabytes * 1e6 and (len(posts) + 1) * orders < 50_000:
            posts.append(post(len(posts), orders, sentences, chance))
            size += len(posts[-1])
        game, nations = content(), range(len(posts))
        game.merge("Nations", [{"Nation": f"Nation {k}", "Status": "Active"} for k in nations])
        game.merge(
            "Territories", [{"Territory": f"Land {k}", "Owner": f"Nation {k}"} for k in nations]
        )
        book, start = game.in_memory(), time.process_time()
        done = gmtools.add_orders(book, text="\n".join(posts))
        took = time.process_time() - start
        print(f"{size / 1e6:.1f} MB of {name}: {took:.1f} s of CPU. {done.summary}")


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 2)
