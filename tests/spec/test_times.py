from datetime import datetime

import pytest

from grader.spec.times import find_zone, parse_time, zone_name


@pytest.mark.parametrize(
    ("text", "instant"),
    [
        ("2030-10-15 22:00", "2030-10-15T22:00:00-04:00"),
        ("2030-12-15", "2030-12-15T23:59:00-05:00"),
        (" 2030/1/5\u00a09:05:30 ", "2030-01-05T09:05:30-05:00"),
        ("2030-10-15 12:00 am", "2030-10-15T00:00:00-04:00"),
        ("2030-10-15 12:30PM", "2030-10-15T12:30:00-04:00"),
        ("2030-10-15T22:00Z", "2030-10-15T22:00:00+00:00"),
        ("2030-10-15 22:00 -0330", "2030-10-15T22:00:00-03:30"),
        ("2030-11-03T01:30:00-05:00", "2030-11-03T01:30:00-05:00"),
        ("05/05/2026", "2026-05-05T23:59:00-04:00"),
        ("17.10.2026", "2026-10-17T23:59:00-04:00"),
        ("17 October 2026", "2026-10-17T23:59:00-04:00"),
        ("3 févr. 2026 08:00", "2026-02-03T08:00:00-05:00"),
        ("Tue 03/02/2026 08:00", "2026-02-03T08:00:00-05:00"),
    ],
)
def test_times(text, instant):
    assert parse_time(text, "America/New_York").isoformat() == instant


@pytest.mark.parametrize(
    "text",
    [
        "17 Oct 2026 22:00",
        "17.10.2026 22:00",
        "17/10/2026 22:00:00",
        "17-10-2026 22:00",
        "10/17/2026 10:00 PM",
        "10/17/26 22:00",
        "17-Oct-26 22:00",
        "17OCT2026 22:00",
        "Oct 17, 2026, 10:00\u202fp.m.",
        "Saturday, October 17th, 2026 at 10pm",
        "17. Oktober 2026 22:00",
        "17 de octubre de 2026 22:00",
        "17. 10. 2026 22.00",
        "2026.10.17. 22:00",
        "2026-Oct-17 22:00",
    ],
)
def test_every_spelling_with_one_meaning(text):
    assert parse_time(text, "UTC").isoformat() == "2026-10-17T22:00:00+00:00"


def test_a_nearby_time_tells_the_year_from_the_day_but_not_the_day_from_the_month():
    near = parse_time("2026-10-15", "UTC")
    assert parse_time("17/10/26", "UTC", near) == parse_time("2026-10-17", "UTC")
    with pytest.raises(ValueError, match="could be 11 October 2026 or 10 November 2026"):
        parse_time("11/10/26", "UTC", near)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("01/02/2030", "could be 2 January 2030 or 1 February 2030"),
        ("01.02.2030 22:00", "year first: `2030-01-02 22:00` or `2030-02-01 22:00`"),
        ("17/10/26", "could be 26 October 2017 or 17 October 2026"),
        ("31/02/2030", "not a real date"),
        ("2030-15-10", "not a real date"),
        ("Friday 17 Oct 2026", "not a Friday"),
        ("17 Oct 22:00", "not a time"),
        ("17 Oct 22.00", "not a time"),
        ("Oct 2026", "not a time"),
        ("17 jui 2026", "not a time"),
        ("46312.92", "not a time"),
        ("", "year first"),
        ("2030-10-15 22:00 EST", "year first"),
        ("2030-10-15 24:00", "hour must be"),
        ("2030-10-15 13:00 pm", "hour must be"),
        ("2030-03-10 02:30", "clocks change"),
        ("2030-11-03 01:30", "clocks change"),
    ],
)
def test_what_is_no_single_instant(text, words):
    with pytest.raises(ValueError, match=words):
        parse_time(text, "America/New_York")


@pytest.mark.parametrize("zone", ["Mars/Olympus", "America", "", "/etc/localtime", "zone.tab"])
def test_unknown_zones(zone):
    with pytest.raises(ValueError, match="not a time zone"):
        parse_time("2030-10-15", zone)


def test_a_zone_takes_any_letter_case():
    assert find_zone(zone_name("europe/PARIS")).utcoffset(datetime(2030, 1, 1)).seconds == 3600
    assert zone_name("utc").upper() == "UTC"
