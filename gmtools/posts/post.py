"""Reads one post line by line, minding its headings and what a later line takes back."""

import re
from dataclasses import replace
from itertools import zip_longest

from gmtools.names import tidy
from gmtools.posts import outline
from gmtools.posts.afterthoughts import Afterthoughts
from gmtools.posts.headings import Heading, HeadingTopic
from gmtools.posts.items import Item, note
from gmtools.posts.markup_lines import PostLine
from gmtools.posts.orders.order_cell import without_secrecy
from gmtools.posts.player_news import as_news
from gmtools.posts.prose.talk import SentenceKind
from gmtools.posts.prose.words import Role
from gmtools.posts.reposts import Intent
from gmtools.posts.secrecy import Veils
from gmtools.posts.sections import Context, Sections
from gmtools.posts.sentences import LineReader
from gmtools.posts.threads import Authors, Post
from gmtools.problems import quote

_SECTION_LABEL = re.compile(r"(?i)(turn \d{1,6}|secret orders)(?: orders)? ?(?::|[-–—]) (.+)")
"""It heads the lines below it too, though a first order stands beside it."""
_ORDERS_BEGIN = re.compile(r"(turn \d+ |my |our )?(orders|spending) ?($|[:(])", re.IGNORECASE)
_SIGNATURE = re.compile(r"--|_{3,}")
_ALL_LEFT_OUT = "all of this post is quoted, struck out or a picture"
_PROSE = 7
_LONGEST_NOTE, _LONGEST_LEFT_OUT, _MOST_LEFT_OUT = 10_000, 200, 50


