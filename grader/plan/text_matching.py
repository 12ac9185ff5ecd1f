"""How some text, printed or written to a file, is matched against the reference's."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Context, Decimal
from itertools import zip_longest
from typing import Any, Literal, NamedTuple

from grader.plan.case import Case
from grader.values.codec import decode
from grader.values.compare import same

Match = Literal["exact", "words", "numbers"]
LineOrder = Literal["fixed", "any"]
Unit = Literal["text", "word", "number", "line", "value", "pattern"]

# A dash after a word or a number, as in 2024-05 or 7-3, is no sign.
_SIGN = r"(?:(?<![\w)-])-)?"
_FRACTION = r"(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,3}(?![0-9]))?"
_NUMBER = re.compile(rf"{_SIGN}(?:[0-9]+|(?<![\w.])(?=\.[0-9])){_FRACTION}")
_GROUPED_NUMBER = re.compile(
    rf"{_SIGN}[0-9]{{1,3}}(?:,[0-9]{{3}}){{1,20}}(?![0-9]){_FRACTION}|{_NUMBER.pattern}"
)
_WORD = re.compile(r"\S+")
_PIECE = re.compile(r"\w{1,48}|.|", re.DOTALL)
_LINE = re.compile(r"[^\n]+|(?<![^\n])(?=\n)")
_SEARCHED = 10_000  # characters beyond twice the reference's, so that a pattern's time is bounded
_ARITHMETIC = Context(traps=[])


class TextDifference(NamedTuple):
    """The first thing that is wrong in a text."""

    unit: Unit
    wanted: str  # empty if the text has something too many
    found: str = ""  # empty if it lacks something
    start: int = -1  # where `found` stands, or else belongs; -1 for nowhere in particular
    ordinal: int = 0  # of the word or number, from 1


@dataclass(frozen=True)
class Matching:
    match: Match = "exact"
    line_order: LineOrder = "fixed"
    tolerance: float = 0.0
    holds: tuple[object, ...] = ()
    pattern: str = ""

    @property
    def is_exact(self) -> bool:
        return self == Matching(tolerance=self.tolerance)

    def difference(self, expected: str, actual: str) -> TextDifference | None:
        """With `holds` or `pattern`, the rest of the text is free."""
        if expected == actual:
            return None
        if not (self.holds or self.pattern):
            return self._in_whole(expected, actual)
        for value in self.holds:
            # An input that is made up for shrinking may be one that `holds` was not meant for.
            if not self._has(actual, value) and self._has(expected, value):
                return TextDifference("value", str(value))
        return self._in_pattern(expected, actual) if self.pattern else None

    def unfit(self, expected: str) -> str:
        """Why the reference's own text does not pass, if so."""
        for value in self.holds:
            if type(value) not in (str, int, float, Decimal) or not str(value).strip():
                return f"`holds` gives {value!r}, and not some text, a number or a list of them"
            if not self._has(expected, value):
                return f"the reference's output does not hold {value!r}"
        if self.pattern and not self._compiled.search(expected):
            return "nothing in the reference's output matches `pattern`"
        return ""

    def _in_whole(self, expected: str, actual: str) -> TextDifference | None:
        if self.line_order == "any":
            return self._in_lines(expected, actual)
        if self.match == "words":
            return self._in_sequence("word", _WORD, expected, actual)
        if self.match == "numbers":
            # 1,250 may be one number or two.
            as_one = self._in_sequence("number", _GROUPED_NUMBER, expected, actual)
            as_several = self._in_sequence("number", _NUMBER, expected, actual)
            return as_one if as_several else None
        return _in_characters(expected, actual)

    def _in_sequence(
        self, unit: Unit, finder: re.Pattern[str], expected: str, actual: str
    ) -> TextDifference | None:
        pairs = zip_longest(finder.findall(expected), finder.finditer(actual))
        for ordinal, (wanted, found) in enumerate(pairs, 1):
            if found is None:
                return TextDifference(unit, wanted, "", len(actual.rstrip()), ordinal)
            if wanted is None or not self._is_same(unit, wanted, found[0]):
                return TextDifference(unit, wanted or "", found[0], found.start(), ordinal)
        return None

    def _is_same(self, unit: Unit, wanted: str, found: str) -> bool:
        if unit == "word":
            return wanted.casefold() == found.casefold()
        return self._is_close(_number(wanted), _number(found))

    def _is_close(self, wanted: Decimal, found: Decimal) -> bool:
        if wanted == found:
            return True
        if self.tolerance:
            return _ARITHMETIC.subtract(wanted, found).copy_abs() <= Decimal(str(self.tolerance))
        both_whole = wanted == wanted.to_integral_value() and found == found.to_integral_value()
        return not both_whole and same(float(wanted), float(found))

    def _in_lines(self, expected: str, actual: str) -> TextDifference | None:
        """The first line that is too many, or else the first that is missing."""
        wanted, found = list(self._keyed_lines(expected)), list(self._keyed_lines(actual))
        missing, extra = _unmatched(wanted, found), _unmatched(found, wanted)
        if self.match == "numbers":
            missing, extra = self._not_close(missing, extra)
        lacking = _spelt(missing[0][1]) if missing else ""
        if extra:
            line = extra[0][1]
            return TextDifference("line", lacking, _spelt(line), line.start())
        return TextDifference("line", lacking) if missing else None

    def _keyed_lines(self, text: str) -> Iterator["_Line"]:
        for line in _LINE.finditer(text):
            key: tuple[str | Decimal, ...] = (line[0],)
            if self.match == "words":
                key = tuple(line[0].casefold().split())
            elif self.match == "numbers":
                key = tuple(map(_number, _GROUPED_NUMBER.findall(line[0])))
            if key:
                yield key, line

    def _not_close(
        self, missing: list["_Line"], extra: list["_Line"]
    ) -> tuple[list["_Line"], list["_Line"]]:
        """Pair off the lines whose numbers are near enough, until one has no partner."""
        unpaired = sorted(extra, key=lambda line: line[0])
        missing = sorted(missing, key=lambda line: line[0])
        for index, (wanted, _) in enumerate(missing):
            partners = (at for at, line in enumerate(unpaired) if self._are_close(wanted, line[0]))
            partner = next(partners, None)
            if partner is None:
                return missing[index:], unpaired if len(unpaired) == 1 else []
            del unpaired[partner]
        return [], unpaired

    def _are_close(self, wanted: Sequence[Any], found: Sequence[Any]) -> bool:
        return len(wanted) == len(found) and all(map(self._is_close, wanted, found))

    def _has(self, text: str, value: object) -> bool:
        """As a whole: 15 does not hold 5, and `Invalid` does not hold `valid`."""
        if not isinstance(value, str):
            numbers = {*_NUMBER.findall(text), *_GROUPED_NUMBER.findall(text)}
            return any(self._is_close(_number(str(value)), _number(found)) for found in numbers)
        if self.match != "exact":
            text, value = (" ".join(each.casefold().split()) for each in (text, value))
        before = r"(?<!\w)" if re.match(r"\w", value) else ""
        after = r"(?!\w)" if re.match(r"\w", value[-1:]) else ""
        if value[:1].isdigit():
            before += r"(?<![0-9]\.)(?<!(?<![\w)-])-)"
        if value[-1:].isdigit():
            after += r"(?!\.[0-9])"
        return re.search(before + re.escape(value) + after, text) is not None

    def _in_pattern(self, expected: str, actual: str) -> TextDifference | None:
        """What the pattern's groups find must match what they find in the reference's text."""
        wanted = list(self._compiled.finditer(expected))
        found = list(self._compiled.finditer(actual, 0, 2 * len(expected) + _SEARCHED))
        if wanted and not found:
            return TextDifference("pattern", wanted[0][0])
        if not self._compiled.groups:
            return None
        each_group = Matching(self.match, tolerance=self.tolerance)
        if self.line_order == "any":
            wanted, found = (sorted(each, key=_groups_folded) for each in (wanted, found))
        for one, other in zip_longest(wanted, found):
            if other is None:
                return TextDifference("pattern", one[0])
            if one is None or any(map(each_group.difference, one.groups(""), other.groups(""))):
                return TextDifference("pattern", one[0] if one else "", other[0], other.start())
        return None

    @property
    def _compiled(self) -> re.Pattern[str]:
        any_case = re.IGNORECASE if self.match != "exact" else 0
        return re.compile(self.pattern, re.MULTILINE | any_case)


