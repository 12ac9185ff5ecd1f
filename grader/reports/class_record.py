"""What a reports folder keeps about its class, so that a later command can go on from there."""

from dataclasses import dataclass, field
from datetime import datetime

from grader.intake.model import Person
from grader.reports.rows import Row


@dataclass(frozen=True)
class Origin:
    """Where a hand-in lay."""

    place: str = ""  # the folder or download, from the course's folder
    name: str = ""


@dataclass(frozen=True)
class ClassSettings:
    """What runs of `grade` were given. No other file could tell it again."""

    roster: tuple[Person, ...] = ()
    dues: dict[str, datetime] = field(default_factory=dict)  # the --due of each student's run
    origins: dict[str, Origin] = field(default_factory=dict)
    cases: str = ""  # a digest of the last run's cases and expected outcomes
    unfinished: tuple[str, ...] = ()  # the IDs of runs that have begun and not ended
    identities: dict[str, tuple[Person, ...]] = field(default_factory=dict)  # from the roster


@dataclass(frozen=True)
class Stamp:
    """A student's outputs are stale unless `outputs` comes out the same today."""

    outputs: str  # a digest of their files, and of the spec, marks and deadline behind them
    work: str = ""  # a digest of the hand-in and the plan; empty if a rerun could find otherwise


@dataclass(frozen=True)
class ClassRecord:
    """The one record of which outputs are stale. When it is lost, they all are."""

    format: int
    rows: tuple[Row, ...] = ()
    missing: tuple[Person, ...] = ()
    stamps: dict[str, Stamp] = field(default_factory=dict)
    class_outputs: str = ""  # as a stamp's `outputs`, for the sheet and the class page
    settings: ClassSettings = field(
        default_factory=ClassSettings
    )  # a copy, should their own file be lost
