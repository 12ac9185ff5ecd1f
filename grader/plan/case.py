"""One input of a test, and what should come of it."""

from dataclasses import dataclass, field
from typing import Any

from grader.runner.messages import Effect, read_effects
from grader.spec.model import Loop
from grader.values.codec import decode


@dataclass(frozen=True)
class CaseRecipe:
    """The expressions from which a test's cases are made."""

    loop: Loop | None = None
    named: tuple[str, ...] = ()  # the variables that a student's process may get
    input: str = ""
    given: dict[str, str] = field(default_factory=dict)
    wanted: tuple[str, ...] = ()
    holds: str = ""


@dataclass(frozen=True)
class Case:
    """Values are held as `grader.values.codec` writes them."""

    variables: str  # those that the call names: the only ones that a student's process gets
    private: str = ""  # the rest, which may well hold the answer
    typed: str = ""
    wanted: str = ""  # in a probe: the value of each design rule's expression
    expected: str = ""  # the reference's outcome
    steps: int = 0  # that the reference took
    given: str = ""  # further inputs, for the driver
    holds: str = ""  # what the output must hold

    @property
    def size(self) -> int:
        return len(self.variables) + len(self.given)

    def scope(self) -> dict[str, Any]:
        return dict(decode(self.variables)) | dict(decode(self.private) if self.private else {})

    def expected_effects(self) -> list[Effect]:
        return read_effects(self.expected.encode("ascii"))
