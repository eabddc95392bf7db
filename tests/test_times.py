"""Deadlines as a GM types them."""

from datetime import UTC, datetime

import pytest

from gmtools import times
from gmtools.problems import Unreadable


@pytest.mark.parametrize(
    ("typed", "in_utc"),
    [
        ("14 July 2027 20:00", "07-14 19:00"),
        ("14 January 2027 20.00", "01-14 20:00"),
        ("Wednesday, July 14th, 2027 at 8 pm EST", "07-15 00:00"),
        ("2027-07-14 20:00 UTC+2", "07-14 18:00"),
        ("2027-07-14 20:00 (GMT -5:30)", "07-15 01:30"),
        ("2027-07-14T20:00:00-0400", "07-15 00:00"),
        ("2027-07-14T20:00Z", "07-14 20:00"),
        ("14/07/2027 noon Los Angeles time", "07-14 19:00"),
        ("14.07.2027 20:00 Europe/Berlin", "07-14 18:00"),
        ("7/14/2027 midnight", "07-14 22:59"),
        ("2027-07-04", "07-04 22:59"),
        ("46388.8333333333", "01-01 20:00"),
        ("46388", "01-01 23:59"),
    ],
)
def test_a_deadline_in_london(typed, in_utc):
    time = times.read_time(typed, times.read_zone("london"), day_ends=True)
    assert f"{time.astimezone(UTC):%Y-%m-%d %H:%M}" == f"2027-{in_utc}"


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("Sunday 20:00 UTC", "needs a day, a month and a year"),
        ("14 July 20:00 UTC", "needs a day, a month and a year"),
        ("03/04/2027 20:00 UTC", "the day could be the month"),
        ("Sunday 14 July 2027 UTC", "that date is a Wednesday"),
        ("14 July 2027 20:00", "needs a time zone"),
        ("14 July 2027 20:00 IST", "not a date and time"),
        ("when I say so", "not a date and time"),
    ],
)
def test_what_could_mean_two_things_is_refused(typed, told):
    with pytest.raises(Unreadable, match=told):
        times.read_time(typed, None)


def test_a_misspelt_zone_gets_a_suggestion():
    with pytest.raises(Unreadable, match="Did you mean London"):
        times.read_zone("Europe/Londn")


@pytest.mark.parametrize(
    ("typed", "in_utc"),
    [
        ("Sunday 20:00", "03-28 19:00"),  # Summer time begins that morning.
        ("every Sat. at 8 pm", "03-27 20:00"),
        ("Sundays, 8.30pm EST", "03-29 00:30"),
        ("Monday midnight UTC+2", "03-29 21:59"),
        ("friday", "03-26 23:59"),
        ("Thursday noon", "04-01 11:00"),
        ("Tuesdays and Saturdays 09:00", "03-27 09:00"),
    ],
)
def test_a_weekly_deadline_in_london_after_a_thursday_afternoon(typed, in_utc):
    weekly = times.read_weekly(typed, times.read_zone("london"))
    time = weekly.first_from(datetime(2027, 3, 25, 15, tzinfo=UTC))
    assert f"{time.astimezone(UTC):%m-%d %H:%M}" == in_utc


@pytest.mark.parametrize(
    "typed", ["Sunday 14 March 2027", "Sunday 14", "Sunday 25:00", "every other Sunday", "Sunset"]
)
def test_what_is_not_weekly(typed):
    assert times.read_weekly(typed, UTC) is None
