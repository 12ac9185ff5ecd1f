"""Decimals, fractions, dates and times. Their modules are imported only when one is read."""

from typing import Any

from grader.values.protocol import (
    Difference,
    MatchOutline,
    Options,
    Oversized,
    Printer,
    ValueType,
    View,
    Writing,
    checked,
    is_a,
    loaded,
)
from grader.values.types.scalars import position

_LONGEST_TERM = 1 << 17  # bits; reducing a much longer fraction takes minutes
_FIELDS = {
    "datetime": ("year", "month", "day", "hour", "minute", "second", "microsecond"),
    "date": ("year", "month", "day"),
    "time": ("hour", "minute", "second", "microsecond"),
    "timedelta": ("days", "seconds", "microseconds"),
}


class ExactNumbers(ValueType):
    """They must be equal, unless the test gives a tolerance."""

    tags = ("decimal", "fraction")
    kinds = ("decimal.Decimal", "fractions.Fraction")

    def write(self, value: Any, writing: Writing) -> tuple[str, Any]:
        if _is_decimal(value):
            return "decimal", loaded("decimal.Decimal").__str__(value)
        terms = [value.numerator, value.denominator]
        if _too_long(terms):
            raise Oversized
        return "fraction", terms

    def read(self, tag: str, content: Any) -> Any:
        from decimal import Decimal
        from fractions import Fraction

        if tag == "decimal":
            return Decimal(str.replace(content, "sNaN", "NaN"))  # which would raise when compared
        if _too_long(checked(content, int, int)) or not content[1]:
            raise ValueError("not a value: no such fraction")
        return Fraction(*content)

    def compare(self, expected: Any, actual: Any, options: Options) -> Difference | None:
        if expected == actual or (expected != expected and actual != actual):
            return None
        try:
            margin = type(expected)(str(options.tolerance))
            if margin and abs(expected - actual) <= margin:
                return None
        except ArithmeticError:  # one is not a number, or is vast
            pass
        return Difference(expected, actual)

    def outline(self, value: Any, options: Options) -> MatchOutline:
        vast = value == value and not -(10**300) < value < 10**300
        return MatchOutline(number=0.0 if vast else position(float(value)))

    def show(self, value: Any, printer: Printer) -> str:
        if _is_decimal(value):
            return repr(value)
        return f"Fraction({printer.show(value.numerator)}, {printer.show(value.denominator)})"

    def import_line(self, value: Any) -> str | None:
        return f"from {type(value).__module__} import {type(value).__name__}"

    def view(self, value: Any) -> View | None:
        if not _is_decimal(value):
            return View((value.numerator, value.denominator), lambda t: self.read("", t[:2]))
        if not value.is_finite():
            return None
        exponent = value.as_tuple().exponent
        digits = int(value.scaleb(-exponent))
        return View(digits, lambda edited: type(value)(edited).scaleb(exponent))


class Times(ValueType):
    """A time zone crosses the pipe as its offset."""

    tags = tuple(_FIELDS)
    kinds = tuple(f"datetime.{name}" for name in _FIELDS)

    def write(self, value: Any, writing: Writing) -> tuple[str, Any]:
        tag = next(name for name in _FIELDS if is_a(type(value), f"datetime.{name}"))
        offset = value.utcoffset() if "hour" in _FIELDS[tag] else None
        return tag, [offset, *(getattr(value, field) for field in _FIELDS[tag])]

    def read(self, tag: str, content: Any) -> Any:
        import datetime

        offset, *numbers = content
        fields = dict(zip(_FIELDS[tag], numbers, strict=True))
        if offset is not None:
            fields["tzinfo"] = datetime.timezone(offset)
        return getattr(datetime, tag)(**fields)

    def outline(self, value: Any, options: Options) -> MatchOutline:
        return MatchOutline(value)

    def import_line(self, value: Any) -> str | None:
        return "import datetime"

    def view(self, value: Any) -> View:
        tag, (offset, *numbers) = self.write(value, Writing(stored=True))

        def rebuild(edited: tuple[int, ...]) -> Any:
            try:
                return self.read(tag, [offset, *edited])
            except OverflowError as error:
                raise ValueError("no such time") from error

        return View(tuple(numbers), rebuild)


def _is_decimal(value: Any) -> bool:
    return is_a(type(value), "decimal.Decimal")


def _too_long(terms: list[int]) -> bool:
    return any(int(term).bit_length() > _LONGEST_TERM for term in terms)
