"""Reads one line of a post as items, each of which becomes a row on Orders."""

import re
from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from functools import cache

from gmtools.core.money import exact
from gmtools.core.orders import Note
from gmtools.core.remarks import PASS
from gmtools.mechanics.diplomacy.treaty_names import quoted_texts, with_texts_quoted
from gmtools.posts import labels
from gmtools.posts.headings import Heading, HeadingTopic, addressee_of, read_heading
from gmtools.posts.items import VEILED, Item, note, standard_words
from gmtools.posts.orders.order_cell import OrderCell, OrderCellReader, without_secret_marks
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.posts.player_news import as_news
from gmtools.posts.prose import talk
from gmtools.posts.prose.clauses import Clause
from gmtools.posts.prose.frames import Scene
from gmtools.posts.prose.sentence import Sentence
from gmtools.posts.prose.stance import Doubt
from gmtools.posts.prose.talk import SentenceKind
from gmtools.posts.prose.words import Role
from gmtools.posts.sections import Context
from gmtools.problems import Unreadable

_NOTE = re.compile(r"note ?:\s*(.+)", re.IGNORECASE)
_THE_GMS = re.compile(r"(gm|event) ?:", re.IGNORECASE)
_OPENS_A_FORM = ("order", "demand", "same", "repeat")
_CURT = 6
_ALONE = Scene(minds_secrets=True)


