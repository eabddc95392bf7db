"""What stands around an order: markup, marks of secrecy, conditions and remarks."""

import re
from collections.abc import Iterable

from gmtools.posts.markup import read_lines
from gmtools.posts.markup_lines import BRACKETED_WORD
from gmtools.problems import Unreadable, quote

_CONDITION = re.compile(
    r"(?<!['’])\b(if|unless|in case|when|whenever|once|until|provided|should|as long as|otherwise"
    r"|assuming"
    r"|maybe|perhaps|or|but|except|instead)\b|\?",
    re.IGNORECASE,
)
_DELAY = re.compile(r"\b(next turn|on turn|later|tomorrow|after|afterwards|before)\b", re.I)
_NEGATION = re.compile(r"(?:(?:do |does |shall )?not|don['’]?t|won['’]?t|never)\s+(\w+)", re.I)
_PHRASES = re.compile(r" ?[,;:.()\[\]]+ ?| [-–—] | (?:and|but) ")
_PLEA = re.compile(
    r"(?:top |in )?(?:secret(?:ly)?|hidden|private(?:ly)?|quietly|confidential|classified"
    r"|unannounced)$"
    r"|(?:do ?n.t|never|not to be) (?:tell|announce|publish|show)|not public|note to self"
    r"|keep .*\b(?:secret|private|quiet|hidden)\b|(?:hidden|secret|kept) from\b"
    r"|.*\b(?:(?:eyes|gms?|mods?) only|between us|off the (?:record|books)|shh+|no.?one must know"
    r"|(?:out of|not for|not in) the update)\b"
    r"|(?:it|this)(?: is|.s) (?:an? )?(?:top )?(?:secret|hidden|private|covert|classified)\b",
    re.IGNORECASE,
)
PASS = re.compile(
    r"((we|i) (will |have )?)?(pass|no (orders|actions)|do nothing|skip"
    r"|(save|bank|keep) (the (rest|remainder)|[\d,]+ ?(₪|shekels)|₪[\d,]+))"
    r"( (for )?(this|the|my|our) turn)?\W*$",
    re.IGNORECASE,
)
_PRIVATE_USE = 0xE000
NOTE = re.compile(
    rf"(note|rp|roleplay|ooc)\s*:|[=~-]{{2,9}} ?orders ?[=~-]{{2,9}}$|{PASS.pattern}", re.IGNORECASE
)
_LEADING = re.compile(
    r"(?:[*•·–—]\s*|-(?![\d>])\s*|\d+[.)]\s+|(?:please|pls|also|then|and|next|first|firstly|second"
    r"|secondly|finally|lastly|ok|okay|alright|so|oh|just|now|this turn|let['’]?s|let us|lol"
    r"|lmao|haha|@gm|anyway)[,:]?\s+|operation (?-i:[A-Z])\w+(?: (?-i:[A-Z])\w+)?: "
    r"|(?:we|i)(?:['’]ll| will| shall| hereby| also| want to| wish to|(?: would|['’]d) like to"
    r"|(?: am| are|['’]m|['’]re)(?: going to| gonna|(?= \w+ing\b)))*\s+)+",
    re.IGNORECASE,
)
_TRAILING = re.compile(
    r"(?:,? (?:please|pls|plz|thanks|thx|thank you|too|as well|again|lol|now|immediately|asap"
    r"|as usual|this turn|[:;]-?[)DP])|[\s.!;,…])$",
    re.IGNORECASE,
)
_REMARK = re.compile(
    r"(?P<order>.+?)(?:,| [-–—]| //)? \(?(?P<remark>(?:because|in order to|to (?:defend|protect"
    r"|guard"
    r"|secure|deter|keep|replace|strengthen|bolster|punish|liberate|teach|show|celebrate|boost)"
    r"|for (?:the |our |home |self.)?(?:glory|defen[cs]e|protection|security|safety|motherland"
    r"|fatherland|revolution|people))\b[^\d,;:()]*)\)?",
    re.IGNORECASE,
)
_MORE_THAN_A_REMARK = re.compile(r"\b(and|then|also|with|not|no|secret\w*|half|all)\b|n['’]t", re.I)
_SECRET = re.compile(
    r"secret(?: orders?)? ?:|^\W{0,3}secret [-–—] |\b(?:secretly|covertly)\b,?|(?:[-–—,]"
    r" ?)\bsecret\W{0,3}$"
    r"|[(\[](?:in |top )?(?:secret|secretly|hidden|classified)[)\]]|\bin secret\b(?=\W{0,3}$)|^in"
    r" secret\b[,:]?"
    r"|(?:[(\[]|[-–—,] ?)(?:please )?keep (?:this |it )?(?:a )?"
    r"(?:secret|hidden|quiet)(?:,? please)?[)\]]?",
    re.IGNORECASE | re.MULTILINE,
)
_MARKUP = re.compile(r"[\[<>*_~`|#&\\\u0336\u2500-\u27bf\U0001f000-\U0001faff]")


