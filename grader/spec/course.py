"""Finds a course, its assignments and the files that go with them."""

import codecs
import contextlib
import os
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from grader.errors import Fault, Place, SpecError, UserError
from grader.spec.model import Materials
from grader.spec.wording import listed, quoted, suggestion

ASSIGNMENT_FILE = "assignment.yaml"
SUPPORT_FILE = "support.py"
VARIANTS_FOLDER = "variants"
CACHE_FOLDER = ".grader-cache"

_LITTER = frozenset(
    {"__pycache__", "__macosx", ".ds_store", "thumbs.db", "desktop.ini", ".git", ".gitkeep"}
    | {".ipynb_checkpoints", ".mypy_cache", ".pytest_cache", ".ruff_cache"}
)


@dataclass(frozen=True)
class Location:
    course: Path
    spec: Path
    reference: Path

    @property
    def name(self) -> str:
        return self.spec.name


def find_course(start: Path) -> Path:
    """The nearest folder at or above `start` that has assignments, or at least a specs/."""
    start = _absolute(start)
    candidates = [folder for folder in (start, *start.parents) if os.path.isdir(folder / "specs")]
    if not candidates:
        raise UserError(
            f"No course found: neither {start} nor a folder above it has a specs/ folder. "
            "Go to your course, name it with --course DIR, or make one with `grader new DIR`."
        )
    return next(filter(assignments, candidates), candidates[0])


def assignments(course: Path) -> list[str]:
    return sorted(path.parent.name for path in course.glob(f"specs/*/{ASSIGNMENT_FILE}"))


def locate(assignment: str, course: Path | None = None) -> Location:
    """`assignment` is a name under the course's specs/, or the path of a spec folder."""
    if course is not None and assignment in assignments(course):
        return _located(course / "specs" / assignment)
    path = Path(assignment)
    folder = path.parent if path.name == ASSIGNMENT_FILE else path
    if os.path.isfile(folder / ASSIGNMENT_FILE):
        location = _located(folder)
        if course is None or location.reference.is_dir():
            return location
        return _located(folder, course)  # a draft, kept apart from its course
    if course is None and len(path.parts) > 1:
        raise UserError(_not_a_spec(folder))
    course = course or find_course(Path.cwd())
    if not os.path.isdir(course / "specs"):
        raise UserError(
            f"{course} is not a course: it has no specs/ folder. "
            "Give --course the folder that holds specs/ and reference/."
        )
    known = assignments(course)
    if path.name in known and len(path.parts) == 1:
        return _located(course / "specs" / path.name)
    if len(path.parts) == 1 and os.path.isdir(course / "specs" / path):
        raise UserError(_not_a_spec(course / "specs" / path))
    raise UserError(
        f"There is no assignment {quoted(assignment)} in {course / 'specs'}. "
        f"{_offer(path.name, known)}"
    )


def course_secrets(location: Location) -> list[Path]:
    """What student code must not be able to read."""
    return [location.spec, location.reference, location.course / CACHE_FOLDER]


def load_materials(location: Location) -> Materials:
    support = location.spec / SUPPORT_FILE
    return Materials(
        support=read_text(support) if support.exists() else "",
        provided=_read_folder(location.spec / "provided"),
        starter=_read_folder(location.spec / "starter"),
        reference=_read_folder(location.reference, without=VARIANTS_FOLDER),
        variants=variant_files(location),
    )


def variant_files(location: Location) -> dict[str, bytes]:
    paths = files_in(location.reference / VARIANTS_FOLDER)
    return {
        name: _read_bytes(path)
        for name, path in paths.items()
        if name.endswith(".py") and not path.name.startswith(".")
    }


def read_text(path: Path) -> str:
    return text_of(_read_bytes(path), Place(shown(path), 1))


def text_of(data: bytes, place: Place) -> str:
    """One of the author's files, as any editor saves it, with `\\n` ending each line."""
    for encoding in _encodings(data):
        try:
            return data.decode(encoding).replace("\r\n", "\n").replace("\r", "\n")
        except UnicodeDecodeError:
            continue
    raise SpecError([Fault(place, "This file is not text. Save it as UTF-8.")])


def shown(path: Path) -> str:
    """A path for messages: relative to the current folder, where it lies within that."""
    try:
        return str(path.relative_to(Path.cwd()))
    except (ValueError, OSError):
        return str(path)


def as_written(name: str) -> str:
    """A name from the disk as a spec writes it, whatever the locale and the file system."""
    with contextlib.suppress(UnicodeError):
        name = name.encode("utf-8", "surrogateescape").decode("utf-8")
    return unicodedata.normalize("NFC", name)


def on_disk(name: str) -> Path:
    """A name from a spec as a path, even where the locale lacks its letters."""
    return Path(os.fsdecode(name.encode("utf-8")))


def _absolute(path: Path) -> Path:
    # Links are not followed: a spec folder that is a link belongs to the course that holds it.
    return Path(os.path.abspath(path))


def _located(spec: Path, course: Path | None = None) -> Location:
    spec = _absolute(spec)
    course = _absolute(course or spec.parent.parent)
    return Location(course, spec, course / "reference" / spec.name)


def _not_a_spec(folder: Path) -> str:
    beside = sorted(path.parent.name for path in folder.parent.glob(f"*/{ASSIGNMENT_FILE}"))
    cause = f"has no {ASSIGNMENT_FILE}" if os.path.isdir(folder) else "is not a folder"
    advice = f"Beside it: {listed(beside, 'and')}." if beside else "Name a folder under specs/."
    return f"{folder} is not an assignment: it {cause}. {advice}"


def _offer(name: str, known: list[str]) -> str:
    if not known:
        return f"It has none yet: each is a folder with an {ASSIGNMENT_FILE} in it."
    return f"It has {listed(known, 'and')}. {suggestion(name, known, '')}".rstrip()


def _encodings(data: bytes) -> tuple[str, ...]:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return ("utf-32",)
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return ("utf-16",)
    if 0 in data[:2]:
        return ("utf-16-be",) if data[0] == 0 else ("utf-16-le",)
    return ("utf-8-sig",) if data.startswith(codecs.BOM_UTF8) else ("utf-8", "cp1252")


def _read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        cause = f"Cannot read this file: {error.strerror}. Check its name and permissions."
        raise SpecError([Fault(Place(shown(path), 1), cause)]) from error


def files_in(folder: Path, without: str = "") -> dict[str, Path]:
    """By their paths from `folder`, at any depth, without what editors and tools leave behind."""
    paths = _files(folder, without) if folder.is_dir() else ()
    return {as_written(path.relative_to(folder).as_posix()): path for path in paths}


def _read_folder(folder: Path, without: str = "") -> dict[str, bytes]:
    return {name: _read_bytes(path) for name, path in files_in(folder, without).items()}


def _files(folder: Path, without: str = "", above: tuple[Path, ...] = ()) -> Iterator[Path]:
    real = folder.resolve()
    if real in above:  # a link back to a folder that holds it
        return
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise UserError(f"Cannot read {shown(folder)}: {error.strerror}.") from error
    for path in entries:
        if path.name == without or _is_litter(path.name):
            continue
        if path.is_dir():
            yield from _files(path, above=(*above, real))
        else:
            yield path


def _is_litter(name: str) -> bool:
    return (
        name.lower() in _LITTER
        or name.startswith(("._", ".#"))
        or name.endswith((".pyc", ".swp", "~"))
    )
