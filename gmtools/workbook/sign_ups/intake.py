"""Enters sign-up posts: each makes a row, changes one, is put to the GM, or is only talk."""

from collections import Counter
from dataclasses import dataclass, field, replace

from gmtools import english, limits
from gmtools.core.game import Standing
from gmtools.mechanics.nations.names import is_reserved
from gmtools.names import fold
from gmtools.posts.sign_ups.pastes import SignUpPost
from gmtools.posts.sign_ups.sign_up import SignUp
from gmtools.problems import InputError, Problem, Unreadable, quote
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.rows import is_a_remark
from gmtools.workbook.sheets.logs import SignUpLog
from gmtools.workbook.sign_ups.changes import RowFiller
from gmtools.workbook.sign_ups.rows import (
    CLAIMS,
    COLOUR,
    HISTORY,
    NAME,
    PLAYER,
    LogRecord,
    NationRow,
    NationRows,
    digest,
)

_LONGEST_NAME = 60
_TYPE_IT = "If it is one, type it in on Nations."
_KEEP_ONE = "Change or clear one of the two, unless you allow it."


class _Question(Exception):
    """A post changes nothing, and the GM is told why. A later sign-up answers one that `lapses`."""

    def __init__(self, message: str, where: str = "", lapses: bool = False) -> None:
        super().__init__(message)
        self.where, self.lapses = where, lapses


@dataclass
class _Unfinished:
    """What a player has said so far without making a row, and the questions about it."""

    sign_up: SignUp = field(default_factory=SignUp)
    questions: list[Problem] = field(default_factory=list)