_Line = tuple[tuple[str | Decimal, ...], re.Match[str]]


def values_to_hold(case: Case) -> tuple[object, ...]:
    value = decode(case.holds)["holds"] if case.holds else ()
    return tuple(value) if isinstance(value, list | tuple) else (value,)


def has_numbers(text: str) -> bool:
    return _NUMBER.search(text) is not None


def _number(text: str) -> Decimal:
    return Decimal(text.replace(",", ""))


def _groups_folded(match: re.Match[str]) -> list[str]:
    return [group.casefold() for group in match.groups("")]


def _spelt(line: re.Match[str]) -> str:
    return line[0] or "\n"


def _unmatched(lines: list[_Line], others: list[_Line]) -> list[_Line]:
    left = Counter(key for key, _ in others)
    unmatched = []
    for line in lines:
        left[line[0]] -= 1
        if left[line[0]] < 0:
            unmatched.append(line)
    return unmatched


def _in_characters(expected: str, actual: str) -> TextDifference:
    """The difference is widened to a whole word, which is easier to see."""
    pairs = enumerate(zip_longest(expected, actual))
    start = next(at for at, (one, other) in pairs if one != other)
    in_word = actual[start : start + 1].isalnum() and expected[start : start + 1].isalnum()
    first = start
    while in_word and start - first < 24 and first and actual[first - 1].isalnum():
        first -= 1
    wanted, found = (_PIECE.match(text, first) for text in (expected, actual))
    assert wanted is not None and found is not None
    if first + len(found[0]) <= start:
        return TextDifference("text", expected[start : start + 1], actual[start : start + 1], start)
    return TextDifference("text", wanted[0], found[0], first)
