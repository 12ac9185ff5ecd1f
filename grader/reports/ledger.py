"""What a folder of reports was last made with, so that a later command can go on from there."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from grader.files import write_file
from grader.intake.model import Person
from grader.records import from_json, to_json

_FILE = "scored.json"


@dataclass(frozen=True)
class Scored:
    """What one student's outputs were last made with."""

    fingerprint: str = ""
    due: datetime | None = None  # the flag, which a run of other students leaves alone


@dataclass(frozen=True)
class Ledger:
    students: dict[str, Scored] = field(default_factory=dict)
    roster: tuple[Person, ...] = ()

    @staticmethod
    def read(folder: Path) -> "Ledger":
        """An empty one if it is absent or damaged, so that everything counts as out of date."""
        try:
            return from_json(Ledger, (folder / _FILE).read_bytes())
        except (OSError, ValueError):
            return Ledger()

    def write(self, folder: Path) -> None:
        write_file(folder / _FILE, to_json(self))
