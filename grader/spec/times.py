"""Reads the times that staff type: in a spec, on the command line and in marks."""

import re
from datetime import datetime, timedelta, tzinfo
from datetime import timezone as fixed_zone

from grader.spec.wording import quoted, suggestion

_TIME = r"""(?aix)
    (?P<year>[12]\d{3}) [-/] (?P<month>\d\d?) [-/] (?P<day>\d\d?)
    (?: (?:T|,?\s+) (?P<hour>\d\d?) : (?P<minute>\d\d) (?: : (?P<second>\d\d) (?:\.\d+)? )?
        \s* (?P<half>[ap]m)?
        \s* (?P<offset> Z | UTC | [-+] (?:[01]\d|2[0-3]) (?: :? [0-5]\d )? )? )?
"""


def parse_time(text: str, timezone: str) -> datetime:
    """The instant that `text` names, in `timezone` unless it has an offset of its own.

    A date alone means 23:59. Raises ValueError with a message for whoever typed it.
    """
    found = re.fullmatch(_TIME, " ".join(text.split()))
    if not found:
        raise ValueError(f"{quoted(text)} is not a time. Write the year first: `2030-10-15 22:00`.")
    try:
        clock = _clock(found)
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


def _clock(found: re.Match[str]) -> datetime:
    year, month, day = map(int, found.group("year", "month", "day"))
    if not found["hour"]:
        return datetime(year, month, day, 23, 59)
    hour = int(found["hour"])
    if found["half"]:
        if not 1 <= hour <= 12:
            raise ValueError("hour must be in 1..12")
        hour = hour % 12 + (12 if found["half"].lower() == "pm" else 0)
    return datetime(year, month, day, hour, int(found["minute"]), int(found["second"] or 0))


def _offset(text: str) -> tzinfo:
    if text.isalpha():
        return fixed_zone.utc
    digits = text[1:].replace(":", "")
    size = timedelta(hours=int(digits[:2]), minutes=int(digits[2:] or 0))
    return fixed_zone(-size if text.startswith("-") else size)