class SignUpIntake:
    """The edits are left with `rows`."""

    def __init__(self, book: GameBook, has_free_land: bool) -> None:
        self._book, self.rows, self._has_free_land = book, NationRows(book), has_free_land
        self._filler = RowFiller(book, self.rows)
        self.questions: list[Problem] = []
        self.told = self._filler.told
        self.known = self.talk = 0
        """How many posts were read before, and how many are no sign-ups."""
        self._times: Counter[str] = Counter()
        self._unfinished: dict[str, _Unfinished] = {}
        self._read_anew: set[str] = set()
        self._last_posts: dict[NationRow, int] = {}

    def row_of(self, player: str) -> NationRow | None:
        return self.rows.played_by(player)

    def was_read(self, post: SignUpPost) -> bool:
        return _mark(post, 0) in self.rows.records

    def enter(self, post: SignUpPost) -> bool:
        """False if the post is only talk."""
        player, first = fold(post.player), _mark(post, 0)
        mark = _mark(post, self._times[first])
        self._times[first] += 1
        record = self.rows.records.get(mark)
        if record and not (record.wrote and player in self._read_anew):
            self.known += 1
            if record.question and not self.row_of(post.player):
                self._wait(post, Problem(post.where, record.question))
            return True
        try:
            row = self._row_for(post, asked := self._with_earlier(post))
        except _Question as question:
            self._ask(post, mark, question)
            return True
        if row is None:
            self.talk += 1
            return False
        self._fill(row, post, asked, mark)
        # A post that was edited since the last reading must not undo the later ones.
        self._read_anew |= {player} - {""}
        return True

    def _with_earlier(self, post: SignUpPost) -> SignUp:
        """A player may give the land in one message, and the name in the next."""
        asked, earlier = replace(post.sign_up), self._unfinished.get(fold(post.player))
        if earlier and post.player and (asked.name or asked.choices):
            for each in ("name", "colour", "joins", *(() if asked.land else ("claims", "capital"))):
                setattr(asked, each, getattr(asked, each) or getattr(earlier.sign_up, each))
        return asked

    def _wait(self, post: SignUpPost, question: Problem, asked: SignUp | None = None) -> None:
        self.questions.append(question)
        waiting = self._unfinished.setdefault(fold(post.player), _Unfinished())
        waiting.questions.append(question)
        waiting.sign_up = asked or waiting.sign_up

    def _ask(self, post: SignUpPost, mark: str, question: _Question) -> None:
        message = f"the post of {post.player} {question}" if post.player else f"a post {question}"
        cells = {SignUpLog.player: post.player, SignUpLog.post: post.source}
        record = LogRecord(mark, self.rows.turn, question=message)
        number = self.rows.log(record, {**cells, SignUpLog.result: f"It {question}"})
        problem = Problem(question.where or self.rows.where_logged(number), message)
        if question.lapses:
            self._wait(post, problem, None if post.sign_up.doubt else self._with_earlier(post))
        else:
            self.questions.append(problem)

    def _fill(self, row: NationRow, post: SignUpPost, asked: SignUp, mark: str) -> None:
        before, told = dict(row.changed), len(self.told)
        self._filler.unused = []
        row.mark, row.turn = row.mark or mark, self.rows.turn
        player = "" if row.is_played_by(post.player) else post.player
        for each in (replace(asked, player=player), *post.edits):
            self._filler.fill(row, each, post.player or row[NAME] or asked.name)
        self.rows.index(row)
        self._last_posts[row] = post.number
        changed = [label for label, text in row.changed.items() if before.get(label) != text]
        result = [f"{label}: {row[label]}." for label in changed if label not in (PLAYER, HISTORY)]
        result += ["Its history is on News."] * (HISTORY in changed)
        if self._filler.unused:
            result.append(f"Nations has no column for {english.join(self._filler.unused)}.")
        result += (problem.message for problem in self.told[told:])
        self._log(row, mark, post, " ".join(result) or "It changes nothing.")
        if post.player and (earlier := self._unfinished.pop(fold(post.player), None)):
            self.questions = [q for q in self.questions if q not in earlier.questions]

    def _log(self, row: NationRow, mark: str, post: SignUpPost, result: str) -> None:
        record = LogRecord(mark, self.rows.turn, row.mark, {NAME: row[NAME], **row.wrote})
        if row.standing is not Standing.NEW and not row[PLAYER]:
            record.wrote = {}
        cells = {SignUpLog.player: post.player, SignUpLog.nation: row[NAME]}
        self.rows.log(record, {**cells, SignUpLog.result: result, SignUpLog.post: post.source})

    def _row_for(self, post: SignUpPost, asked: SignUp) -> NationRow | None:
        """The row that a post is about, which is added if it is new. None for talk."""
        own, country = self.row_of(post.player), self.country_in(asked)
        is_whole = asked.is_whole and self._has_free_land
        if own and asked.leaves:
            message = "says that they may be leaving. If so, clear their sign-up or set its Status."
            raise _Question(message, self.rows.where(own, PLAYER))
        if asked.leaves or (post.is_the_gms and not (is_whole or country)):
            return None
        if (asked.doubt or post.is_the_gms) and (is_whole or country or asked.is_form):
            reason = asked.doubt or "it is the GM's and names no player"
            raise _Question(f"made no row, since {reason}. {_TYPE_IT}", lapses=bool(asked.doubt))
        if country and country is not own:
            return self._take_over(post, asked, country, own)
        if own and not self.rows.is_open(own) and (country or not is_whole):
            if not (asked.is_form or asked.joins or (asked.changes and asked.colour)):
                return None
            message = f"changes nothing, since {own[NAME]} is in play. Its cells are yours to edit."
            raise _Question(message, self.rows.where(own, NAME))
        if is_whole:
            return self._row_for_a_nation(post, asked, own)
        if own:
            return self._own_row(post, asked, own)
        if asked.may_be_one:
            raise _Question(self._lack(asked), lapses=True)
        return None

    def country_in(self, asked: SignUp) -> NationRow | None:
        """The nation already in the game that a post asks to play."""
        named = self.rows.named(asked.name) if asked.name else None
        if not named and len(asked.countries) == 1 and not asked.is_loose:
            is_asked = asked.asks or asked.joins or asked.is_form or asked.is_bare
            is_asked &= not self._has_free_land or not (asked.name or asked.land)
            named = self.rows.named(asked.countries[0]) if is_asked else None
        if not named or named.standing is not Standing.ACTIVE:
            return None
        is_a_rival = self._has_free_land and named[PLAYER] and asked.land
        lands = self._book.game.territories
        is_its_land = any(lands[n].owner == named[NAME] for n in asked.land if n in lands)
        return None if is_a_rival and not is_its_land else named

    def _take_over(
        self, post: SignUpPost, asked: SignUp, country: NationRow, own: NationRow | None
    ) -> NationRow | None:
        name, where = country[NAME], self.rows.where(country, PLAYER)
        spare = f" Their second choice is {english.join(asked.spare)}." if asked.spare else ""
        if own and not (asked.changes or asked.joins or asked.is_form or asked.asks):
            return None
        if country[PLAYER]:
            raise _Question(f"asks for {name}, which {country[PLAYER]} plays.{spare}", where, True)
        if not post.player:
            raise _Question(
                f"asks for {name}, but not who is to play it. Type the name here.", where
            )
        if own:
            is_meant = asked.changes or asked.joins or asked.is_form
            can_move = is_meant and self.rows.is_open(own) and own.standing is not Standing.NEW
            if not (can_move and own.wrote.get(PLAYER) and own.offer(PLAYER, "")):
                message = f"may ask for {name}, but they play {own[NAME]}. If so, move their name."
                raise _Question(message, where)
            for label in set(own.wrote) - {NAME}:
                own.offer(label, "")
            self._log(own, f"left {own.mark}", post, f"{post.player} gives it up for {name}.")
            own.mark, own.wrote = "", {}
        country.wrote.pop(PLAYER, None)  # The GM may have cleared an earlier player's name.
        if asked.name and self.rows.named(asked.name) is not country:
            asked.remarks = [*asked.remarks, f"{quote(asked.name)} was taken for {name}."]
        return country

    def _row_for_a_nation(
        self, post: SignUpPost, asked: SignUp, own: NationRow | None
    ) -> NationRow:
        if len(asked.name) > _LONGEST_NAME or is_reserved(asked.name) or is_a_remark(asked.name):
            raise _Question(f"made no row, since no nation can be called {quote(asked.name)}.")
        namesake = self.rows.named(asked.name)
        is_a_change = asked.changes and namesake in (own, None)
        is_listed = own and self._last_posts.get(own) == post.number
        if (row := own or namesake) and not (asked.is_sure or is_a_change or is_listed):
            message = f"may be a sign-up or only talk, and changed nothing: {quote(post.words)}"
            raise _Question(message, self.rows.where(row, NAME))
        if namesake and namesake.standing is Standing.NEW:
            is_a_copy = set(asked.land) <= set(namesake.listed(CLAIMS))
            if namesake.is_played_by(post.player) or (not namesake[PLAYER] and not own):
                return namesake
            if is_a_copy and not post.player:
                return namesake
            if is_a_copy:
                message = f"has the name and the land of {namesake[PLAYER]}'s, and made no row."
                raise _Question(message, self.rows.where(namesake, NAME), lapses=True)
        if own and own.standing is Standing.NEW and not is_listed:
            is_alike = asked.changes or not set(asked.land).isdisjoint(own.listed(CLAIMS))
            if is_alike or (post.player_is_sure and (asked.land or asked.joins)):
                return own
        if len(self.rows.rows) >= limits.NATIONS:
            raise InputError(f"That would be over the limit of {limits.NATIONS:,} nations.")
        row = self.rows.add()
        for label, other, what in ((PLAYER, own, "player"), (NAME, namesake, "name")):
            if other and (other is own or fold(other[NAME]) != fold(asked.name)):
                message = (
                    f"{asked.name} has the same {what} as {other[NAME]} in row {other.number}."
                )
                self.questions.append(
                    Problem(self.rows.where(row, label), f"{message} {_KEEP_ONE}")
                )
        return row

    def _own_row(self, post: SignUpPost, asked: SignUp, own: NationRow) -> NationRow | None:
        """A few words change a row only if they say that they do, or fill a blank."""
        is_new = own.standing is Standing.NEW
        wishes = asked.choices + asked.dropped if is_new else [asked.colour] * bool(asked.colour)
        is_named = bool(asked.name) and is_new and (asked.is_form or asked.changes)
        if asked.is_form or post.edits or (asked.has_history and not asked.changes):
            return own
        held = {fold(text) for label in own.wrote for text in own.listed(label)}
        moves = is_new and asked.capital not in ("", *own.listed(CLAIMS)[:1])
        if not (is_named or moves or asked.dropped or any(fold(w) not in held for w in wishes)):
            if not (asked.changes and (asked.mentioned or asked.spare)):
                return None
        elif not (asked.is_loose or asked.doubt) and all(fold(n) in held for n in asked.dropped):
            replaces = (asked.colour and own[COLOUR]) or (asked.land and own[CLAIMS])
            fills = not replaces and (asked.asks or asked.is_bare or asked.upgrades)
            if asked.changes or asked.dropped or fills:
                asked.history, asked.name = [], asked.name * is_named
                return own
        if asked.changes or asked.asks or asked.is_bare or asked.dropped:
            message = f"may ask for a change, and none was made: {quote(post.words)}"
            raise _Question(message, self.rows.where(own, NAME))
        return None

    def _lack(self, asked: SignUp) -> str:
        things = [asked.name] * bool(asked.name) + (asked.choices or asked.mentioned)
        read = english.join(english.shortened(things, 6))
        if self._has_free_land:
            lack = "no land" if asked.name else "no name for the nation"
        elif len(asked.countries) > 1:
            lack = "more than one country"
        elif asked.name:
            return f"may be a sign-up, but there is {self._no_country(asked.name)}"
        else:
            lack = "no country that it plainly asks for"
        named = f" It names {read}." if read else ""
        return f"may be a sign-up, but has {lack}.{named} {_TYPE_IT}"

    def _no_country(self, name: str) -> str:
        try:
            return f"no place for a player in {self._book.names.nations.find(name)}."
        except Unreadable as error:
            return str(error)


def _mark(post: SignUpPost, times: int) -> str:
    """Of its own words, since a copied page's dates and counts differ from day to day."""
    return digest(f"{fold(post.player)} {post.words} {times}")
