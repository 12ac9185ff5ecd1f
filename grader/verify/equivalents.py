"""The author's record of mutants that are no mistakes, each with its reason."""

from dataclasses import dataclass
from pathlib import Path

import yaml

from grader.errors import Fault, Place, SpecError
from grader.spec.course import VARIANTS_FOLDER, Location, read_text
from grader.spec.document import read_document
from grader.spec.scalars import COUNT, TEXT
from grader.spec.shapes import Key, ListOf, Record, Scalar
from grader.verify.mutation import Mutation, normal

_CODE = Scalar("Python", normal, TEXT.json)
_ENTRY = Record(
    "entry",
    {
        "file": Key(TEXT, "The reference's file.", required=True),
        "function": Key(TEXT, "The function that was mutated.", required=True),
        "before": Key(_CODE, "The reference's code.", required=True),
        "after": Key(_CODE, "The mutant's code.", required=True),
        "occurrence": Key(COUNT, "Which one, where the function has this code more than once."),
        "reason": Key(TEXT, "Why the change is no mistake.", required=True),
    },
)


@dataclass(frozen=True)
class Equivalent:
    reason: str
    place: Place


def equivalents_file(location: Location) -> Path:
    return location.reference / VARIANTS_FOLDER / "equivalent.yaml"


def load_equivalents(location: Location) -> dict[Mutation, Equivalent]:
    path, faults = equivalents_file(location), list[Fault]()
    lines = read_text(path).split("\n") if path.exists() else []
    if all(line.lstrip().startswith("#") for line in lines if line.strip()):
        return {}
    document = read_document(path, faults)
    entries = (
        ListOf(_ENTRY, may_be_empty=True).read(document, path.name, faults) if document else ()
    )
    if faults:
        raise SpecError(faults)
    return {
        Mutation(**entry.only("file", "function", "before", "after", "occurrence")): Equivalent(
            entry.get("reason"), entry.place
        )
        for entry in entries or ()
    }


def entry_for(change: Mutation) -> str:
    """YAML to paste. It is refused until its reason has been filled in."""
    fields = {
        key: value for key, value in vars(change).items() if (key, value) != ("occurrence", 1)
    }
    entry = yaml.safe_dump([fields], sort_keys=False, allow_unicode=True, width=float("inf"))
    return f"{entry}  reason:"
