"""Exact points as people read them: rounded once, to two decimals, halves upward."""

from fractions import Fraction


def number(points: Fraction) -> int | float:
    hundredths = (200 * points.numerator + points.denominator) // (2 * points.denominator)
    return hundredths / 100 if hundredths % 100 else hundredths // 100


def display(points: Fraction) -> str:
    return str(number(points))


def percent(share: Fraction) -> str:
    return f"{display(share * 100)}%"
