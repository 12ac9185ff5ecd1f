"""The two ways in which a command can go wrong, and the exit code of each."""

from collections.abc import Iterable
from dataclasses import dataclass


class UserError(Exception):
    """Bad usage or input (exit code 2). The message gives the cause and the next step."""

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of a traceback, which would bury the message."""
        return str(self).split("\n")


class GraderError(Exception):
    """A fault of the grader or the machine (exit code 3). Never counted against a student."""


@dataclass(frozen=True, order=True)
class Place:
    """A line of one of the author's files."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True, order=True)
class Fault:
    place: Place
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


class SpecError(UserError):
    """Everything that is wrong with a spec, at once."""

    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = tuple(sorted(set(faults)))
        super().__init__(self.faults)

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))
