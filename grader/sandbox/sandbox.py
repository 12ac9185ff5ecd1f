"""Starts workers under the strongest confinement that this machine can be shown to give."""

from __future__ import annotations

import os
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from grader.errors import GraderError, UserError
from grader.sandbox import interpreter, syscalls
from grader.sandbox.process import CannotCopy, CannotStart, Stopped, Worker
from grader.sandbox.scratch import ScratchRoot

if TYPE_CHECKING:
    from grader.sandbox.forked import ZygoteLink
    from grader.sandbox.spawned import Spawner

Level = Literal["landlock", "seccomp", "none"]

LEVELS: tuple[Level, ...] = ("landlock", "seccomp", "none")
# The ways to guard files, strongest first, and the level that each gives.
_GUARDS: dict[str, Level] = {"landlock": "landlock", "broker": "seccomp", "modes": "seccomp"}
_GATE_CHOICES = {"landlock": (True, False), "broker": (True,), "modes": (False,)}
_MOST_PRELOADING = 5
_CANARY_MEGABYTES = 512
_CANARY_SECONDS = 30


class Sandbox:
    """Each worker calls `entry` ("module:function") with its channel. Threads may share this.

    Students' code cannot read the `hidden` paths, unless the level is "none".
    """

    def __init__(self, entry: str, *, hidden: Sequence[Path] = ()) -> None:
        self._entry = entry
        self._hidden = [path.resolve() for path in hidden]
        allowed = _levels_allowed()
        self._candidates = [guard for guard, level in _GUARDS.items() if level in allowed]
        self._proven: str | None = None
        self._gated = self._makes_copies = False
        self._shortfalls: list[str] = []
        self._lock = threading.RLock()
        self._closed = False
        self._zygote: ZygoteLink | None = None
        self._preloading: dict[tuple[str, ...], ZygoteLink] = {}  # by what each has imported
        self._spawner: Spawner | None = None
        self._scratch = ScratchRoot()
        try:
            self._start_zygote()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Sandbox:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def level(self) -> Level:
        """Proven by a canary on first use, which waits for the zygote to be up."""
        return _GUARDS.get(self._guard(), "none")

    @property
    def shortfalls(self) -> list[str]:
        """Why each stronger way of confining that was tried did not hold."""
        self._guard()
        return list(self._shortfalls)

    @property
    def makes_copies(self) -> bool:
        """Whether `Worker.copy` can work here."""
        self._guard()
        return self._makes_copies

    def start(
        self, files: Mapping[str, bytes], *, memory: int, preload: tuple[str, ...] = ()
    ) -> Worker:
        """A worker for students' code, in a fresh folder of `files`, with `memory` MB.

        The installed modules named in `preload` are imported already, and take none of that.
        """
        return self._start(self._guard(), files, memory, "student", preload)

    def start_trusted(self, entry: str, *, memory: int) -> Worker:
        """An unconfined worker for our own code, which must never run a student's."""
        try:
            return Worker((self._zygote or self._portable()).start_trusted(entry, memory), None)
        except OSError as error:
            raise CannotStart(f"Cannot start a worker: {error}.") from error

    def close(self) -> None:
        """End every worker that is left, and remove the scratch folders."""
        with self._lock:
            if not self._closed:
                self._closed = True
                for zygote in filter(None, [*self._preloading.values(), self._zygote]):
                    zygote.close()
                if self._spawner:
                    self._spawner.close()
                self._scratch.remove()

    def _start_zygote(self) -> None:
        architecture = syscalls.native()
        if architecture and self._candidates:
            from grader.sandbox.forked import ZygoteLink

            readable = interpreter.readable_paths()
            interpreter.refuse_exposed([*self._hidden, Path(self._scratch.path)], readable)
            self._zygote = ZygoteLink(self._entry, architecture, readable, self._scratch.path, ())
        elif self._candidates:
            self._candidates = []
            self._shortfalls.append("confinement needs 64-bit Linux on x86-64 or aarch64")

    def _zygote_for(self, preload: tuple[str, ...]) -> ZygoteLink:
        """Past a few of them, each worker imports for itself, which differs only in speed."""
        assert self._zygote is not None
        with self._lock:
            is_new = preload and preload not in self._preloading
            if is_new and len(self._preloading) < _MOST_PRELOADING and not self._closed:
                self._preloading[preload] = self._zygote.another(preload)
            return self._preloading.get(preload, self._zygote)

    def _portable(self) -> Spawner:
        from grader.sandbox.spawned import Spawner

        with self._lock:
            if self._closed:
                raise GraderError("A sandbox was used after it was closed.")
            self._spawner = self._spawner or Spawner(self._entry, self._scratch.path)
            return self._spawner

    def _start(
        self,
        guard: str,
        files: Mapping[str, bytes],
        memory: int,
        kind: str,
        preload: tuple[str, ...] = (),
    ) -> Worker:
        scratch = self._scratch.make(files)
        try:
            if not self._zygote or guard == "none":
                return Worker(self._portable().start(scratch.path, memory, preload), scratch)
            zygote = self._zygote_for(preload)
            process = zygote.start(guard, self._gated, scratch.path, memory, kind, preload)
            return Worker(process, scratch)
        except BaseException as error:
            scratch.remove()
            if isinstance(error, OSError):
                raise CannotStart(f"Cannot start a worker: {error}.") from error
            raise

    def _guard(self) -> str:
        with self._lock:
            self._proven = self._proven or next(filter(self._holds, self._candidates), "none")
            return self._proven

    def _holds(self, guard: str) -> bool:
        """With a gate if that can be, since only then can workers be copied."""
        if guard == "modes":
            from grader.sandbox.hiding_environment import hide_environment

            hide_environment()
        for gated in _GATE_CHOICES[guard]:
            self._gated = gated
            faults = self._canary_faults(guard)
            if not faults:
                return True
            self._makes_copies = False
        self._shortfalls.append(f"{guard}: {faults}")
        return False

    def _canary_faults(self, guard: str) -> str:
        neighbour = self._scratch.make({"secret": b"secret"})
        hidden = [str(path) for path in self._hidden]
        secrets = [os.path.join(neighbour.path, "secret"), f"/proc/{os.getpid()}/mem", *hidden]
        # Only modes will guard a folder that is yet to be made, so one above it must be closed.
        closed = [_nearest_existing(path) for path in self._hidden] if guard == "modes" else []
        request = (
            secrets,
            closed,
            f"/proc/{os.getpid()}/environ",
            os.path.join(neighbour.path, "litter"),
        )
        try:
            with self._start(guard, {}, _CANARY_MEGABYTES, "canary") as canary:
                return _ask_canary(canary, request) or self._faults_of_a_copy(canary, request)
        except (CannotStart, Stopped) as failure:
            return str(failure)
        finally:
            neighbour.remove()

    def _faults_of_a_copy(self, canary: Worker, request: object) -> str:
        try:
            copy = canary.copy(None)
        except CannotCopy:
            return ""
        if copy is None:
            return ""
        self._makes_copies = True
        with copy:
            return _ask_canary(copy, request)


def _ask_canary(canary: Worker, request: object) -> str:
    canary.send(request)
    return canary.receive(_CANARY_SECONDS).decode("ascii")


def _nearest_existing(path: Path) -> str:
    return str(next(filter(os.path.exists, [path, *path.parents])))


def _levels_allowed() -> tuple[Level, ...]:
    cap = os.environ.get("GRADER_CONFINEMENT") or LEVELS[0]
    if cap not in LEVELS:
        raise UserError(
            f"GRADER_CONFINEMENT is {cap!r}. Set it to landlock, seccomp or none, or unset it."
        )
    return LEVELS[LEVELS.index(cap) :]
