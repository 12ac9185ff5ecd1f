"""How the outcome of a case went wrong."""

from typing import Literal, NamedTuple

from grader.plan.case import Case
from grader.runner.messages import Effect
from grader.values.compare import Options

About = Literal["halted", "raised", "not raised", "value", "output", "refused"]


class Mismatch(NamedTuple):
    """The first statement of a case that went wrong."""

    case: Case
    statement: int
    about: About
    expected: Effect
    actual: Effect
    wanted_error: str = ""  # the exception that was to be raised, if any
    checked: bool = False  # by a `check`, so `expected` is only one of many right answers
    shows_output: bool = False  # the fault is in what was printed
    refusal: str = ""  # the `check`'s own words
    options: Options = Options()  # how the values were compared
