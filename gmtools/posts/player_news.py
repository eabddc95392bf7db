"""What a player may announce but only the GM can carry out: a new name, or leaving the game."""

import re

from gmtools.posts.items import Item
from gmtools.posts.prose.talk import SentenceKind

_NAME = r"(?-i:[A-Z]\w*(?:['’]s)?(?:(?: of(?: the)?)?[ -][A-Z]\w*(?:['’]s)?){0,6})"
_NEW_NAME = re.compile(
    r"\b(?:(?:chang\w+(?: \S+){1,4}? name|renam\w+(?: \S+){0,3}?) (?:to|as)|renamed"
    r"|(?:now|henceforth|shall|will)(?: be)? (?:known as|called|named)|(?:my|our) new name is)"
    rf" (?:the )?[\"“]?({_NAME}|[\w ]{{3,40}}$)"
    rf"|\bwe(?: are|['’]re| become| shall be) (?:now|henceforth) the ({_NAME})\W*$",
    re.IGNORECASE,
)
_LEAVES = re.compile(
    r"\bi(?:['’]?m| am| have to| need to| must|['’]?ll| will)? (?:going to |gonna |be )?"
    r"(?:(?:quit|resign)\w*|(?:drop|bow)\w* out|(?:leav\w+|out of) (?:the|this) game)\b"
    r"|\b(?:my last turn|can(?:['’]?t|not| no longer) (?:keep|continue|go on) (?:up|playing))\b"
    r"|\b(?:tak(?:es?|ing) over (?:from|for) me|replace me|remove me from)\b",
    re.IGNORECASE,
)
_CLUE = re.compile(
    "name|known|called|now|hence|quit|resign|out|game|last turn|can|over|replace|remove"
)
"""Most sentences have none of these words, and are spared the slower search."""
_SUCCESSOR = re.compile(
    r"(?:@|u/)([\w-]+)|\b(?!some)(\w+) (?:will|can|is going to|is)"
    r" (?:tak(?:e|ing) over|replace me)",
    re.IGNORECASE,
)


def as_news(text: str, nation: str, is_a_fleet: bool = False) -> Item | None:
    """A question for the GM, if these words of a `nation`'s player announce either."""
    if not _CLUE.search(text.lower()):
        return None
    if (found := _NEW_NAME.search(text)) and not is_a_fleet:
        name = (found[1] or found[2]).strip()
        order = f"GM: rename {nation} to {name.title() if name.islower() else name}"
        complaint = "the player may want a new name, which only you can give."
        return Item(text, None, SentenceKind.DOUBT, complaint=complaint, choices=(order,))
    if _LEAVES.search(text):
        order = f"GM: replace the player of {nation} with"
        choices = tuple(f"{order} {a or b}" for a, b in _SUCCESSOR.findall(text)[:3])
        complaint = (
            f'the player may be leaving. To hand the nation on, write "{order}" and a name.'
            " To leave it without a player, clear its Player cell on Nations."
        )
        return Item(text, None, SentenceKind.DOUBT, complaint=complaint, choices=choices)
    return None
