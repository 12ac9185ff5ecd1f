"""What `grader repair` found for one hand-in. It never bears on a score.

All of it is for staff, until `reports.visibility` has chosen what a student may see.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Hunk:
    """Some lines in the place of others. Lines are numbered as in the file that was handed in."""

    line: int  # the first that is removed; or else the one after which lines are added
    removed: tuple[str, ...] = ()
    added: tuple[str, ...] = ()
    cell: int = 0  # in a notebook: the cell that has `line`
    line_in_cell: int = 0


@dataclass(frozen=True)
class Repair:
    """A change with which one part passes. It has no hunks if those `after` are all it needs."""

    part: str
    file: str
    hunks: tuple[Hunk, ...] = ()
    tokens: int = 0  # changed, added or removed
    after: tuple[str, ...] = ()  # the parts whose repairs it relies on
    fresh_cases: int = 0  # that it passed, and that the search had not seen
    pattern: str = ""  # equal for the same change, whatever the variables are called
    by_classmate: bool = False  # it may hold a classmate's code
    secret: bool = False  # only a secret test shows that some of it is needed


@dataclass(frozen=True)
class StoredRepairs:
    format: int
    findings: int  # the checksum of the stored findings that they were made for
    repairs: tuple[Repair, ...] = ()
