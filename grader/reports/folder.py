"""The folder that `grade` writes. Only what is under `students/` is fit to give to students."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from grader.errors import UserError
from grader.files import write_file
from grader.intake.model import Person
from grader.records import from_json, to_json
from grader.reports.class_page import class_page
from grader.reports.result import result_json
from grader.reports.rows import Row, row_of
from grader.reports.sheet import grade_sheet
from grader.reports.student import both_pages
from grader.scoring.model import Grade, Judged
from grader.spec.model import Assignment

__all__ = ["ReportFolder", "Row"]

_FORMAT = 1


@dataclass(frozen=True)
class _StoredHandIn:
    format: int
    judged: Judged


@dataclass(frozen=True)
class _StoredClass:
    format: int
    rows: tuple[Row, ...] = ()
    missing: tuple[Person, ...] = ()


class ReportFolder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._sheet = root / "grades.csv"
        self._page = root / "index.html"
        self._judged = root / "staff" / "judged"
        self._class = root / "staff" / "class.json"

    def save(self, grade: Grade) -> Row:
        """Write one student's files. Several processes may save different students at once."""
        for_student, for_staff = both_pages(grade)
        record = to_json(_StoredHandIn(_FORMAT, grade.judged))
        contents = (record, for_staff, for_student, result_json(grade))
        for path, content in zip(self._files(grade.id), contents, strict=True):
            write_file(path, content)
        return row_of(grade)

    def holds(self, id: str) -> bool:
        """Whether all of a student's files are there."""
        return all(path.is_file() for path in self._files(id))

    def is_finished(self) -> bool:
        """Whether the class's files are there, and unchanged since the last `finish`."""
        try:
            written = self._class.stat().st_mtime_ns
            return all(path.stat().st_mtime_ns <= written for path in (self._sheet, self._page))
        except OSError:
            return False

    def finish(
        self, assignment: Assignment, rows: Sequence[Row], missing: Sequence[Person] = ()
    ) -> None:
        """Write what is about the whole class. `missing` are those who handed nothing in."""
        rows = tuple(sorted(rows, key=lambda row: (row.id.casefold(), row.id)))
        write_file(self._sheet, grade_sheet(assignment, rows, missing))
        has_similar = (self.root / "staff" / "similar.html").is_file()
        write_file(self._page, class_page(assignment, rows, missing, has_similar=has_similar))
        write_file(self._class, to_json(_StoredClass(_FORMAT, rows, tuple(missing))))

    def stored(self) -> Iterator[Judged]:
        """Every hand-in that was saved here, by ID."""
        ids = (path.stem for path in self._judged.glob("*.json"))
        return map(self.load, sorted(ids, key=lambda id: (id.casefold(), id)))

    def load(self, id: str) -> Judged:
        path = self._judged / f"{_file_name(id)}.json"
        try:
            stored = from_json(_StoredHandIn, path.read_bytes())
        except FileNotFoundError:
            cause = f"{self.root} holds no graded hand-in with the ID {id!r}"
        except OSError as error:
            cause = f"Cannot read {path}: {error.strerror}"
        except ValueError:
            cause = f"{path} is damaged, or comes from another version of the grader"
        else:
            if stored.format == _FORMAT:
                return stored.judged
            cause = f"{path} comes from another version of the grader"
        raise UserError(f"{cause}. Run `grader grade` on the hand-ins to write it anew.")

    def rows(self) -> list[Row]:
        """The rows of the last `finish`; none if there was none, or its record is damaged."""
        return list(self._last_class().rows)

    def missing(self) -> list[Person]:
        """Who had handed nothing in at the last `finish`."""
        return list(self._last_class().missing)

    def _files(self, id: str) -> tuple[Path, ...]:
        own = self.root / "students" / _file_name(id)
        staff_page = self.root / "staff" / "reports" / f"{id}.html"
        return self._judged / f"{id}.json", staff_page, own / "report.html", own / "result.json"

    def _last_class(self) -> _StoredClass:
        try:
            stored = _parsed_class(self._class.read_bytes())
        except (OSError, ValueError):
            return _StoredClass(_FORMAT)
        return stored if stored.format == _FORMAT else _StoredClass(_FORMAT)


@lru_cache(maxsize=1)  # one command asks several times, and parsing costs far more than reading
def _parsed_class(data: bytes) -> _StoredClass:
    return from_json(_StoredClass, data)


def _file_name(id: str) -> str:
    if id in ("", ".", "..") or any(character in id for character in "/\\\0"):
        raise UserError(f"{id!r} cannot be a student's ID. The IDs are listed in grades.csv.")
    return id
