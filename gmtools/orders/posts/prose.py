"""Judges a sentence that is no order as it stands: is it an attempt at one, or only talk?

An order kept as roleplay is lost without a word, while a needless question costs the GM a
moment. So whatever ties a verb of action to a thing in the game is asked about.
"""

from enum import Enum, auto

from gmtools.names import tokens
from gmtools.orders import hedges
from gmtools.orders.posts import cues
from gmtools.orders.posts import lexicon as lex
from gmtools.orders.posts.mentions import MATTER, PLACE, UNIT, Mentions

_CLAUSE_ENDS = {",", ";", ":", "but", "and", "so", "then", "instead", "rather", "only"}
_SHORT = 5


class Verdict(Enum):
    ATTEMPT = auto()
    """Surely meant as an order."""
    DOUBT = auto()
    AMENDMENT = auto()
    """Takes back or qualifies what came before."""
    DENIAL = auto()
    TALK = auto()


def judge(said: Mentions, listed: bool = False, story: bool = False) -> Verdict:
    """`listed` is for an item in a list, and `story` for what is marked as roleplay."""
    words = said.words
    if not any(word.isalnum() for word in words) or cues.is_bookkeeping(said.text):
        return Verdict.TALK
    if cues.STAYS_HOME.fullmatch(said.text) or cues.QUERY.fullmatch(said.text):
        return Verdict.TALK
    if not story and len(words) <= 5 * _SHORT and cues.AMENDMENT.search(said.text):
        return Verdict.AMENDMENT
    if denied := _denied(words):
        rest = [at for at in range(len(words)) if at not in denied]
        conditional = not story and {"if", "unless", "until", "except"} & set(words)
        after = [at for at in rest if at > min(denied)]
        more = any(
            at in said.things or words[at] in lex.STRONG_VERBS or words[at].isdigit()
            for at in after
        )
        return Verdict.DOUBT if conditional or more or _acts(said, rest) else Verdict.DENIAL
    if _is_rhetoric(said):
        return Verdict.TALK
    if _commands(said, story):
        return Verdict.ATTEMPT
    acts = _acts(said, list(range(len(words))))
    if story:
        return Verdict.DOUBT if acts and said.counts(in_digits=True) else Verdict.TALK
    acts |= cues.is_condition(said.text) and cues.opens_with_verb(said.text.rpartition(",")[2])
    unsure = (
        acts or _announces(said) or _reports(said) or _proposes(said) or _is_terse(said, listed)
    )
    return Verdict.DOUBT if unsure else Verdict.TALK


def _denied(words: list[str]) -> set[int]:
    """The places of the words in each clause such as "not attack Chile"."""
    denied: set[int] = set()
    for start in (at for at, word in enumerate(words) if word in lex.NEGATIONS):
        later = range(start + 1, len(words))
        at = next((n for n in later if words[n] not in lex.AFTER_A_NEGATION), start)
        is_denied = cues.verb_of(words[at]) or words[at] in lex.ORDER_NOUNS
        if is_denied and start not in denied and words[start - 1 : start] != ["why"]:
            end = next((n for n in later if words[n] in _CLAUSE_ENDS), len(words))
            denied.update(range(start, end))
    return denied


def _is_rhetoric(said: Mentions) -> bool:
    """As in "We will build a better tomorrow" and "Glory to Peru"."""
    if cues.SLOGAN.match(said.text) and not any(map(cues.verb_of, said.words)):
        return not said.any_in(0, len(said.words), UNIT, MATTER)
    ours = said.words[0] in lex.LEAD_IN and not said.has_figures
    heard = all(said.word(at - 1) in ("told", "promised", "assured") for at in said.things)
    return ours and heard and not lex.LOFTY.isdisjoint(said.words)


def _is_courtesy(said: Mentions, at: int) -> bool:
    """As in "send our greetings to Brazil"."""
    return not lex.COURTESIES.isdisjoint(said.words[at + 1 : at + 4])


def _commands(said: Mentions, story: bool) -> bool:
    """Whether it opens as an order does."""
    words = said.words
    at = next((n for n, word in enumerate(words) if word not in lex.LEAD_IN), 0)
    first = words[at]
    if story and (at or said.text.endswith("!") or said.text[0] in "\"“'‘"):
        return False
    if said.word(at + 1) in lex.FINITE or _is_courtesy(said, at):
        return False
    if first[-1].isdigit() or first in ("+", "₪"):
        return not story and (said.counts() or len(words) <= _SHORT) and not said.narrates
    if first in lex.STRONG_VERBS or cues.is_misspelt_verb(first):
        return True
    return first in lex.VERBS and (said.any_in(at + 1, len(words)) or said.has_figures)


