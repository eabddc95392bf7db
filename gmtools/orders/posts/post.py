"""Reads one nation's post, line by line, minding what each line does to those around it."""

import re
from dataclasses import replace

from gmtools.model.commands import Purchase
from gmtools.orders import hedges
from gmtools.orders.markup.lines import Line
from gmtools.orders.posts.headings import Heading, Topic, read_heading
from gmtools.orders.posts.items import Item, note
from gmtools.orders.posts.prose import Verdict, opens_with_verb
from gmtools.orders.posts.sections import Context, Sections
from gmtools.orders.posts.sentences import LineReader, is_bare_build
from gmtools.orders.posts.threads import Authors, Post
from gmtools.orders.posts.wrapping import rejoined

_ADDS = re.compile(r"\b(also|forgot|add|added|adding|too|as well|one more|plus)\b", re.IGNORECASE)
_CONDITION = re.compile(r"\W*(if|unless|in case|should|when|once|otherwise|else)\b[^.!?]*", re.I)
_FURNITURE = re.compile(
    r"(?:(?:like|reply|quote|report|share|save|edit|award|bookmark|top|#\d+)\W*){2,}"
    r"|(?:last edited|sent from my|joined|messages|posts|reaction score|likes|location)\b:?.{0,60}"
    r"(?<![.!])",
    re.IGNORECASE,
)
_ATTRIBUTION = re.compile(
    r"(.{1,60} (said|wrote)|quote|originally posted by .{1,40}):.{0,40}", re.I
)


