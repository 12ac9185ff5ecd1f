"""Exact points as people read them: rounded once, to two decimals, halves upward."""

from collections.abc import Iterable, Iterator
from fractions import Fraction


def number(points: Fraction) -> int | float:
    hundredths = _hundredths(points)
    return hundredths / 100 if hundredths % 100 else hundredths // 100


def is_round(points: Fraction) -> bool:
    return 100 % points.denominator == 0


def rounded(points: Fraction) -> Fraction:
    return points if is_round(points) else Fraction(_hundredths(points), 100)


def display(points: Fraction) -> str:
    return str(number(points))


def rounded_to_add_up(amounts: Iterable[Fraction]) -> Iterator[Fraction]:
    """Each amount in hundredths, such that together they make the rounded total."""
    exact = shown = Fraction(0)
    for amount in amounts:
        exact += amount
        before, shown = shown, rounded(exact)
        yield shown - before


def percent(share: Fraction) -> str:
    return f"{display(share * 100)}%"


def _hundredths(points: Fraction) -> int:
    return (200 * points.numerator + points.denominator) // (2 * points.denominator)
