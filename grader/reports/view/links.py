"""How the class page points to a student."""

from dataclasses import dataclass


@dataclass(frozen=True)
class StudentLink:
    id: str
    page: str = ""  # empty for someone who handed nothing in