class LineReader:
    """`of` gives one that reads a nation's post, and remembers what that has named and built."""

    def __init__(self, names: Vocabulary, reader: OrderCellReader) -> None:
        self._reader, self._names, self._judge = reader, names, reader.orders.judge
        self.attempt, self.scan, self._scene = cache(self._attempt), self._judge.scan, _ALONE
        self._heading = cache(lambda text, nation: read_heading(self.scan(text), nation))
        self.labels: list[Heading] = []
        """Those of the last line."""

    def of(self, nation: str) -> "LineReader":
        reader = copy(self)
        reader._scene = _ALONE._replace(nation=nation)
        return reader

    def _attempt(self, text: str) -> OrderCell | str:
        """The entry, or else the complaint."""
        try:
            return self._reader.read(text)
        except Unreadable as error:
            return str(error)

    def order(self, text: str) -> OrderCell | None:
        """What a text is in an Order cell, unless it is a note or cannot be read."""
        entry = self.attempt(text)
        return None if isinstance(entry, str) or entry[::2] == ((Note(),), "") else entry

    def reads(self, text: str) -> int:
        """How many orders a text surely is, on its own. None, if any part of it is in doubt."""
        if commands := self._reader.orders.exactly(without_secret_marks(text)):
            return len(commands)
        clauses = self._judge.clauses(text, Scene(self._scene.nation, minds_secrets=True))
        is_clear = all(clause.orders or not clause.span.things for clause in clauses)
        return is_clear * sum(len(self._judge.standard(clause.orders)) for clause in clauses)

    def heading(self, text: str) -> Heading:
        return self._heading(text, self._scene.nation)

    def names_something(self, text: str) -> bool:
        return any(thing.kind != "number" for thing in self.scan(text).things)

    def items(self, text: str, context: Context) -> list[Item]:
        if marked := _NOTE.fullmatch(text):
            context = context._replace(topic=HeadingTopic.STORY, doubt="it is marked as a note")
            items = self.items(marked[1], context)
            is_an_order = any(item.is_order or self.reads(item.text) for item in items)
            return items if is_an_order else [note(marked[1], secret=context.secret)]
        self.labels = []
        if (_THE_GMS.match(text) or with_texts_quoted(text) != text) and self.order(text):
            return list(self._sentence_items(text, context))
        items, quotes = list[Item](), 0
        for part in labels.sentences(text):
            part, context = self._unlabelled(part, context)
            is_quoted = quotes % 2 or part[0] in '"“«'
            quotes += len(re.findall('["“”«»]', part))
            quoted = context._replace(
                topic=HeadingTopic.STORY, doubt="it stands in quotation marks"
            )
            items += self._sentence_items(part, quoted if is_quoted else context)
            is_talk = (
                not (items[-1].is_order and items[-1].entry) and len(self.scan(part).words) > _CURT
            )
            context = context._replace(
                amid_talk=is_talk or (context.amid_talk and not items[-1].is_order)
            )
        is_a_demand = any(item.doubt is Doubt.DEMAND for item in items)
        for item in (item for item in items if is_a_demand and item.is_order and item.entry):
            if talk.opens_with_a_verb(self.scan(item.words or item.text)[:]):
                item.hold(Doubt.DEMAND)
        return items

    def _unlabelled(self, text: str, context: Context) -> tuple[str, Context]:
        """A label such as "Military:", "SECRET:" or "@Cuba" holds for the rest of its line."""
        if text.startswith(("@", "u/")):
            context = context._replace(addressee=addressee_of(self.scan(text), self._scene.nation))
        if not ((_THE_GMS.match(text) or quoted_texts(text)) and self.order(text)):
            text, headings = labels.unlabelled(text, self._judge, self._scene.nation)
            self.labels += headings
            for heading in headings:
                context = context.under(heading)
        return text, context

    def _sentence_items(self, text: str, context: Context) -> Iterator[Item]:
        sentence, meaning, lent = (
            self.scan(text),
            self._names.remembered(text),
            self.scan(context.heading),
        )
        scene = self._scene._replace(
            addressee=context.addressee,
            lent=lent[:] if lent.cues or lent.things else None,
            story=context.topic is HeadingTopic.STORY,
            amid_talk=context.amid_talk,
        )
        if meaning == "note" or (not meaning and talk.is_a_question(sentence)):
            items = [
                replace(note(text), asks_the_gm=not (meaning or scene.story or scene.addressee))
            ]
        else:
            items = self._read(meaning or text, scene)
        is_a_treaty = bool(items[0].entry and quoted_texts(items[0].reading))
        for item in items:
            item.words = text if item.text != text else ""
            item.pleads = sentence.hints_at_secrecy and not is_a_treaty
            item.edited = context.topic is HeadingTopic.EDIT or talk.changes(sentence)
        if items[0].pleads:
            _mark_secrets(items, sentence)
        readings = (item.reading for item in items if item.entry and item.is_order)
        self._scene = self._scene.after(sentence[:], readings)
        return (self._placed(item, sentence, context) for item in items)

    def _read(self, text: str, scene: Scene) -> list[Item]:
        if PASS.match(text):
            return [Item(text, OrderCell((Note(),)))]
        clauses = self._judge.clauses(text, scene)
        if entry := self._as_one_cell(text, clauses):
            held = "it stands in a letter or a story" if scene.addressee or scene.story else ""
            return [Item(text, entry, secret=entry.secret, held=held)]
        items = [
            item
            for clause in clauses
            for item in self._clause_items(clause, clause.span.text if clauses[1:] else text)
        ]
        kept = [item for item in items if item.verdict is not SentenceKind.TALK]
        return kept or [replace(items[0], text=text, choices=sum((i.choices for i in items), ()))]

    def _as_one_cell(self, text: str, clauses: list[Clause]) -> OrderCell | None:
        """For what only a whole cell can be: an order with a condition, or one of the GM's."""
        said = self.scan(text)
        is_whole = _THE_GMS.match(text) or quoted_texts(with_texts_quoted(text))
        is_odd = said.all_roles & (Role.CONDITION | Role.AMENDS) or said.word(0) in _OPENS_A_FORM
        is_odd = is_odd or any(not c.orders and c.kind is not SentenceKind.TALK for c in clauses)
        entry = self.order(text) if is_whole or is_odd else None
        if not entry or is_whole or entry.member:
            return entry
        return None if any(clause.orders for clause in self._judge.clauses(text, _ALONE)) else entry

    def _clause_items(self, clause: Clause, text: str) -> Iterator[Item]:
        for words in (row for order in clause.orders for row in self._rows(order)):
            is_own = not clause.orders[1:] and self._is_worded_so(text, words)
            entry = self.order(words := text if is_own else words)
            yield Item(words, entry, is_bare=clause.is_bare, secret=bool(entry and entry.secret))
        if not clause.orders and (
            news := as_news(text, self._scene.nation, clause.span.has("fleet"))
        ):
            yield news
        elif clause.kind in (SentenceKind.TALK, SentenceKind.DENIAL):
            yield replace(note(text, clause.kind), choices=clause.choices())
        elif not clause.orders:
            yield self.question(text, clause.kind, clause.doubt, clause.choices())

    def _is_worded_so(self, text: str, order: str) -> bool:
        """Whether the player's own words are exactly that order, and so can stand on its row."""
        exactly = self._reader.orders.exactly
        return exactly(text) == exactly(order) and not self.scan(text).hints_at_secrecy

    def _rows(self, text: str) -> list[str]:
        """A row for each order, unless one price is for several."""
        commands, rows = self._reader.orders.exactly(text), []
        for command in commands if commands[1:] else ():
            price = command.stated_price
            paid = f" ({self._names.game.money(exact(price.amount))})" if price else ""
            rows.append(f"{command}{paid}")
            if (price and price.commands > 1) or self._reader.orders.exactly(rows[-1]) != (
                command,
            ):
                return [text]
        return rows or [text]

    def question(self, text: str, kind: SentenceKind, why: str, choices: tuple[str, ...]) -> Item:
        """Words that an Order cell can read are held, so that no resolve takes them unasked."""
        entry = self.attempt(text)
        if isinstance(entry, str):
            return Item(text, None, kind, complaint=entry, choices=choices, doubt=why)
        choices = (*[standard_words(entry)] * bool(self.order(text)), *choices)
        return Item(text, entry, kind, held=why, choices=tuple(dict.fromkeys(choices)), doubt=why)

    def amended(self, item: Item, order: Item) -> tuple[str, ...]:
        """What "make that 3" may mean after "build 2 armies": that order with the new things."""
        old, words = self.scan(order.reading), order.reading
        for new in self.scan(item.text).things:
            like = (t for t in old.things if (t.is_amount if new.is_amount else t.names(new.kind)))
            if was := next(like, None):
                written = old.original(was.start, was.start + 1 if new.is_amount else was.end)
                words = words.replace(written, new.count or new.name, 1)
        return tuple(self._judge.standard([words])) if words != order.reading else ()

    def _placed(self, item: Item, sentence: Sentence, context: Context) -> Item:
        """An order that reads well may have to wait for the GM, or be no order where it stands."""
        said, item.secret = sentence, item.secret or context.secret
        if item.is_note or item.reading == "note":
            return item
        item.choices = item.choices or ((standard_words(item.entry),) if item.entry else ())
        verbs = (c for c in sentence.cues if c.start < 3 and c.plain & self._judge.frames.verbs)
        is_stock = context.topic is HeadingTopic.STOCK and all(
            said.word(c.end) == ":" for c in verbs
        )
        is_now = said.all_roles & Role.NOW and "this" in said.words
        if is_stock or (context.topic is HeadingTopic.ANOTHER_TURN and not is_now):
            kept = note(item.words or item.text, secret=item.secret)
            return replace(kept, choices=item.choices, group="" if is_stock else context.heading)
        says_whose = (
            context.topic is HeadingTopic.UNKNOWN and item.is_order and said.has(0, Role.WE)
        )
        doubt, veil = (
            "" if says_whose else context.doubt,
            context.veil and VEILED.format(context.veil),
        )
        is_conditional = doubt and self.scan(context.heading).all_roles & Role.CONDITION
        if is_conditional and (entry := self.order(f"{context.heading.rstrip(':')}, {item.text}")):
            item.choices = (standard_words(entry), *item.choices)
        if doubt or veil:
            item.group = doubt or context.veil
            item.held = "; ".join(filter(None, (doubt, veil))) if item.entry else ""
        elif context.may_list_forces and item.is_bare and item.reading.startswith("build"):
            item.hold("it has no verb, and where it stands it may not be a build")
        elif context.secret_may_have_ended and item.entry and item.entry.commands[0].can_be_secret:
            item.hold("the secret part may have ended above it, so check its Secret cell")
        return item


def _mark_secrets(items: list[Item], sentence: Sentence) -> None:
    """A hint of secrecy holds for the orders after it, and at the end for the last.

    The earlier orders of its sentence are kept secret too, and asked about.
    """
    said = sentence
    mark = next((at for at, role in enumerate(said.roles) if role & Role.SECRECY), 0)
    before = sum(t.start < mark and (t.is_amount or not t.link) for t in sentence.things)
    is_apart = said.word(mark - 1) == "(" and "and" not in said.words
    for at, item in enumerate(items):
        can_be_secret = not (item.entry and item.entry.objection_to_secrecy())
        if at >= min(before, len(items) - 1):
            item.secret = True
        elif can_be_secret and not is_apart:
            item.veil("a hint of secrecy beside it may be meant for it too")
