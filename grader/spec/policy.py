"""A course's rules on when and in which form work is handed in."""

from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from typing import Literal

Form = Literal["zip", "tar", "file", "folder"]


@dataclass(frozen=True)
class Policy:
    due: datetime | None = None
    timezone: str = "UTC"
    late: Literal["flag", "reject", "penalty"] = "flag"
    late_cost: Fraction = Fraction(0)  # per day begun
    accept: tuple[Form, ...] = ("zip", "tar", "file", "folder")
    renamed: Fraction = Fraction(0)
    grace_minutes: int = 0  # after a deadline, in which work is still on time
    late_until: datetime | None = None  # late work is rejected after this time,
    late_days: int | None = None  # or after this many days
