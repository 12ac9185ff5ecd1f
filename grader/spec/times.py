"""Reads the times that staff type: in a spec, on the command line and in marks."""

import re
from datetime import date, datetime, timedelta, tzinfo
from datetime import timezone as fixed_zone

from grader.spec.dates import NotADate, UnclearDate, parse_date
from grader.spec.wording import listed, quoted, suggestion

_TIME = r"""(?ix)
    (?P<date> [^:]{6,40}? )
    (?: (?: (?<=\d) T | ,? \s (?:at\s)? )
        (?P<hour> \d\d? )
        (?: [:.] (?P<minute> \d\d ) (?: [:.] (?P<second> \d\d ) (?: [.,] \d+ )? )?
          | (?= \s? [ap] \.? \s? m ) )
        \s? (?: (?P<half> [ap] ) \.? \s? m \.? )?
        \s? (?P<offset> Z | UTC | GMT | [-+] (?:[01]\d|2[0-3]) (?: :? [0-5]\d )? )? )?
"""


def parse_time(text: str, timezone: str, near: datetime | None = None) -> datetime:
    """The instant that `text` names, in `timezone` unless it has an offset of its own.

    A date alone means 23:59. A time `near` it tells the day from a year of two digits.
    Raises ValueError with a message for whoever typed it.
    """
    found = re.fullmatch(_TIME, " ".join(text.split()))
    try:
        if not found:
            raise NotADate(text)
        clock = _clock(found, parse_date(found["date"], near))
    except NotADate:
        raise ValueError(
            f"{quoted(text)} is not a time. Write the year first: `2030-10-15 22:00`."
        ) from None
    except UnclearDate as doubt:
        rest = found.string[found.end("date") :] if found else ""
        choices = listed([f"{reading}{rest}" for reading in doubt.readings])
        raise ValueError(
            f"{quoted(text)} could be {doubt}. Write the year first: {choices}."
        ) from None
    except ValueError as error:
        raise ValueError(f"{quoted(text)} is not a real date and time: {error}.") from None
    if found["offset"]:
        return clock.replace(tzinfo=_offset(found["offset"]))
    time = clock.replace(tzinfo=find_zone(timezone))
    if time.utcoffset() != time.replace(fold=1).utcoffset():
        raise ValueError(
            f"{quoted(text)} is skipped or repeated when the clocks change in {timezone}. "
            f"Choose another time, or add an offset: `{time:%Y-%m-%d %H:%M %z}`."
        )
    return time


def find_zone(name: str) -> tzinfo:
    """Raises ValueError unless `name` is a time zone."""
    if name == "UTC":
        return fixed_zone.utc  # needs no database, which a bare machine may lack
    import zoneinfo

    try:
        return zoneinfo.ZoneInfo(name)
    except (KeyError, ValueError, OSError, ImportError, TypeError):
        advice = suggestion(
            name, sorted(zoneinfo.available_timezones()), "Write one like `America/New_York`."
        )
        raise ValueError(f"{quoted(name)} is not a time zone. {advice}") from None


def zone_name(text: str) -> str:
    """A time zone's name in its proper letter case. Raises ValueError if there is no such zone."""
    try:
        find_zone(text)
    except ValueError:
        import zoneinfo

        for name in ("UTC", *zoneinfo.available_timezones()):
            if name.casefold() == text.casefold():
                return name
        raise
    return text


def _clock(found: re.Match[str], day: date) -> datetime:
    if not found["hour"]:
        return datetime(day.year, day.month, day.day, 23, 59)
    hour = int(found["hour"])
    if found["half"]:
        if not 1 <= hour <= 12:
            raise ValueError("hour must be in 1..12")
        hour = hour % 12 + (12 if found["half"].lower() == "p" else 0)
    minute, second = int(found["minute"] or 0), int(found["second"] or 0)
    return datetime(day.year, day.month, day.day, hour, minute, second)


def _offset(text: str) -> tzinfo:
    if text.isalpha():
        return fixed_zone.utc
    digits = text[1:].replace(":", "")
    size = timedelta(hours=int(digits[:2]), minutes=int(digits[2:] or 0))
    return fixed_zone(-size if text.startswith("-") else size)
