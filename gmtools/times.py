"""Dates, times and time zones, as people type them and as forums show them."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from gmtools.names import squeeze, suggestion, tidy
from gmtools.problems import Unreadable, quote

_SHORT_NAMES = {
    "America/New_York": "et est edt eastern",
    "America/Chicago": "ct cst cdt central",
    "America/Denver": "mt mst mdt mountain",
    "America/Los_Angeles": "pt pst pdt pacific",
    "Europe/London": "bst uk",
    "Europe/Paris": "cet cest",
    "Europe/Athens": "eet eest",
    "Europe/Moscow": "msk",
    "Asia/Tokyo": "jst",
    "Australia/Sydney": "aet aest aedt",
    "Pacific/Auckland": "nzt nzst nzdt",
}
"""People write EST in July too, so each stands for its place's clock, summer time and all."""
_OFFSET = re.compile(r"(?:utc|gmt|z)?(?:([-+])(\d\d?)(?::?([0-5]\d))?(?:hours?)?)?")
_SERIAL = re.compile(r"\d{5}(\.\d+)?")
_DAY_AND_MONTH = re.compile(r"(?<![\d./-])(\d\d?)[./-](\d\d?)[./-]\d{2,4}")
_DOTTED_TIME = re.compile(r"(?<= )(\d\d?)\.(\d\d)(?![.\d])")
_WORDS_FOR_TIMES = {"noon": "12:00", "midday": "12:00", "midnight": "23:59"}
_WEEKDAY = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)", re.IGNORECASE)
_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WEEKLY = re.compile(
    r"(?:every |each |on )?"
    r"(?P<days>(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?s?\b"
    r"(?: and\b|[ ,.&/])*)+)(?:at )?"
    r"(?P<time>\d\d?(?:[:.]\d\d)? ?[ap]\.?m\b\.?|\d\d?[:.]\d\d|noon|midday|midnight)?(?P<zone>.*)",
    re.IGNORECASE,
)
_EXAMPLE = "Write it like 14 March 2027 20:00."
_LONGEST = 100


@cache
def _places() -> dict[str, str]:
    """Each zone by its name and by its city's, squeezed."""
    names = sorted(name for name in available_timezones() if "/" in name and "Etc/" not in name)
    cities = {squeeze(name.rpartition("/")[2]): name for name in names}
    short = {word: name for name, words in _SHORT_NAMES.items() for word in words.split()}
    return cities | {squeeze(name): name for name in names} | short


def _zone(text: str) -> tzinfo | None:
    bare = "".join(text.casefold().replace("−", "-").strip("()[] ").split())
    if bare and (found := _OFFSET.fullmatch(bare)):
        sign, hours, minutes = found.groups("0")
        offset = timedelta(hours=int(hours), minutes=int(minutes)) * (-1 if sign == "-" else 1)
        return timezone(offset) if int(hours) <= 14 else None
    name = _places().get(re.sub("(standard|daylight)?time$", "", squeeze(text)))
    return ZoneInfo(name) if name else None


def read_zone(text: str) -> tzinfo:
    """From Europe/London, New York, CET or UTC+2. Raises Unreadable."""
    if zone := _zone(text):
        return zone
    otherwise = "Write one such as Europe/London, New York or UTC+2."
    cities = {name.rpartition("/")[2].replace("_", " ") for name in _places().values()}
    advice = suggestion(text.rpartition("/")[2], sorted(cities), otherwise)
    raise Unreadable(f"{quote(text)} is not a time zone. {advice}")


def read_time(text: str, zone: tzinfo | None, day_ends: bool = False) -> datetime:
    """A date and time, in the zone that follows it or else in `zone`. Raises Unreadable.

    A date alone is the start of that day, or with `day_ends` its last minute.
    """
    words = tidy(text)[:_LONGEST].split()
    for cut in range(max(len(words) - 3, 1), len(words)):
        if own := _zone(" ".join(words[cut:])):
            words, zone = words[:cut], own
            break
    time = on_the_clock(" ".join(words), day_ends)
    if not (time.tzinfo or zone):
        raise _needs_a_zone(text)
    return time if time.tzinfo else time.replace(tzinfo=zone)


