"""From pasted text to each nation's posts, read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from gmtools import limits
from gmtools.core.game import Game
from gmtools.mechanics.blocs.membership import FoundBloc
from gmtools.posts.items import Item, standard_words
from gmtools.posts.markup import read_lines
from gmtools.posts.markup_lines import PostLine, flatten
from gmtools.posts.orders.order_cell import OrderCellReader
from gmtools.posts.orders.prices import PriceCheck
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.posts.post import PostReader
from gmtools.posts.prose.words import opens_with_verb
from gmtools.posts.reposts import Intent
from gmtools.posts.sentences import LineReader
from gmtools.posts.threads import Authors, Post, mark_listed_names, split_thread
from gmtools.problems import InputError, Problem, Unreadable

_LINES_AN_ORDER = 4


@dataclass(frozen=True)
class Paste:
    """A post of the `nation`, or with none a thread. `where` is its file or its cell.

    The `name` of its file may tell the nation. With `add` its orders replace none, and with
    `replace` all that the nation posted before. Only a `trusted` one, which the GM wrote, may hold
    the GM's own orders without a question. `post` names it on its site, so that an edit of it is
    known for one. All the orders of a `secret` one are secret, if they can be. One that
    `is_deleted` has no text, and puts the orders that it gave in doubt.
    """

    text: str
    nation: str = ""
    where: str = ""
    name: str = ""
    add: bool = False
    trusted: bool = False
    replace: bool = False
    post: str = ""
    secret: bool = False
    is_deleted: bool = False


@dataclass(frozen=True)
class ReadPost:
    paste: Paste
    nation: str
    items: list[Item]
    remarks: list[str]
    intent: Intent

    @property
    def has_orders(self) -> bool:
        return any(item.is_order for item in self.items)


class PostParser:
    """Reads pastes for one game. `standing` are the orders that its turn already has."""

    def __init__(self, game: Game, standing: Iterable[str] = ()) -> None:
        self._game, self.names, self._standing = game, Vocabulary(game), list(standing)
        self._authors = Authors(game, self.names.nations, self.names.territories)
        self.lines = LineReader(self.names, OrderCellReader(self.names, self._standing))

    def read(self, pastes: Sequence[Paste]) -> list[ReadPost]:
        """Raises InputError if it cannot be told whose a paste is."""
        posts, problems = list[tuple[Paste, Post]](), list[Problem]()
        for paste in pastes:
            try:
                posts += ((paste, post) for post in self._posts(paste))
            except Unreadable as error:
                problems.append(Problem(paste.where, str(error)))
        if problems:
            raise InputError(problems)
        read = self._read(posts)
        founding = [item for post in read for item in post.items if _founds(item)]
        if founding:  # Other orders may name these fleets and blocs.
            reader = OrderCellReader(self.names, [*self._standing, *(i.text for i in founding)])
            self.lines = LineReader(self.names, reader)
            read = self._read(posts)
        return read

    def _posts(self, paste: Paste) -> list[Post]:
        _refuse_over_limit(paste.text.count("\n") // _LINES_AN_ORDER)
        is_one_line = "\n" not in paste.text.strip()  # In quotation marks, it is a quotation.
        text = paste.text if is_one_line else unwrapped(paste.text)
        lines = list(flatten(read_lines(text), self._game.currency))
        _refuse_over_limit(sum(opens_with_verb(line.text[:80]) for line in lines))
        mark_listed_names(lines)
        if paste.nation:
            return [Post(self._authors.find(paste.nation), lines)]
        if nation := self._authors.named_in(paste.name):
            secret = [PostLine("Secret", title=True)] if "secret" in paste.name.casefold() else []
            return [Post(nation, secret + lines)]
        posts = split_thread(lines, self._authors)
        if not any(line.text for line in lines):
            raise Unreadable("this is empty, or all of it is quoted.")
        if len(posts) == 1:
            how = (
                "Name the file after it, or add --nation."
                if paste.name
                else "Name it beside the post."
            )
            raise Unreadable(f"no heading says which nation's post this is. {how}")
        return posts

    def _read(self, posts: list[tuple[Paste, Post]]) -> list[ReadPost]:
        found = []
        for paste, post in posts:
            post.trusted = paste.trusted
            reader = PostReader(post, self.lines.of(post.nation), self._authors, self._game.turn)
            items = reader.items
            known = post.nation in self._game.nations
            if not known:  # The opening of a thread, or an onlooker's remarks.
                items = [
                    i for i in items if i.is_order or (i.question and (post.nation or i.entry))
                ]
            for item in items if self.names.is_the_gm(post.nation) and not post.trusted else ():
                item.hold("it would be an order of the GM's, and it came in a post")
            for item in items if paste.secret else ():
                item.secret |= not (item.entry and item.entry.objection_to_secrecy())
            _question_prices(PriceCheck(self._game), post.nation, items)
            if items or known:
                found.append(ReadPost(paste, post.nation, items, reader.remarks, reader.intent))
        return found


def _refuse_over_limit(orders: int) -> None:
    """Before the slow work of reading them."""
    if orders > limits.ORDERS_IN_A_TURN:
        raise Unreadable(f"this is over the limit of {limits.ORDERS_IN_A_TURN:,} orders in a turn.")


def _question_prices(prices: PriceCheck, nation: str, items: list[Item]) -> None:
    for item in items:
        entry = item.entry
        complaint = entry and prices.complaint(entry.member or nation, entry.commands)
        if entry and complaint and not item.held:
            item.entry, item.complaint = None, complaint
            item.choices = tuple(dict.fromkeys((standard_words(entry), *item.choices)))


def _founds(item: Item) -> bool:
    commands = item.entry.commands if item.entry else ()
    return any(command.founds or isinstance(command, FoundBloc) for command in commands)


def unwrapped(text: str) -> str:
    """A spreadsheet puts quotation marks around a cell of several lines when it is copied."""
    inner = text.strip()[1:-1]
    wrapped = text.strip() == f'"{inner}"' and '"' not in inner.replace('""', "")
    return inner.replace('""', '"') if wrapped else text
