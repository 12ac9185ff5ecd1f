import pytest

from grader.spec.times import parse_time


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
    ],
)
def test_times(text, instant):
    assert parse_time(text, "America/New_York").isoformat() == instant


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("01/02/2030", "year first"),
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
