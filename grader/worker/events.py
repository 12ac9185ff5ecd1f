"""What a worker tells the judge between outcomes. The judge checks each against its annotations."""

from collections.abc import Callable
from typing import Any, NamedTuple

# A use that every case is said to have, where a function called itself while the file loaded.
RECURSION_WHILE_LOADING = "recursion while loading"


class Starting(NamedTuple):
    """A top-level statement is about to run."""

    file: str
    line: int


class Skipped(NamedTuple):
    """A top-level statement did not run to its end."""

    file: str
    line: int
    halted: str
    error: list[Any]


class Ask(NamedTuple):
    """The judge is to answer for a helper."""

    helper: str
    arguments: str


class Use(NamedTuple):
    what: str
    file: str
    line: int
    within: tuple[str, ...]  # the watched regions that were running


class Seen(NamedTuple):
    """The watched uses of one case, in the order in which each first happened."""

    uses: list[Use]


class Steps(NamedTuple):
    used: int


class Work(NamedTuple):
    """All the work of a case, built-ins' included, and the line that did most of it."""

    total: int
    file: str
    line: int
    at_line: int


class Changed(NamedTuple):
    """A case's variable was changed. The place is known only if the run was asked to trace it."""

    variable: str
    file: str
    line: int


class HelperCalled(NamedTuple):
    helper: str
    arguments: tuple[Any, ...]
    file: str
    line: int


class Made(NamedTuple):
    """A function returned or filled `value`, having been given `inputs`."""

    function: str
    value: object
    inputs: list[Any]
    file: str
    line: int


class AppliedTo(NamedTuple):
    """A watched method's object, or a watched function's first argument."""

    use: str
    value: object


class Forced(NamedTuple):
    """An answer was changed on purpose, to see whether anything depends on it."""


class Misuse(NamedTuple):
    """A value of an abstract type was used other than through its selectors."""

    how: str
    detail: str
    file: str
    line: int


class Selected(NamedTuple):
    """A value of an abstract type was used properly."""


class Done(NamedTuple):
    """Ends the answer to a request."""


class StillClean(NamedTuple):
    """Ends the answer to a batch that has left the process as it found it."""


Event = tuple[Any, ...]
Report = Callable[[Event], None]

# Each event's name on the pipe.
NAMES: dict[type[Event], str] = {
    Starting: "at",
    Skipped: "skipped",
    Ask: "ask",
    Seen: "seen",
    Steps: "steps",
    Work: "work",
    Changed: "changed",
    HelperCalled: "helper",
    Made: "made",
    AppliedTo: "subject",
    Forced: "forced",
    Misuse: "misuse",
    Selected: "selected",
    Done: "done",
    StillClean: "clean",
}
