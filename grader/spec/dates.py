"""Reads a date as people type it, or as a spreadsheet rewrites it in its own locale."""

import contextlib
import re
from datetime import date

_ENGLISH_MONTHS = (
    "january february march april may june july august september october november december"
)
_MONTHS = (
    _ENGLISH_MONTHS,
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "januari februari maart april mei juni juli augustus september oktober november december",
)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_FILLERS = ("of", "de")
_SHORTEST_NAME = 3  # letters
_ORDERS = ("ymd", "dmy", "mdy")


class NotADate(ValueError):
    """The text does not have the shape of a date."""


class UnclearDate(ValueError):
    """The text has several meanings, which the message lists."""

    def __init__(self, readings: list[date]) -> None:
        super().__init__(" or ".join(map(_in_words, readings)))
        self.readings = readings


def parse_date(text: str, near: date | None = None) -> date:
    """Raises ValueError unless `text` is one real date.

    `near` is a date within a year of it. That tells which number of `17/10/26` is the year.
    """
    text = re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text.casefold())
    words = [word for word in re.findall(r"\d+|[^\W\d]+|[^-/., ]", text) if word not in _FILLERS]
    weekday = _weekday(words.pop(0)) if len(words) == 4 else None
    orders = [order for order in _ORDERS if _fits(words, order)]
    if not orders:
        raise NotADate(text)
    readings = set()
    for order in orders:
        with contextlib.suppress(ValueError):
            readings.add(_read(words, order))
    if not readings:
        _read(words, orders[0])  # raises the reason
    if weekday is not None:
        readings = {reading for reading in readings if reading.weekday() == weekday}
        if not readings:
            raise ValueError(f"that date is not a {_WEEKDAYS[weekday].title()}")
    if near:
        readings = {day for day in readings if abs(day.year - near.year) <= 1} or readings
    if len(readings) > 1:
        raise UnclearDate(sorted(readings))
    return readings.pop()


def _fits(words: list[str], order: str) -> bool:
    if len(words) != len(order):
        return False
    year, month, day = (words[order.index(letter)] for letter in "ymd")
    if not re.fullmatch(r"[0-9]{1,2}", day):
        return False
    if re.fullmatch(r"[0-9]{1,2}", month):
        return bool(re.fullmatch(r"(?:[12][0-9])?[0-9]{2}", year))
    # Beside a month's name, as in `17-Oct-26`, a short year always comes last.
    years = r"[12][0-9]{3}" if order == "ymd" else r"(?:[12][0-9])?[0-9]{2}"
    return _month_named(month) is not None and bool(re.fullmatch(years, year))


def _read(words: list[str], order: str) -> date:
    year, month, day = (words[order.index(letter)] for letter in "ymd")
    century = 2000 if len(year) == 2 else 0
    return date(century + int(year), _month_named(month) or int(month), int(day))


def _month_named(word: str) -> int | None:
    numbers = set()
    for language in _MONTHS:
        for number, name in enumerate(language.split(), start=1):
            if _abbreviates(word, name):
                numbers.add(number)
    return numbers.pop() if len(numbers) == 1 else None


def _weekday(word: str) -> int:
    for number, name in enumerate(_WEEKDAYS):
        if _abbreviates(word, name):
            return number
    raise NotADate(word)


def _abbreviates(word: str, name: str) -> bool:
    return len(word) >= _SHORTEST_NAME and name.startswith(word)


def _in_words(day: date) -> str:
    return f"{day.day} {_ENGLISH_MONTHS.split()[day.month - 1].title()} {day.year}"
