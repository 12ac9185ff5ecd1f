"""Remembers specs, plans and findings by their content. A damaged entry is as good as none."""

import contextlib
import hashlib
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from grader.errors import UserError
from grader.files import write_file
from grader.findings import Findings
from grader.intake.model import Submission
from grader.judge.judge import PartRun
from grader.plan.model import ProblemPlan, digest_of
from grader.records import from_json, to_json
from grader.spec.model import Assignment

Record = TypeVar("Record")


@dataclass(frozen=True)
class Recollection:
    """What is known of one submission: its findings under one plan, and its parts' runs."""

    plan: str = ""
    findings: Findings | None = None
    runs: dict[str, PartRun] = field(default_factory=dict)


class Cache:
    """Without a `root`, it remembers nothing."""

    def __init__(self, root: Path | None) -> None:
        self._root = root

    def assignment(self, digest: str, load: Callable[[], Assignment]) -> Assignment:
        return self._remember(Assignment, f"specs/{digest}", load)

    def plan(self, digest: str, build: Callable[[], ProblemPlan]) -> ProblemPlan:
        return self._remember(ProblemPlan, f"plans/{digest}", build)

    def recall(self, key: str) -> Recollection:
        return self._read(Recollection, f"findings/{key}") or Recollection()

    def keep(self, key: str, recollection: Recollection) -> None:
        self._store(f"findings/{key}", recollection)

    def _remember(self, kind: type[Record], name: str, make: Callable[[], Record]) -> Record:
        record = self._read(kind, name)
        if record is None:
            record = make()
            self._write(".gitignore", b"*\n")
            self._store(name, record)
        return record

    def _read(self, kind: type[Record], name: str) -> Record | None:
        if self._root is None:
            return None
        try:
            checksum, _, body = (self._root / name).read_bytes().partition(b"\n")
            return from_json(kind, body) if checksum == _checksum(name, body) else None
        except (OSError, ValueError):
            return None

    def _store(self, name: str, record: object) -> None:
        if self._root is not None:
            body = to_json(record).encode("ascii")
            self._write(name, _checksum(name, body) + b"\n" + body)

    def _write(self, name: str, data: bytes) -> None:
        if self._root is not None:
            with contextlib.suppress(UserError):  # a read-only course is graded all the same
                write_file(self._root / name, data)


def content_key(submission: Submission, *context: str) -> str:
    """A digest of all that the judge sees of a submission: not whose it is, nor when it came."""
    files = {path: hashlib.sha256(data).hexdigest() for path, data in submission.files.items()}
    return hashlib.sha256(to_json((files, submission.given_names, context)).encode()).hexdigest()[
        :32
    ]


def installed_packages() -> str:
    """A failed import is a finding that installing or upgrading a package can change."""
    folders = [Path(folder) for folder in sys.path if folder.endswith("-packages")]
    return digest_of(sorted(path.name for folder in folders for path in folder.glob("*-info")))


def _checksum(name: str, body: bytes) -> bytes:
    return hashlib.sha256(name.encode() + body).hexdigest().encode()
