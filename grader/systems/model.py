"""What the grader needs to know of a course system. Each system's module has one `SYSTEM`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.export.model import Export, ExportRequest
from grader.intake.model import System
from grader.intake.tree import Entry
from grader.spec.model import AssignmentSpec
from grader.systems.download import DownloadContext, DownloadPiece


@dataclass(frozen=True)
class DownloadFormat:
    # A piece for each entry that is named in this system's way.
    read: Callable[[Sequence[Entry], DownloadContext], list[DownloadPiece]]
    own_files: tuple[str, ...] = ()  # that the system adds, and that are nobody's work
    distinctive: bool = True  # one student's entries are enough to know the download by


@dataclass(frozen=True)
class BundleFormat:
    # Packs the grader's files as the system wants them, and returns what staff must do next.
    write: Callable[[dict[str, bytes], AssignmentSpec, Path], list[str]]
    default_seconds: int  # for one hand-in: a little under the system's own limit
    can_hide_tests: bool  # until a later date


@dataclass(frozen=True)
class CourseSystem:
    name: System
    download: DownloadFormat
    export: Callable[[ExportRequest], Export] | None = None
    bundle: BundleFormat | None = None
