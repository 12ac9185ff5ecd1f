"""What an export is."""

import typing
from dataclasses import dataclass
from typing import Literal

Target = Literal["autolab", "canvas", "moodle", "blackboard", "brightspace"]
TARGETS: tuple[Target, ...] = typing.get_args(Target)


@dataclass(frozen=True)
class Export:
    content: bytes
    count: int  # of the people who get a grade
    layout: str  # a sentence on where the grades went, for staff to check
    feedback: bytes = b""  # a zip of the reports, where the system takes one
    warnings: tuple[str, ...] = ()