def is_hedged(text: str) -> bool:
    """Whether the text holds a condition, a choice or a later time."""
    return bool(_CONDITION.search(text) or _DELAY.search(text))


def object_to(text: str) -> None:
    """Raise Unreadable if `text` hangs on a condition or on a later time."""
    if _CONDITION.search(text):
        raise Unreadable(
            "this order has a condition or a choice, which is yours to judge. Write the plain order"
            " in its place, or rule skip."
        ) from None
    if _DELAY.search(text):
        raise Unreadable(
            "this order says when it is to happen. Write the plain order in its place, with its"
            " turn in the Turn column, or rule skip."
        ) from None


def denied_verb(text: str) -> str:
    """`attack` for `do not attack Peru`, and nothing for text that does not open with a denial."""
    match = _NEGATION.match(text)
    return match[1].casefold() if match else ""


def stems(word: str) -> list[str]:
    """What a verb such as "moves" or "moving" may be the present tense of."""
    if word.endswith("ing"):
        return [word[:-3], word[:-3] + "e", word[:-4]]
    return [word[:-1], word[:-2], word[:-3] + "y"] if word.endswith("s") else []


def plea_in(words: str) -> str:
    """The phrase, such as "GM only", if there is one."""
    return next(filter(_PLEA.match, _PHRASES.split(words)), "")


def refuse_to_print(words: str, role: str, remedy: str = "Take it out, and tick Secret.") -> None:
    """Raise Unreadable if words that would be published ask to be kept secret."""
    if plea := plea_in(words):
        raise Unreadable(f"{quote(plea)} would be printed as {role}. {remedy}")


def without_secrecy(text: str, names: Iterable[str] = ()) -> tuple[str, bool]:
    """An order without markup or a mark such as `SECRET:`, and whether it had such a mark.

    `names` are left whole, in any letter case, though they look like markup.
    """
    if NOTE.match(text):
        return text, False
    lower = text.lower()
    kept = dict(enumerate((name for name in names if name.lower() in lower), _PRIVATE_USE))
    for code, name in kept.items():
        text = re.sub(re.escape(name), chr(code), text, flags=re.IGNORECASE)
    text, boxed = _without_markup(text) if has_markup(text) else (text, False)
    plain, marks = _SECRET.subn(" ", text)
    return plain.translate(kept), boxed or bool(marks)


def has_markup(text: str) -> bool:
    return bool(_MARKUP.search(text))


def is_marked_secret(text: str) -> bool:
    return bool(_SECRET.search(text))


def _without_markup(text: str) -> tuple[str, bool]:
    lines = read_lines(text)
    if any(line.unclosed or line.unopened or line.doubt for line in lines):
        raise Unreadable(
            "it is not clear how much of this is quoted or struck out. Leave the plain order."
        )
    if all(line.aside for line in lines if line.text) and any(line.aside for line in lines):
        return f"note: {text}", False
    kept = [
        f"[{line.text}]" if line.style == "[" else line.text
        for line in lines
        if line.text and not line.title and not line.aside
    ]
    if not kept:
        raise Unreadable("all of this is markup, quoted or struck out. Clear it, or rule skip.")
    loose = (tag for line in lines for tag in line.loose_tags if not BRACKETED_WORD.match(tag))
    return "\n".join(kept), any(line.title for line in lines) or any(loose)


def trimmed(text: str) -> str:
    """Without a bullet, "we will", "please" and the like."""
    if lead := _LEADING.match(text):
        text = text[lead.end() :]
    while tail := _TRAILING.search(text, max(len(text) - 15, 0)):
        text = text[: tail.start()]
    return text


def without_remark(text: str) -> str:
    """Without a reason at its end, such as "to guard the coast". Empty if there is none."""
    match = _REMARK.fullmatch(text)
    if not match or is_hedged(match["remark"]):
        return ""
    return "" if _MORE_THAN_A_REMARK.search(match["remark"]) else match["order"]
