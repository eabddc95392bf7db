"""From pasted text to its posts, each read as a sign-up and with its player."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count

from gmtools import limits
from gmtools.core.publishing import MADE_BY_GMTOOLS
from gmtools.names import fold, tidy
from gmtools.posts.markup import read_lines
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.posts.pasted_text import Paste, unwrapped
from gmtools.posts.sign_ups.form import is_secret, split_label
from gmtools.posts.sign_ups.labels import Field, field_of
from gmtools.posts.sign_ups.reader import Reading, SignUpReader
from gmtools.posts.sign_ups.sign_up import SignUp
from gmtools.posts.sign_ups.things import Things
from gmtools.posts.sign_ups.thread import Post, Thread
from gmtools.problems import InputError, Problem

_IN_A_FILE_NAME = re.compile(
    r"(?:^|[\W_])(?:sign[\W_]?ups?|posts?|threads?|forms?|pages?|text|input|new|documents?|untitled"
    r"|nations?|players?|late|joiners?|applications?|all|files?|forum|discord|copy|paste|messages?"
    r"|chat|notes?|test|sample|example|turn)(?![^\W\d_])|(?:^|[ (-]+)\d{1,2}\)?$",
    re.IGNORECASE,
)
_LATER_PART = re.compile(r"Post \d+ of \d+")
_LONGEST_PLAYER = 60


@dataclass
class SignUpPost:
    """The forms of one post share its `number`. `nation` is the one that its heading names."""

    number: int
    where: str
    source: str
    words: str
    sign_up: SignUp
    edits: list[SignUp] = field(default_factory=list)
    player: str = ""
    player_is_sure: bool = False
    """False if only a file's name tells."""
    nation: str = ""
    is_the_gms: bool = False
    unused: str = ""
    """Its sentences that ask for nothing."""
    orders: str = ""
    """What it has under a heading such as Orders, as it was posted."""
    may_hide: bool = False
    """Whether a mark of secrecy would be lost if its orders were read apart from the paste."""

    @property
    def other_fields(self) -> str:
        return "\n".join(f"{label}: {value}" for label, value in self.sign_up.others)