class PostReader:
    """`items` are the post's rows, and `remarks` what the GM should hear of it."""

    def __init__(
        self,
        post: Post,
        reader: LineReader,
        authors: Authors,
        turn: int,
    ) -> None:
        self.items: list[Item] = []
        self.remarks: list[str] = []
        self._post, self._reader, self._authors, self._turn = post, reader, authors, turn
        self._sections, self._thoughts = Sections(), Afterthoughts(reader)
        self._doubt, self._other_nation, self._signed, self._first_turn = post.doubt, "", False, 0
        self.intent = Intent()
        self._veils, self._has_orders = Veils(reader), False
        self._source: list[str] = []
        self._folded: list[Item] = []
        self._quoted: list[str] = []
        self._lead_in: PostLine | None = None
        """A heading such as "Declare war on:", which is an order cut short if none follows it."""
        self._preamble = any(_ORDERS_BEGIN.match(line.text) for line in post.lines)
        lines = list(outline.rejoined(outline.without_attributions(post.lines), reader))
        for line, after in zip_longest(lines, lines[1:]):
            self._preamble &= not _ORDERS_BEGIN.match(line.text)
            self._read(line, after)
        self._close_lead_in()
        if not self.items and any(line.left_out for line in post.lines):
            self.items.append(note(_ALL_LEFT_OUT))
        if self.items and (rest := "".join(self._source).strip()):
            self.items[-1].posted = f"{self.items[-1].posted}\n{rest}".strip()
        if self._quoted and self._has_orders:
            first = quote(self._quoted[0])
            self.remarks.append(f"has {first} in a quote, which is left out of its orders.")
        for item in (item for item in self.items if item.is_note and item.group):
            left = f"has {quote(item.text)} under {quote(item.group.rstrip(':'))}"
            self.remarks.append(f"{left}, which is kept as a note.")
        self._unfold()
        self._doubt_a_double_paste()
        for item in self.items:
            self._unmark(item)

    def _read(self, line: PostLine, after: PostLine | None) -> None:
        self._source.append(line.source)
        self._sections.arrive(line)
        self._mind_markup(line)
        self._mind_left_out(line)
        if (not line.text and not line.title) or outline.is_furniture(line):
            return
        self._mind_intent(line)
        if not line.text and not line.title:
            return
        if line.aside:
            self._keep([note(line.text, secret=self._context(line).secret)], line)
        elif heading := self._name_heading(line):
            self._open(heading, line)
            if not self._other_nation:  # The poster's own name is none of the post's words.
                self._lead_in = None
        elif heading := outline.heading_of(line, after, self._reader):
            self._open(self._veils.mind_heading(heading, line), line)
        else:
            self._read_sentences(line, is_last=not (after and after.text))

    def _mind_intent(self, line: PostLine) -> None:
        """Words such as "this replaces my earlier post" leave the line, as a note."""
        self.intent.hear(line.text, self._has_orders)
        if not (self._doubt or line.doubt or self._sections.are_in_doubt()):
            said, line.text = self.intent.take_replacement(line.text, self._has_orders)
            self._keep([note(said)] if said else [], line)

    def _read_sentences(self, line: PostLine, is_last: bool) -> None:
        text = self._without_own_name(line)
        if label := _SECTION_LABEL.fullmatch(text):
            self._open(self._reader.heading(label[1]), line)
            text = label[2]
        ended = (HeadingTopic.STORY, *[HeadingTopic.STOCK] * line.gap)
        if (
            (line.gap or line.bullet)
            and self._sections.may_end(*ended)
            and self._reader.reads(text)
        ):
            self._sections.end()
        elif text.count(" ") >= _PROSE and not line.bullet and text.endswith((".", "!", '"', "”")):
            self._sections.hear_prose()
        context = self._context(line)
        items = self._reader.items(text, context)
        to_the_gm = any(label.topic is HeadingTopic.ORDERS for label in self._reader.labels)
        if to_the_gm or (text.endswith(",") and self._reader.scan(text).all_roles & Role.FAREWELL):
            self._sections.end_letter()
        self._folded += items if context.folded else []
        self._close_lead_in(items[0])
        self._veils.mind_words(items, self.items, is_last)
        self._veils.mind_sequel(items, self.items, line)
        self._keep(items, line)

    def _mind_markup(self, line: PostLine) -> None:
        self._veils.mind_tags(line, self.items)
        self._thoughts.struck |= line.struck
        self._signed |= line.rule and bool(_SIGNATURE.fullmatch(line.source.strip()))
        if line.unclosed:
            self._doubt = f"it comes after {line.unclosed} that is never closed"
        if line.unopened:
            line.doubt = f"it comes before the end of {line.unopened} that was never opened"
            self._thoughts.hold_all(line.doubt)

    def _mind_left_out(self, line: PostLine) -> None:
        """An order in a comment may be a hidden one, and one in a quote may be no quote."""
        for part in line.left_out:
            for text in (tidy(text) for text in part.words.splitlines()[:_MOST_LEFT_OUT]):
                is_an_order = len(text) <= _LONGEST_LEFT_OUT and text and self._reader.reads(text)
                if not (is_an_order and (entry := self._reader.order(text))):
                    continue
                if part.struck:
                    self.intent.struck.append(entry)
                elif part.unseen:
                    context = Context(secret=True, veil="it stands in a comment")
                    self._keep(self._reader.items(text, context), line)
                else:
                    self._quoted.append(text)

    def _context(self, line: PostLine) -> Context:
        context = self._sections.context(line)
        if self._veils.reason:
            context = context.under(Heading(secret=True, veil=self._veils.reason))
        story = self._signed or (line.italic and not self._reader.reads(line.text))
        is_one_word = not line.bullet and " " not in line.text
        if is_one_word and (line.style or (line.gap and self._reader.heading(line.text).plain)):
            context = context._replace(doubt="it may be only a heading")
        return context._replace(
            preamble=self._preamble,
            topic=HeadingTopic.STORY if story else context.topic,
            doubt=self._doubt or self._other_nation or line.doubt or context.doubt,
        )

    def _without_own_name(self, line: PostLine) -> str:
        """From "Brazil: build 2 armies", all but the name."""
        spoken = self._authors.speaker(line)
        is_ours = spoken and spoken[0] == self._post.nation and not self._reader.reads(line.text)
        return spoken[1] if spoken and is_ours else line.text

    def _name_heading(self, line: PostLine) -> Heading | None:
        nation = self._authors.heading(line)
        if not nation or self._reader.reads(line.text):
            return None
        found, mine = self._reader.heading(line.text), nation == self._post.nation
        self._other_nation = "" if mine else f"it stands under the name of {nation}"
        return Heading(HeadingTopic.ORDERS, secret=found.secret, turn=found.turn)

    def _open(self, heading: Heading, line: PostLine) -> None:
        self._close_lead_in()
        if heading.turn is not None and not heading.doubt:
            heading = self._mind_turn(heading, heading.turn)
        self._signed &= heading.topic is HeadingTopic.STORY
        self._sections.open(heading, line)
        if line.title:
            self._keep_title(line)
        elif not heading.plain or (
            self._reader.scan(line.text).cues and not line.text.endswith(":")
        ):
            self._lead_in = line
        self._thoughts.forget_the_last_line()

    def _close_lead_in(self, first: Item | None = None) -> None:
        """A heading may be an order itself, unless the `first` item under it completes it."""
        line, self._lead_in = self._lead_in, None
        if line and not (first and self._completes(first, line.text)):
            self._keep_heading(line)

    def _completes(self, item: Item, heading: str) -> bool:
        """Whether an item leaves none of the names in its heading without a use."""
        sentence, readings = self._reader.scan(heading), " ".join((item.reading, *item.choices))
        named = (
            t
            for t in sentence.things
            if t.names("land", "nation") and not t.is_of(self._post.nation)
        )
        return not (item.is_note or (sentence.cues and any(t.name not in readings for t in named)))

    def _keep_title(self, line: PostLine) -> None:
        if line.text and self._reader.reads(line.text):
            context = Context(secret=True, veil="it is the title of a spoiler")
            self._keep(self._reader.items(line.text, context), line)

    def _keep_heading(self, line: PostLine) -> None:
        secret = self._sections.are_secret() or bool(self._veils.reason)
        items = self._reader.items(line.text, Context(secret=secret))
        heading = self._reader.heading(line.text)
        for item in items:
            item.hold("it may be only a heading" if item.is_order and item.entry else "")
        is_an_order = self._reader.names_something(line.text) or bool(self._reader.reads(line.text))
        is_an_order |= len(self._reader.scan(line.text).cues) > 1 and not line.style
        is_an_order |= bool(as_news(line.text, self._post.nation))
        is_an_order &= not heading.addressee
        is_an_order &= (
            not (heading.plain and heading.topic is HeadingTopic.FORCES) and heading.turn is None
        )
        self._thoughts.forget_the_last_line()
        if is_an_order or not heading.plain:
            self._keep(items if is_an_order else [note(line.text, secret=secret)], line, False)

    def _mind_turn(self, heading: Heading, turn: int) -> Heading:
        first = self._first_turn = self._first_turn or turn
        if turn == self._turn != first:
            self._thoughts.hold_all(f"it is headed turn {first}")
            self._first_turn = turn
        elif turn != self._turn:
            return replace(heading, doubt=f"it is headed turn {turn}")
        return heading

    def _keep(self, items: list[Item], line: PostLine, weigh: bool = True) -> None:
        for item in items:
            if item.entry and item.entry.commands[0].from_the_gm and not self._post.trusted:
                item.hold("this order is the GM's alone, and it came in a post")
            item = self._thoughts.weigh(item, line) if weigh else item
            self._has_orders |= item.is_order
            source, self._source = "".join(self._source).strip(), []
            last = self.items[-1] if self.items else None
            if last and _run_together(last, item) and not (line.gap and source):
                last.text += ("\n" if source else " ") + item.text
                last.posted = f"{last.posted}\n{source}".strip()
            else:
                item.posted = source
                self.items.append(item)

    def _unmark(self, item: Item) -> None:
        """Where secrecy is in question (TN-10), the Secret cell alone is left to say so."""
        if item.entry and item.entry.secret and item.entry.objection_to_secrecy():
            plain = tidy(without_secrecy(item.text)[0])
            if (entry := self._reader.order(plain)) == item.entry._replace(secret=False):
                item.text, item.entry, item.secret = plain, entry, True

    def _doubt_a_double_paste(self) -> None:
        orders = [item for item in self.items if item.is_order]
        texts, half = [item.text for item in orders], len(orders) // 2
        if len(set(texts)) > 1 and texts[:half] == texts[half:]:
            for item in orders[half:]:
                item.hold("the post may have been pasted twice")

    def _unfold(self) -> None:
        """A spoiler with no title hides secrets. Around all the orders, it may only fold them."""
        folded = sum(item.is_order for item in self._folded)
        holds_all = folded == sum(item.is_order for item in self.items)
        for item in self._folded:
            if holds_all:
                item.veil("all the orders of its post are in a spoiler with no title")
            item.secret = True
        if folded and not holds_all:
            self.remarks.append("has orders in a spoiler with no title. They are taken as secret.")


def _run_together(last: Item, item: Item) -> bool:
    """A paragraph of roleplay takes one row."""
    talk = last.verdict is item.verdict is SentenceKind.TALK and last.is_note and item.is_note
    talk &= not (last.asks_the_gm or item.asks_the_gm or last.group or item.group)
    return talk and last.secret == item.secret and len(last.text) + len(item.text) < _LONGEST_NOTE