class PostReader:
    """`items` are the post's rows, and `remarks` what the GM should hear of it."""

    def __init__(self, post: Post, reader: LineReader, authors: Authors, turn: int) -> None:
        self.items: list[Item] = []
        self.remarks: list[str] = []
        self._post, self._reader, self._authors, self._turn = post, reader, authors, turn
        self._sections, self._folded = Sections(), list[Item]()
        self._doubt, self._other_nation, self._source = post.doubt, "", list[str]()
        self._struck, self._signed, self._first_turn = False, False, 0
        self._orders: list[Item] = []
        self._last_line: tuple[Line, list[Item]] = (Line(""), [])
        for line in rejoined(post.lines, reader):
            self._read(line)
        if self.items and (rest := "".join(self._source).strip()):
            self.items[-1].posted = f"{self.items[-1].posted}\n{rest}".strip()
        self._unfold()

    def _read(self, line: Line) -> None:
        self._source.append(line.source)
        self._sections.arrive(line)
        self._mind_markup(line)
        if (not line.text and not line.title) or _FURNITURE.fullmatch(line.text):
            return
        if heading := self._heading(line):
            self._open(heading, line)
            return
        text = self._without_own_name(line)
        if (line.gap or line.bullet) and not self._signed and self._reader.order(text):
            self._sections.end_story()
        context = self._context(line)
        items = self._reader.items(text, context, line.bullet)
        self._folded += items if context.folded else []
        self._keep(items, line)

    def _mind_markup(self, line: Line) -> None:
        self._struck |= line.struck
        self._signed |= line.rule and bool(re.fullmatch(r"--|_{3,}", line.source.strip()))
        if line.unclosed:
            self._doubt = f"it comes after {line.unclosed} that is never closed"
        if line.unopened:
            line.doubt = f"it comes before the end of {line.unopened} that was never opened"
            for item in self._orders:
                item.hold(line.doubt)
            self._orders = []

    def _context(self, line: Line) -> Context:
        context = self._sections.context(line)
        story = self._signed or (line.italic and not self._reader.order(line.text))
        return replace(
            context,
            topic=Topic.STORY if story else context.topic,
            doubt=self._doubt or self._other_nation or line.doubt or context.doubt,
        )

    def _without_own_name(self, line: Line) -> str:
        """From "Brazil declares war on Peru", all but the first word."""
        spoken = self._authors.speaker(line)
        if spoken and spoken[0] == self._post.nation:
            return spoken[1]
        words = line.text.split(maxsplit=6)
        for length in range(1, len(words) if not self._reader.order(line.text) else 0):
            name, rest = " ".join(words[:length]), " ".join(words[length:])
            if self._authors.named_in(name) == self._post.nation and self._reader.order(
                f"we {rest}"
            ):
                return rest if self._reader.order(rest) else f"we {rest}"
        return line.text

    def _heading(self, line: Line) -> Heading | None:
        text = line.text
        if nation := self._authors.heading(line):
            mine = nation == self._post.nation
            self._other_nation = "" if mine else f"it stands under the name of {nation}"
            found = read_heading(text)
            return Heading(Topic.ORDERS, found.secret, turn=found.turn)
        if line.title:
            return replace(read_heading(text), known=True) if text else Heading()
        if len(text) > 200 or self._reader.order(text):
            return None
        if _ATTRIBUTION.fullmatch(text) and not self._reader.order(text.partition(":")[2]):
            return Heading(doubt="it may be quoted from someone else")
        return self._plain_heading(line)

    def _plain_heading(self, line: Line) -> Heading | None:
        text, heading = line.text, read_heading(line.text)
        leads = text.endswith((":", "...", "…")) or bool(line.style)
        counted = re.search(r"\d+ ?x? ?(army|air|fleet|ip (on|for|to))|: .*[a-z]{3}", text, re.I)
        if heading.known and not counted and not isinstance(self._reader.attempt(text), tuple):
            lone = len(text.split()) == 1 and line.bullet and not leads and not heading.secret
            return None if lone or (text.endswith(".") and heading.secret) else heading
        condition = _CONDITION.fullmatch(text) and not opens_with_verb(text.rpartition(",")[2])
        if text.endswith(":") or (condition and (leads or "," in text[-1] or not self._orders)):
            verb = text.rstrip(":") if opens_with_verb(text) and not heading.doubt else ""
            return replace(heading, verb=verb, known=False)
        if line.style and self._reader.sentence(text).verdict(False, False) is Verdict.TALK:
            return replace(
                heading, known=False, doubt="" if heading.topic is Topic.STORY else heading.doubt
            )
        return None

    def _open(self, heading: Heading, line: Line) -> None:
        if heading.turn is not None and not heading.doubt:
            heading = self._mind_turn(heading, heading.turn)
        self._signed &= heading.topic is Topic.STORY
        self._sections.open(heading, line)
        if heading.known:
            return
        if hedges.is_hedged(line.text) or heading.verb:
            context = Context(secret=bool(heading.secret))
            self._keep(
                [i for i in self._reader.items(line.text, context) if not heading.verb], line
            )
        else:
            self._keep([note(line.text, secret=bool(heading.secret))], line)

    def _mind_turn(self, heading: Heading, turn: int) -> Heading:
        """Players miscount turns, so only a second number in one post puts orders in doubt."""
        first = self._first_turn = self._first_turn or turn
        if turn == self._turn and first != turn:
            for item in self._orders:
                item.hold(f"it is headed turn {first}")
        elif turn != first:
            return replace(heading, doubt=f"it is headed turn {turn}")
        elif turn != self._turn:
            self.remarks.append(f"is headed turn {turn}, and was entered for turn {self._turn}.")
        return heading

    def _keep(self, items: list[Item], line: Line) -> None:
        for item in items:
            self._weigh(item, line)
            source, self._source = "".join(self._source).strip(), []
            last = self.items[-1] if self.items else None
            if last and _run_together(last, item) and not (line.gap and source):
                last.text += ("\n" if source else " ") + item.text
                last.posted = f"{last.posted}\n{source}".strip()
                continue
            item.posted = source
            self.items.append(item)
            self._orders += [item] if item.is_order else []
        self._last_line = (line, items)

    def _weigh(self, item: Item, line: Line) -> None:
        """Hold an item, or the orders before it, if the two may not both stand."""
        earlier = self._orders[-50:]
        if item.verdict is Verdict.AMENDMENT and earlier:
            earlier[-1].hold("what follows it in the post may change it or take it back")
        elif item.verdict is Verdict.DENIAL:
            for order in earlier:
                if item.names & self._reader.sentence(order.text).names or not item.names:
                    if _same_verb(order, item) or (item.edited and item.names):
                        order.hold("a later line of the post may take it back")
        elif item.entry and item.is_order:
            if item.entry.commands[0].from_the_gm:
                item.hold("this order is the GM's alone, and a player posted it")
            if item.edited and not self._struck and not _ADDS.search(line.text):
                if any(not order.edited and _rivals(order, item) for order in earlier):
                    item.hold("this edit may replace an order above it, or add to it")
            if self._may_join_attack(item, line):
                item.hold("it may be meant to join the attack above it, and not as a build")

    def _may_join_attack(self, item: Item, line: Line) -> bool:
        above, items = self._last_line
        attack = bool(items) and items[-1] is self.items[-1] and "attack" in items[-1].reading[:6]
        follows = not line.gap and not re.search(r"\n", "".join(self._source).strip())
        level = line.bullet and above.bullet and line.indent <= above.indent
        return attack and follows and not level and is_bare_build(item.text, item.entry)

    def _unfold(self) -> None:
        """A spoiler with no title hides secrets, unless all the orders are folded away in it."""
        folded = [item for item in self._folded if item.is_order]
        if folded and len(folded) < sum(item.is_order for item in self.items):
            for item in self._folded:
                item.secret = True
            self.remarks.append("has orders in a spoiler with no title. They are taken as secret.")
        elif folded:
            self.remarks.append("has all its orders in a spoiler. They are taken as public.")


def _run_together(last: Item, item: Item) -> bool:
    talk = last.verdict is item.verdict is Verdict.TALK and last.is_note and item.is_note
    return talk and last.secret == item.secret and len(last.text) + len(item.text) < 10_000


def _same_verb(order: Item, denial: Item) -> bool:
    stems = {order.reading.split()[0][:4], order.text.split()[0][:4].casefold()}
    stems |= {"inva", "atta"} if "atta" in stems else {"war"} if "decl" in stems else set()
    return any(stem in denial.text.casefold() for stem in stems)


def _rivals(order: Item, edit: Item) -> bool:
    if order.entry is None or edit.entry is None:
        return True
    old, new = order.entry.commands[0], edit.entry.commands[0]
    return type(old) is type(new) or (isinstance(old, Purchase) and isinstance(new, Purchase))