class SignUpParser:
    def __init__(self, names: Vocabulary, own_columns: Iterable[str] = ()) -> None:
        self._names, self.things = names, Things(names)
        self._reader, self._thread = (
            SignUpReader(self.things, own_columns),
            Thread(self.things, self.is_known),
        )
        self._players = {fold(n.player) for n in names.game.nations.values() if n.player}
        self._numbers = count(1)

    def is_known(self, name: str) -> bool:
        return fold(name) in self._players or bool(self._names.nations.sole(name))

    def read(self, paste: Paste) -> list[SignUpPost]:
        """The paste's `nation` is whose it is: a player, or a nation that has one."""
        if len(paste.text) > limits.SIGN_UP_TEXT:
            message = f"this is over the limit of {limits.SIGN_UP_TEXT:,} characters of sign-ups."
            raise InputError([Problem(paste.where, message)])
        posts = self._thread.posts(read_lines(unwrapped(paste.text)), bool(paste.nation))
        found = (each for post in _without_the_gms_papers(posts) for each in self._by_nations(post))
        return list(self._read(paste, [p for p in found if any(line.text for line in p.lines)]))

    def _by_nations(self, post: Post) -> Iterator[Post]:
        """A list with a line or two for each nation is so many sign-ups."""
        has_a_form = any(field_of(split_label(line)[0]) is Field.NAME for line in post.lines)
        part, last, has_land = replace(post, lines=[]), "", False
        for line in post.lines if not has_a_form else ():
            name = self._reader.names_a_nation(line)
            if name and last not in ("", name) and has_land:
                yield part
                part, has_land = replace(post, lines=[], goes_on=True), False
            last = name or last
            has_land = has_land or bool(last and self.things.names_land(line.text))
            part.lines.append(line)
        yield post if has_a_form else part

    def _read(self, paste: Paste, posts: list[Post]) -> Iterator[SignUpPost]:
        is_under_a_mark, number = is_secret(paste.name), 0
        for at, post in enumerate(posts):
            reading = self._reader.read(post.lines)
            number = number if post.goes_on else next(self._numbers)
            words = " ".join(line.text for line in post.lines if line.text)
            found = SignUpPost(
                number, paste.where, post.source, words, reading.sign_up, reading.edits
            )
            found.unused = "\n".join(reading.unused)
            found.may_hide = is_under_a_mark or post.lines[0].depth > 0
            _take_orders(found, post, reading)
            is_a_list = post.goes_on or any(p.goes_on for p in posts[at + 1 : at + 2])
            self._name_the_player(found, paste, post, is_a_list, is_alone=len(posts) == 1)
            is_under_a_mark |= not post.poster and any(is_secret(n.text) for n in post.lines)
            yield found

    def _name_the_player(
        self, found: SignUpPost, paste: Paste, post: Post, is_a_list: bool, is_alone: bool
    ) -> None:
        """A form's own Player field gives way to the GM's word, and to the forum's header."""
        asked, nations = found.sign_up, self._names.nations
        poster = post.poster if post.is_sure and not is_alone else paste.nation or post.poster
        is_sure = bool(paste.nation) or post.is_sure
        if fold(poster) not in self._players and not post.is_sure and nations.sole(poster):
            found.nation = nations.sole(poster)
            poster, is_sure = self._names.game.nations[found.nation].player, False
        elif asked.name and fold(poster).removeprefix("the ") == fold(asked.name):
            poster = ""
        elif (
            poster and not (is_sure or asked.name) and asked.is_form and (is_alone or asked.player)
        ):
            asked.name, poster = poster, ""  # Above a form with no name, a heading is the name.
        if self._names.is_the_gm(poster):
            poster, found.is_the_gms = "", not asked.player
        typed = asked.player[:_LONGEST_PLAYER]
        found.player = (poster if is_sure and not is_a_list else "") or typed or poster
        found.player_is_sure = bool(found.player)
        if typed and fold(typed) != fold(found.player):
            asked.remarks.append(f"the form gives the player as {typed}.")
        if not (found.player or found.is_the_gms or found.nation) and is_alone:
            found.player = self._player_in(paste.name, asked)

    def _player_in(self, file_name: str, asked: SignUp) -> str:
        """From "ana", "ana 2" or "ana signup", but not from "post 2" or the nation's own name."""
        name = tidy(_IN_A_FILE_NAME.sub(" ", file_name)).strip("-_ ")
        is_the_nations = {*fold(name).split()} <= {*fold(asked.name).split()}
        is_a_name = sum(map(str.isalpha, name)) > 1 and not self._names.nations.sole(name)
        return name if is_a_name and not is_the_nations else ""


def _without_the_gms_papers(posts: Iterable[Post]) -> Iterator[Post]:
    """The rules and the blank form head the thread, and may each take several posts.

    A player who copies the whole of the form's post and fills it in is read as usual.
    """
    is_a_paper = False
    for post in posts:
        lines = [line for line in post.lines if line.text]
        goes_on = post.goes_on or (lines and _LATER_PART.fullmatch(lines[0].text))
        is_a_paper = (is_a_paper and bool(goes_on)) or any(MADE_BY_GMTOOLS in x.text for x in lines)
        fields = map(split_label, lines if is_a_paper else ())
        if not is_a_paper or any(v and x in ("Nation", "Country") for x, v in fields):
            yield post


def _take_orders(found: SignUpPost, post: Post, reading: Reading) -> None:
    if reading.orders_at is not None:
        found.orders = "".join(line.source for line in post.lines[reading.orders_at :]).strip()
        found.may_hide |= reading.hides_above_orders or post.lines[reading.orders_at].depth > 0
