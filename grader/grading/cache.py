"""Remembers specs, plans and findings by their content. A damaged entry is as good as none."""

import contextlib
import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

# Imported so that their records can be read.
import grader.kinds.registry
import grader.rules.registry  # noqa: F401
from grader.errors import UserError
from grader.files import write_file
from grader.findings import Findings, PartRun
from grader.plan.files_read import are_unchanged
from grader.planner.build import BuiltPlan
from grader.records import from_json, to_json
from grader.spec.model import AssignmentSpec

Record = TypeVar("Record")


@dataclass(frozen=True)
class CachedFindings:
    """What is known of one submission: its findings under one plan, and its parts' runs."""

    plan: str = ""
    findings: Findings | None = None
    runs: dict[str, PartRun] = field(default_factory=dict)


@dataclass(frozen=True)
class _Times:
    seconds: dict[str, float]


class Cache:
    """Without a `root`, it remembers nothing."""

    def __init__(self, root: Path | None) -> None:
        self._root = root

    def assignment(self, digest: str, load: Callable[[], AssignmentSpec]) -> AssignmentSpec:
        name = f"specs/{digest}"
        return self._read(AssignmentSpec, name) or self._keep(name, load())

    def plan(self, digest: str, build: Callable[[], BuiltPlan]) -> BuiltPlan:
        name = f"plans/{digest}"
        built = self._read(BuiltPlan, name)
        if built and are_unchanged(built.files_read):
            return built
        return self._keep(name, build())

    def findings(self, key: str) -> CachedFindings:
        return self._read(CachedFindings, f"findings/{key}") or CachedFindings()

    def keep_findings(self, key: str, findings: CachedFindings) -> None:
        self._store(f"findings/{key}", findings)

    def remembered(self, kind: type[Record], name: str, make: Callable[[], Record]) -> Record:
        """For the records of later stages. The name must stand for all that `make` depends on."""
        return self._read(kind, name) or self._keep(name, make())

    def seconds(self) -> dict[str, float]:
        """How long each student's hand-in took when it was last judged."""
        return (self._read(_Times, "times/students") or _Times({})).seconds

    def keep_seconds(self, seconds: dict[str, float]) -> None:
        self._store("times/students", _Times(seconds))

    def _keep(self, name: str, record: Record) -> Record:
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


def _checksum(name: str, body: bytes) -> bytes:
    return hashlib.sha256(name.encode() + body).hexdigest().encode()
