"""Where a class's repairs are kept. They hold only for the findings that they were made for."""

import contextlib
import shutil
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath

from grader.files import write_file
from grader.records import from_json, to_json
from grader.repairs import Repair, StoredRepairs

_FORMAT = 1


class RepairFiles:
    """Each `id` is one that has findings, and so is safe as a file's name."""

    def __init__(self, staff: Path) -> None:
        self.mended = staff / "repairs"
        self._records = f"{staff}/repaired"

    def store(
        self, id: str, findings: int, repairs: Sequence[Repair], files: Mapping[str, bytes]
    ) -> None:
        """`findings` is the checksum of the student's stored findings."""
        self.discard(id)
        for name, data in files.items():
            steps = [step for step in PurePosixPath(name).parts if step not in ("/", "..")]
            write_file(self.mended.joinpath(id, *steps), data)
        if repairs:
            stored = StoredRepairs(_FORMAT, findings, tuple(repairs))
            write_file(Path(self._record(id)), to_json(stored))

    def load(self, id: str, findings: int) -> tuple[Repair, ...]:
        """None if they are damaged, or were made for other findings."""
        with contextlib.suppress(ValueError):
            stored = from_json(StoredRepairs, self._read(id))
            if (stored.format, stored.findings) == (_FORMAT, findings):
                return stored.repairs
        return ()

    def checksum(self, id: str) -> int:
        """0 if there are none."""
        return zlib.crc32(self._read(id))

    def discard(self, id: str) -> None:
        Path(self._record(id)).unlink(missing_ok=True)
        shutil.rmtree(self.mended / id, ignore_errors=True)

    def _record(self, id: str) -> str:
        return f"{self._records}/{id}.json"

    def _read(self, id: str) -> bytes:
        try:
            with open(self._record(id), "rb", buffering=0) as file:
                return file.read()
        except OSError:
            return b""
