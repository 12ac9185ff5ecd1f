"""Starts unconfined workers on any system: a new interpreter each, and threads for its pipes."""

import contextlib
import os
import queue
import subprocess
import threading
from collections.abc import Sequence

from grader.errors import GraderError
from grader.sandbox import interpreter, usage
from grader.worker.channel import frame

_CHUNK_BYTES = 1 << 16
_CHUNKS_AHEAD = 16
_EXIT_SECONDS = 0.5
_READER_LAG_SECONDS = 0.2  # what has been written may not have reached the queue yet


class SpawnedProcess:
    def __init__(self, spawner: "Spawner") -> None:
        self._spawner = spawner
        their_input, outgoing = os.pipe()
        incoming, their_output = os.pipe()
        self._unsent: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._unread: queue.Queue[bytes] = queue.Queue(_CHUNKS_AHEAD)
        self._hung_up = self._ended = False
        try:
            self._process = interpreter.launch(
                "grader.worker.startup", stdin=their_input, stdout=their_output
            )
        except GraderError:
            os.close(outgoing)
            os.close(incoming)
            raise
        finally:
            os.close(their_input)
            os.close(their_output)
        self.pid = self._process.pid
        self._pumps = [
            threading.Thread(target=self._pump_out, args=[outgoing], daemon=True),
            threading.Thread(target=self._pump_in, args=[incoming], daemon=True),
        ]
        for pump in self._pumps:
            pump.start()

    def write(self, data: bytes) -> None:
        self._unsent.put(data)

    def read(self, seconds: float) -> bytes | None:
        try:
            chunk = self._unread.get(timeout=seconds or _READER_LAG_SECONDS)
        except queue.Empty:
            return None
        self._hung_up = not chunk
        return chunk

    def cpu_seconds(self) -> float:
        return usage.cpu_seconds(self.pid)

    def is_asleep(self) -> bool:
        return usage.is_asleep(self.pid) and self._unread.empty()

    def signalled_itself(self, number: int) -> bool:
        return False

    def pause(self) -> None:
        pass

    def call_time(self) -> bool:
        return False

    def copy(self, request: bytes) -> None:
        return None

    def end(self) -> int:
        if self._hung_up:  # Let it finish dying, or Windows reports our kill as its exit code.
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(_EXIT_SECONDS)
        self.kill()
        self._ended = True
        self._unsent.put(b"")
        while not self._unread.empty():
            self._unread.get()  # Makes room for a pump that is waiting to hand over a chunk.
        for pump in self._pumps:
            pump.join(_EXIT_SECONDS)
        return self._process.returncode

    def kill(self) -> None:
        self._process.kill()
        self._spawner.forget(self)
        self._process.wait()

    def _pump_out(self, pipe: int) -> None:
        with contextlib.suppress(OSError), open(pipe, "wb") as file:
            while data := self._unsent.get():
                file.write(data)
                file.flush()

    def _pump_in(self, pipe: int) -> None:
        with open(pipe, "rb", buffering=0) as file:
            while (chunk := file.read(_CHUNK_BYTES)) and not self._ended:
                self._unread.put(chunk)
        self._unread.put(b"")


class Spawner:
    """Starts workers, and a keeper that kills them and clears up if the grader dies."""

    def __init__(self, entry: str, scratch_root: str) -> None:
        self._entry = entry
        self._living: set[SpawnedProcess] = set()
        self._keeper = interpreter.launch(
            "grader.worker.cleanup", scratch_root, stdin=subprocess.PIPE
        )

    def start(self, scratch: str, memory: int, preload: Sequence[str]) -> SpawnedProcess:
        return self._spawn(self._entry, scratch, memory, preload)

    def start_trusted(self, entry: str, memory: int) -> SpawnedProcess:
        return self._spawn(entry, None, memory, ())

    def forget(self, process: SpawnedProcess) -> None:
        self._living.discard(process)
        self._tell_keeper(b"%d\n" % -process.pid)

    def close(self) -> None:
        for process in list(self._living):
            process.kill()
        self._keeper.kill()
        self._keeper.communicate()

    def _spawn(
        self, entry: str, scratch: str | None, memory: int, preload: Sequence[str]
    ) -> SpawnedProcess:
        process = SpawnedProcess(self)
        self._living.add(process)
        self._tell_keeper(b"+%d\n" % process.pid)
        paths = interpreter.search_path(), interpreter.package_folders()
        process.write(frame((entry, *paths, scratch, memory, preload)))
        return process

    def _tell_keeper(self, line: bytes) -> None:
        with contextlib.suppress(OSError, ValueError):  # It has ended, or we have closed.
            if self._keeper.stdin:
                self._keeper.stdin.write(line)