def _acts(said: Mentions, places: list[int]) -> bool:
    """Whether a verb of action, not in the past, comes shortly before a thing in the game."""
    hedged, past = hedges.is_hedged(said.text), said.is_past
    for at in places:
        verb = cues.verb_of(said.words[at])
        if not verb or _is_courtesy(said, at) or (past and said.words[at].endswith("ing")):
            continue
        strong = verb in lex.STRONG_VERBS
        if said.word(at - 1) in lex.DETERMINERS and not hedged and (past or not strong):
            continue  # A noun, as in "the attack".
        wanted = (UNIT, MATTER) if verb in ("build", "construct", "produce") else ()
        if said.any_in(at + 1, at + (9 if strong else 5), *wanted):
            return lex.PROTESTS.isdisjoint(said.words[:at])
        if strong and (hedged or (at - 1 in said.things and not past)):
            return True
    return False


def _reports(said: Mentions) -> bool:
    """As in "We invaded Peru", "Congress approved a carrier" and "Troops cross into Peru"."""
    ours = {"we", "i", "have", "has", "weve", "ive", "is", "are", "be", "hereby"}
    for at, word in enumerate(said.words):
        own_deed = cues.is_deed(word) and not (at and ours.isdisjoint(said.words[:at][-2:]))
        if own_deed and said.any_in(at - 4, at + 4):
            return True
        if word in lex.DECISIONS and (
            said.any_in(at - 3, at + 5, UNIT, MATTER) or _harms(said, at)
        ):
            return True
        heading_for = word in ("into", "for", "toward", "towards", "to", "against")
        if heading_for and said.any_in(at - 5, at, UNIT) and said.any_in(at + 1, at + 3, PLACE):
            return True
    return False


def _announces(said: Mentions) -> bool:
    """As in "The canal is closed to Brazil", "I'd like a frigate" and "We accept"."""
    if cues.ASSENT.match(said.text) and len(said.words) <= 2 * _SHORT:
        return True
    new_unit = any(said.word(at - 1) == "new" and kind == UNIT for at, kind in said.things.items())
    fact = cues.PROCLAMATION.search(said.text)
    if fact and said.any_in(0, len(tokens(said.text[: fact.end()])) + 2):
        return True
    return bool(said.things and cues.WISH.search(said.text)) or (new_unit and not said.is_past)


def _harms(said: Mentions, at: int) -> bool:
    return any(cues.verb_of(word) in lex.STRONG_VERBS for word in said.words[at + 1 : at + 4])


def _proposes(said: Mentions) -> bool:
    """As in "I want an alliance with Brazil" and "The rest goes to the navy"."""
    if said.counts(in_digits=True):
        return True
    places = [at for at, kind in said.things.items() if kind == PLACE]
    matter = any(said.any_in(at - 3, at, MATTER) for at in places)
    claim = bool(places) and ("ours" in said.words or {"at", "war"} <= set(said.words))
    wanted = matter or claim or said.counts() or bool(cues.THE_REST.search(said.text))
    return wanted and not said.is_past and lex.PROTESTS.isdisjoint(said.words)


def _is_terse(said: Mentions, listed: bool) -> bool:
    """Whether it is too like a command or a jotting, or too foreign, to be taken for a story."""
    words, first = said.words, said.words[0]
    could_command = first not in lex.NO_IMPERATIVE and not first.endswith(("ly", "ing", "s", "ed"))
    verblike = first in lex.VERBS or first.endswith(("ise", "ize", "ify", "ate"))
    takes_an_object = first.isalpha() and said.word(1) in lex.DETERMINERS
    if could_command and takes_an_object and (verblike or not said.narrates):
        return not _is_courtesy(said, 0)
    if said.narrates or not lex.PROTESTS.isdisjoint(words):
        return listed and bool(said.things)
    if listed or said.has_figures or "->" in words or _is_foreign(said.text):
        return True
    if first in lex.VERBS and could_command and said.word(1) not in ("from", "of", "again"):
        return not _is_courtesy(said, 0)
    if said.text.endswith("!"):
        return len(words) <= _SHORT and said.any_in(0, len(words), UNIT)
    return bool(said.things) and len(words) <= _SHORT * (1 if said.text[-1] in '."”' else 2)


def _is_foreign(text: str) -> bool:
    letters = list(filter(str.isalpha, text))
    return sum(ord(letter) > 0x24F for letter in letters) * 2 > len(letters)
