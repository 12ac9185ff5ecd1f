"""The folder that `grade` writes. Only what is under `students/` is fit to give to students."""

import contextlib
import os
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from grader.errors import UserError
from grader.files import as_bytes, remove_drafts, write_file
from grader.identity import code_digest
from grader.intake.model import Person
from grader.plan.model import digest_of
from grader.records import NewerFormat, from_json, to_json
from grader.reports.class_page import class_page
from grader.reports.class_record import ClassRecord, ClassSettings, Stamp
from grader.reports.repair_files import RepairFiles
from grader.reports.result import result_json
from grader.reports.rows import Row, row_of
from grader.reports.sheet import grade_sheet
from grader.reports.student import both_pages
from grader.scoring.model import Grade, Judged
from grader.spec.model import AssignmentSpec

Record = TypeVar("Record")

_FORMAT = 1
_FORMAT_NUMBER = re.compile(rb'\s*\{\s*"format":\s*(\d{1,9})')


class NeedsRegrade(UserError):
    """What is stored about a hand-in can no longer be scored."""


@dataclass(frozen=True)
class Basis:
    """What a hand-in was judged by, as digests."""

    tests: str = ""
    cases: str = ""
    work: str = ""  # as in a `Stamp`


@dataclass(frozen=True)
class StoredHandIn:
    format: int
    judged: Judged
    basis: Basis = Basis()

    @staticmethod
    def of(judged: Judged, basis: Basis) -> "StoredHandIn":
        return StoredHandIn(_FORMAT, judged, basis)


class ReportFolder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.staff = root / "staff"
        self.judged = self.staff / "judged"
        self.repairs = RepairFiles(self.staff)
        self._sheet = root / "grades.csv"
        self._page = root / "index.html"
        self._record = self.staff / "class.json"
        self._settings = self.staff / "settings.json"

    def save(self, grade: Grade) -> Row:
        """Write all of one student's files. Several processes may save different students."""
        self.store(StoredHandIn.of(grade.judged, Basis()))
        self.write_pages(grade)
        return row_of(grade)

    def store(self, stored: StoredHandIn) -> int:
        """Write the findings, and give their checksum."""
        return _write(self._findings_file(stored.judged.receipt.id), to_json(stored))

    def write_pages(self, grade: Grade) -> list[int]:
        """Write what is made from the findings, and give each file's checksum."""
        for_student, for_staff = both_pages(grade)
        contents = for_staff, for_student, result_json(grade)
        return list(map(_write, self._page_files(grade.id), contents))

    def checksums(self, id: str) -> list[int | None]:
        """Of the findings and then the pages, as they are on disk now."""
        return list(map(_checksum, self._files(id)))

    def ids(self) -> set[str]:
        """Everyone who has findings or a result here, whatever the class record says."""
        ids = {path.stem for path in self.judged.glob("*.json")}
        with contextlib.suppress(OSError):
            others = set(os.listdir(self.root / "students")) - ids
            ids |= {id for id in others if (self.root / "students" / id / "result.json").is_file()}
        return ids

    def stored(self) -> Iterator[Judged]:
        """Every hand-in that was saved here, by ID."""
        for id in sorted(self.ids(), key=lambda id: (id.casefold(), id)):
            yield self.load(id).judged

    def load(self, id: str) -> StoredHandIn:
        return self.load_with_checksum(id)[0]

    def load_with_checksum(self, id: str) -> tuple[StoredHandIn, int]:
        path = self._findings_file(id)
        try:
            data = path.read_bytes()
            stored = _parse(StoredHandIn, data, path)
            if stored.format == _FORMAT and stored.judged.receipt.id == id:
                return stored, zlib.crc32(data)
            cause = f"{path} is damaged"
        except FileNotFoundError:
            cause = f"{self.root} holds no graded hand-in with the ID {id!r}"
        except OSError as error:
            cause = f"Cannot read {path}: {error.strerror}"
        except ValueError:
            cause = f"{path} is damaged"
        raise NeedsRegrade(f"{cause}. Run `grader grade` on the hand-ins to write it anew.")

    def finish(
        self,
        assignment: AssignmentSpec,
        rows: Sequence[Row],
        missing: Sequence[Person] = (),
        *,
        stamps: Mapping[str, Stamp] | None = None,
        settings: ClassSettings | None = None,
    ) -> None:
        """Write the class's files, if they are stale. `missing` have handed nothing in."""
        rows = tuple(sorted(rows, key=lambda row: (row.id.casefold(), row.id)))
        stamps = dict(sorted((stamps or {}).items()))
        record = ClassRecord(_FORMAT, rows, tuple(missing), stamps, "", settings or ClassSettings())

        has_similar = (self.staff / "similar.html").is_file()

        def stamped(*checksums: int | None) -> ClassRecord:
            digest = digest_of(assignment, code_digest(), has_similar, checksums)
            return replace(record, class_outputs=digest)

        if stamped(_checksum(self._sheet), _checksum(self._page)) != self.record():
            sheet = _write(self._sheet, grade_sheet(assignment, rows, missing))
            page = _write(
                self._page, class_page(assignment, rows, missing, has_similar=has_similar)
            )
            write_file(self._record, to_json(stamped(sheet, page)))

    def link_similar(self, assignment: AssignmentSpec) -> None:
        """Draw the class page again from its stored rows, with a link to staff/similar.html."""
        record = self.record()
        _write(self._page, class_page(assignment, record.rows, record.missing, has_similar=True))

    def record(self) -> ClassRecord:
        """That of the last `finish`; an empty one if there was none, or it is damaged."""
        try:
            return _parse_record(self._record.read_bytes(), self._record)
        except (OSError, ValueError):
            return ClassRecord(_FORMAT)

    def rows(self) -> list[Row]:
        return list(self.record().rows)

    def missing(self) -> list[Person]:
        """Who had handed nothing in at the last `finish`."""
        return list(self.record().missing)

    def settings(self) -> ClassSettings:
        with contextlib.suppress(OSError, ValueError):
            return _parse(_StoredSettings, self._settings.read_bytes(), self._settings).settings
        record = self.record()
        if record.class_outputs:
            return record.settings
        if self._settings.exists():
            raise UserError(
                f"{self._settings} is damaged. Delete it and run `grader grade` on all the "
                "hand-ins, with the --due and --roster that you gave before, if any."
            )
        return _first_release_settings(self.staff)

    def keep_settings(self, settings: ClassSettings) -> None:
        content = to_json(_StoredSettings(_FORMAT, settings))
        if _checksum(self._settings) != zlib.crc32(as_bytes(content)):
            write_file(self._settings, content)
            for name in ("scored.json", "stamps.json"):  # the first release's
                (self.staff / name).unlink(missing_ok=True)

    def remove_drafts(self) -> None:
        """Only while no other command can be writing here."""
        remove_drafts(self.root / "students")
        remove_drafts(self.staff)

    def _files(self, id: str) -> list[str]:
        """The findings, then the pages. Making a Path would take longer than reading its file."""
        root, name = self.root, _file_name(id)
        return [
            f"{root}/staff/judged/{name}.json",
            f"{root}/staff/reports/{name}.html",
            f"{root}/students/{name}/report.html",
            f"{root}/students/{name}/result.json",
        ]

    def _findings_file(self, id: str) -> Path:
        return Path(self._files(id)[0])

    def _page_files(self, id: str) -> list[Path]:
        return [Path(file) for file in self._files(id)[1:]]