@dataclass(frozen=True)
class Weekly:
    """A time on some `days` of each week, of which Monday is 0. `example` has its time and zone."""

    days: frozenset[int]
    example: datetime

    def first_from(self, start: datetime) -> datetime:
        """It keeps to the clock when summer time begins or ends."""
        day = datetime.combine(start.astimezone(self.example.tzinfo).date(), self.example.timetz())
        coming = (day + timedelta(ahead) for ahead in range(8))
        return next(time for time in coming if time.weekday() in self.days and time >= start)


def read_weekly(text: str, zone: tzinfo | None) -> Weekly | None:
    """From "Sunday 20:00" or "Wednesdays and Saturdays at 8 pm". None for any other form."""
    found = _WEEKLY.fullmatch(tidy(text)[:_LONGEST])
    if not found or (found["zone"] and not _zone(found["zone"])):
        return None
    if not (zone := _zone(found["zone"]) or zone):
        raise _needs_a_zone(text)
    try:
        example = on_the_clock(f"1 January 2000 {found['time'] or ''}", day_ends=True)
    except Unreadable:
        return None
    days = frozenset(_DAYS.index(day.lower()) for day in _WEEKDAY.findall(found["days"]))
    return Weekly(days, example.replace(tzinfo=zone))


def _needs_a_zone(text: str) -> Unreadable:
    return Unreadable(f"{quote(text)} needs a time zone, such as Europe/London or UTC+2.")


def on_the_clock(text: str, day_ends: bool = False) -> datetime:
    """The same where no zone is known."""
    from dateutil import parser

    text = text[:_LONGEST]
    hour, minute = (23, 59) if day_ends else (0, 0)
    if _SERIAL.fullmatch(text):  # A spreadsheet has made a number of it.
        day, minutes = divmod(round(float(text) * 1440), 1440)
        return datetime(1899, 12, 30) + timedelta(day, minutes=minutes or hour * 60 + minute)
    figures = _DAY_AND_MONTH.search(text)
    if figures and len(both := set(map(int, figures.groups()))) == 2 and max(both) <= 12:
        raise Unreadable(f"in {quote(text)}, the day could be the month. {_EXAMPLE}")
    plain = " ".join(_WORDS_FOR_TIMES.get(word, word) for word in text.casefold().split())
    plain = _DOTTED_TIME.sub(r"\1:\2", plain.replace("24:00", "23:59"))
    try:  # What the text leaves out is taken from the default, and so differs between the two.
        time, other = (
            parser.parse(plain.upper(), default=default, tzinfos=_refuse_names)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 8, 1))
        )
    except (ValueError, OverflowError):
        raise Unreadable(f"{quote(text)} is not a date and time. {_EXAMPLE}") from None
    if time.date() != other.date() or not 1990 < time.year < 2200:
        raise Unreadable(f"{quote(text)} needs a day, a month and a year. {_EXAMPLE}")
    if (day_name := _WEEKDAY.search(text)) and day_name[1].title() != f"{time:%a}":
        raise Unreadable(f"{quote(text)} names the wrong day: that date is a {time:%A}.")
    return time if time == other else time.replace(hour=hour, minute=minute)


def _refuse_names(name: str | None, offset: int | None) -> tzinfo | None:
    """The library would pass over a zone that it does not know, and reverse the sign of UTC+2."""
    if name not in (None, "UTC") or (name and offset):
        raise ValueError(name)
    return None if offset is None else timezone(timedelta(seconds=offset))


def in_words(time: datetime) -> str:
    """Such as "Sunday 14 March 2027, 20:00 New York time (UTC-04:00)"."""
    offset = str(timezone(time.utcoffset() or timedelta()))
    if isinstance(time.tzinfo, ZoneInfo):
        offset = f"{time.tzinfo.key.rpartition('/')[2].replace('_', ' ')} time ({offset})"
    return f"{time:%A} {time.day} {time:%B %Y, %H:%M} {offset}"


def now() -> datetime:
    return datetime.now(UTC)
