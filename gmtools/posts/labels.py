"""Parts a line into its sentences, and a sentence from the labels before it, such as "SECRET:"."""

import re

from gmtools.mechanics.diplomacy.treaty_names import quoted_texts
from gmtools.posts.headings import Heading, HeadingTopic, read_heading
from gmtools.posts.prose.clauses import Judge
from gmtools.posts.prose.sentence import Sentence
from gmtools.posts.prose.words import Role
from gmtools.problems import quote

_SENTENCE_END = re.compile(
    r"(?<=[.!?…])(?<!\b[A-Z]\.)(?<!\b(?:St|Mr|Dr|vs|No)\.)(?<!\.\.)\s+(?!\W*$)"
    r"|(?<=[.!?][\"”)])\s+(?=[A-Z])|(?<=[。！])\s*(?=\w)|(?<=\bNo\.)\s+(?=[A-Z])"
    r"|\s+(?=(?:EDIT|Edit|SECRET|OOC|PS)\d?:)|\s+[|/]\s+(?=(?:[^\W\d]+ ?){1,3}:)"
)
_OTHERWISE = re.compile(r"\. (Otherwise|Else|If not)\b")
_LABELS = (
    re.compile(r"[(\[]{0,2}([^:]{1,70}?)(:) ?(.*\w.*)"),
    re.compile(r"(\w+ \([^()]{1,20}\))( )(?:[-–—] )?(.*\w.*)"),
    re.compile(r"[(\[]{0,2}([^:\d]{1,50}?)(\]|\)| [-–—](?!\d)) ?(.*\w.*)"),
)
_MAY_END_A_LABEL = re.compile(r"[:)\]]| [-–—]")
_MOST_LABELS, _MOST_STRANGE_WORDS = 3, 3


def sentences(text: str) -> list[str]:
    """A treaty's text is never split, nor is "Otherwise …" parted from what it follows."""
    for quoted in quoted_texts(text):
        text = text.replace(quoted, quoted.replace(" ", "\0"))
    text = _OTHERWISE.sub(lambda found: f", {found[1].lower()}", text)
    return [part.replace("\0", " ") for part in _SENTENCE_END.split(text)]


def is_strange(heading: Heading, said: Sentence) -> bool:
    """Whether it is a few words, as "Geheim" is, of which none means anything here."""
    is_mute = not (said.cues or said.all_roles & ~(Role.JOINT | Role.UNKNOWN | Role.PAST_FORM))
    return (
        is_mute and len(said.words) <= _MOST_STRANGE_WORDS and heading.topic is HeadingTopic.UNKNOWN
    )


def unlabelled(text: str, judge: Judge, nation: str) -> tuple[str, list[Heading]]:
    """A sentence without its labels, and these as headings."""
    headings: list[Heading] = []
    while len(headings) < _MOST_LABELS and _MAY_END_A_LABEL.search(text, 0, 75):
        matches = filter(None, (pattern.fullmatch(text) for pattern in _LABELS))
        found = ((match, h) for match in matches if (h := _as_heading(match, judge, nation)))
        match, heading = next(found, (None, None))
        if not (match and heading):
            break
        is_wrapped = text[0] in "([" and not re.search(r"[)\]]", text[: match.start(3)])
        text, headings = match[3].rstrip(")]" * is_wrapped), [*headings, heading]
    return text, headings


def _as_heading(match: re.Match[str], judge: Judge, nation: str) -> Heading | None:
    """None if the words before the colon are part of the order, as in "Peru: 3 IP"."""
    label, rest = judge.scan(match[1]), judge.scan(match[3])[:]
    heading = read_heading(label, nation)
    named = [t for t in label.things if t.meanings[0].sure and not t.is_of(nation)]
    if any(thing.count for thing in named):
        return None
    is_a_mark = heading.secret is not None and (heading.plain or match[2] == ":")
    if heading.addressee or (is_a_mark and not (named and label[:].plain & judge.frames.strong)):
        return heading
    is_a_branch = heading.plain and any(thing.count for thing in rest.things)  # "Army: 3 armies"
    needs_it = (
        not rest.has("unit", "land", "nation", "fleet") and heading.topic is not HeadingTopic.EDIT
    )
    needs_it &= bool(rest.things or label[:].plain & judge.frames.matters)
    is_part = label.all_roles & Role.CONDITION or judge.standard([match[0]])
    if (named and not is_a_branch) or needs_it or is_part:
        return None
    if is_strange(heading, label) and rest.things:
        return Heading(secret=True, veil=f"it is labelled {quote(match[1])}")
    is_known = heading.topic is not HeadingTopic.UNKNOWN
    return (
        heading if heading.plain or (match[2] == ":" and (is_known or bool(rest.things))) else None
    )
