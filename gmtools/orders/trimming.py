"""What stands around an order and is no part of it: markup, marks of secrecy, and politeness."""

import re
from collections.abc import Iterable

from gmtools.orders import hedges
from gmtools.orders.markup.lines import BRACKETED_WORD
from gmtools.orders.markup.scanner import read_lines
from gmtools.problems import Unreadable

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
    if not match or hedges.is_hedged(match["remark"]):
        return ""
    return "" if _MORE_THAN_A_REMARK.search(match["remark"]) else match["order"]
