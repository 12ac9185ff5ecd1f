"""Gradescope: its export of submissions, and its autograder bundle.

The export has a folder for each submission, and one YAML file that says whose each is.
"""

import io
import json
import re
from collections.abc import Iterator, Sequence
from datetime import datetime, tzinfo
from fractions import Fraction
from pathlib import Path
from typing import Any

from grader.errors import UserError
from grader.files import write_file
from grader.intake import names, tree
from grader.intake.ids import name_as_id
from grader.intake.limits import Refusal
from grader.intake.model import Person
from grader.intake.tree import Entry, File, Folder
from grader.scoring.points import display
from grader.spec.model import AssignmentSpec
from grader.systems.download import DownloadContext, DownloadPiece, Owner
from grader.systems.entry_scripts import APOLOGY, script
from grader.systems.model import BundleFormat, CourseSystem, DownloadFormat
from grader.zipping import zipped

_METADATA = "submission_metadata.yml"
_UNUSED = (":results", ":history")  # nearly all of the file
_TIME = re.compile(r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.\d+)? ?(Z|UTC|[+-]\d\d:?\d\d)?")


def read_download(entries: Sequence[Entry], context: DownloadContext) -> list[DownloadPiece]:
    metadata = next((entry for entry in entries if entry.name == _METADATA), None)
    if not isinstance(metadata, File):
        return []
    by_name = {entry.name: entry for entry in entries}
    pieces = []
    for name, record in _load(metadata).items():
        fields = record if isinstance(record, dict) else {}
        entry = by_name.get(name)
        number = re.search(r"\d{1,18}", name)
        pieces.append(
            DownloadPiece(
                _owner(name, fields.get(":submitters")),
                name,
                (entry,) if entry else (),
                _time(_text(fields.get(":created_at")), context.zone),
                version=int(number[0]) if number else 0,
                unpacked=isinstance(entry, Folder),
            )
        )
    return pieces


def _owner(name: str, submitters: object) -> Owner:
    listed = submitters if isinstance(submitters, list) else []
    people = [_person(fields) for fields in listed if isinstance(fields, dict)]
    people.sort(key=lambda person: (person.email, person.name))
    short = "+".join(p.email.partition("@")[0] or name_as_id(p.name) for p in people)
    full = "+".join(p.email or f"{name_as_id(p.name)}-{p.student_id or name}" for p in people)
    return Owner((short or names.split_extension(name)[0], full or name), tuple(people))


def _person(fields: dict[str, object]) -> Person:
    name, email, sid = (_text(fields.get(key)) for key in (":name", ":email", ":sid"))
    return Person(name=name, email=email, student_id=sid)


def _text(value: object) -> str:
    return names.tidy(value) if isinstance(value, str) else ""


def _time(text: str, zone: tzinfo) -> datetime | None:
    match = _TIME.fullmatch(text)
    if not match:
        return None
    day, clock, offset = match.groups("")
    try:
        if not offset:
            return datetime.fromisoformat(f"{day} {clock}").replace(tzinfo=zone)
        time = datetime.strptime(day + clock + offset.replace("UTC", "Z"), "%Y-%m-%d%H:%M:%S%z")
        return time.astimezone(zone)
    except (ValueError, OverflowError):
        return None


class _OneDocument:
    """The metadata without the document marks that some exports have between their entries."""

    def __init__(self, lines: io.TextIOBase) -> None:
        self._lines = (line for line in lines if line.rstrip() not in ("...", "---"))

    def read(self, _size: int = -1) -> str:
        return next(self._lines, "")


def _load(metadata: File) -> dict[str, object]:
    import yaml

    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        with io.TextIOWrapper(tree.open_origin(metadata.origin()), "utf-8-sig", "replace") as text:
            events = yaml.parse(_OneDocument(text), loader)
            start = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
            records = _value(start, events, {}) if start else None
    except (yaml.YAMLError, Refusal, OSError, RecursionError) as error:
        raise _unusable(" ".join(str(error).split())) from error
    if not isinstance(records, dict):
        raise _unusable("it lists no submissions")
    return records


def _value(event: Any, events: Iterator[Any], anchors: dict[str, object]) -> object:
    """Builds values from the parser's events, so that a large class is never in memory whole."""
    import yaml

    value: object
    if isinstance(event, yaml.AliasEvent):
        return anchors.get(event.anchor or "")
    if isinstance(event, yaml.ScalarEvent):
        value = None if not event.style and event.value in ("null", "~") else event.value
    else:
        items = []
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            items.append(_value(inner, events, anchors))
        if isinstance(event, yaml.MappingStartEvent):
            pairs = zip(items[::2], items[1::2], strict=True)
            value = {_text(key): item for key, item in pairs if key not in _UNUSED}
        else:
            value = items
    if event.anchor:
        anchors[event.anchor] = value
    return value


def _unusable(cause: str) -> UserError:
    return UserError(
        f"Gradescope's {_METADATA} cannot be read ({cause}), and only it says whose work is whose. "
        "Export the submissions again."
    )


def write_bundle(files: dict[str, bytes], assignment: AssignmentSpec, out: Path) -> list[str]:
    if out.is_dir():
        raise UserError(f"{out} is a folder. Give --out a file's name, such as autograder.zip.")
    scripts = {name: script(name) for name in ("run_autograder", "setup.sh")}
    # With no score anywhere, Gradescope has an autograder's error to show, and not a zero.
    unfinished = json.dumps({"output": APOLOGY, "output_format": "text"})
    files = files | scripts | {"unfinished.json": unfinished.encode()}
    write_file(out, zipped(files, executable=scripts))
    tested = (part.points for part in assignment.parts if not (part.manual or part.bonus))
    steps = [
        f"Wrote {out}. Upload it to Gradescope as the assignment's autograder.",
        "Choose Ubuntu 22.04 or later as the base image. The grader needs Python 3.10 or later, "
        "which older images lack.",
        f"Set the autograder's points to {display(sum(tested, Fraction()))}.",
    ]
    if manual := [part for part in assignment.parts if part.manual]:
        listed = ", ".join(f"{part.id} ({display(part.points)})" for part in manual)
        steps.append(f"Add these for manual grading: {listed}.")
    return steps


SYSTEM = CourseSystem(
    "gradescope",
    DownloadFormat(read_download, own_files=(_METADATA,)),
    bundle=BundleFormat(write_bundle, default_seconds=540, can_hide_tests=True),  # of its 600
)