@dataclass(frozen=True)
class _StoredSettings:
    format: int
    settings: ClassSettings


@dataclass(frozen=True)
class _FirstReleaseStudent:
    fingerprint: str = ""
    due: datetime | None = None


@dataclass(frozen=True)
class _FirstReleaseClass:
    students: dict[str, _FirstReleaseStudent] = field(default_factory=dict)
    roster: tuple[Person, ...] = ()


def _first_release_settings(staff: Path) -> ClassSettings:
    try:
        scored = from_json(_FirstReleaseClass, (staff / "scored.json").read_bytes())
    except (OSError, ValueError):
        return ClassSettings()
    dues = {id: student.due for id, student in scored.students.items() if student.due}
    return ClassSettings(scored.roster, dues)


@lru_cache(maxsize=1)  # one command asks several times, and parsing costs far more than reading
def _parse_record(data: bytes, path: Path) -> ClassRecord:
    return _parse(ClassRecord, data, path)


def _parse(kind: type[Record], data: bytes, path: Path) -> Record:
    """Raises ValueError for damage, which can be mended, and UserError for a newer format."""
    newer = UserError(
        f"{path} was written by a newer grader, so update the grader. "
        "If yours is the newest, delete that file and run `grader grade` again."
    )
    number = _FORMAT_NUMBER.match(data)
    if number and int(number[1]) > _FORMAT:
        raise newer
    try:
        return from_json(kind, data)
    except NewerFormat as error:
        raise newer from error


def _write(path: Path, content: str | bytes) -> int:
    data = as_bytes(content)
    write_file(path, data)
    return zlib.crc32(data)


def _checksum(path: str | Path) -> int | None:
    try:
        with open(path, "rb", buffering=0) as file:
            return zlib.crc32(file.read())
    except OSError:
        return None


def _file_name(id: str) -> str:
    if id in ("", ".", "..") or any(character in id for character in "/\\\0"):
        raise UserError(f"{id!r} cannot be a student's ID. The IDs are listed in grades.csv.")
    return id
