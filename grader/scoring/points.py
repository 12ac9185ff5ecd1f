"""Exact points as people read them: rounded once, to two decimals, halves upward."""

import math
from fractions import Fraction


def number(points: Fraction) -> int | float:
    hundredths = math.floor(points * 100 + Fraction(1, 2))
    return hundredths / 100 if hundredths % 100 else hundredths // 100


def display(points: Fraction) -> str:
    return str(number(points))


def percent(share: Fraction) -> str:
    return f"{display(share * 100)}%"
