"""Starts confined workers on Linux, by asking a zygote to fork."""

import contextlib
import marshal
import os
import socket
import stat
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from grader.errors import GraderError
from grader.sandbox import interpreter, seccomp
from grader.sandbox.broker import Broker
from grader.sandbox.confined import ForkedProcess
from grader.sandbox.gate import Gate
from grader.sandbox.landlock import Landlock
from grader.sandbox.listener import Listener
from grader.sandbox.pipes import Pipes
from grader.sandbox.syscalls import Architecture
from grader.worker.confinement import NOBODY

_CHUNK_BYTES = 1 << 16
_CAP_DAC_READ_SEARCH = 1 << 2


class ZygoteLink:
    """The parent's side of `grader.worker.zygote`. Threads may share it."""

    def __init__(
        self,
        entry: str,
        architecture: Architecture,
        readable: Sequence[Path],
        scratch_root: str,
        preload: Sequence[str],
    ) -> None:
        self._entry = entry
        self._scratch_root = scratch_root
        self._architecture = architecture
        self._readable = readable
        self._preloaded = preload
        self._landlock: Landlock | None = None
        self._lock = threading.Lock()
        self._link, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._link.setblocking(True)  # Whatever the default timeout is.
        theirs.setblocking(True)
        with theirs:
            self._process = interpreter.launch(
                "grader.worker.zygote", scratch_root, str(os.getpid()), stdin=theirs.fileno()
            )
        setup = {
            "entry": entry,
            "preload": preload,
            "search": interpreter.search_path(),
            "packages": interpreter.package_folders(),
            "capabilities": _capabilities_needed([*readable, Path(scratch_root)]),
            "seccomp": architecture.numbers["seccomp"],
            "filters": {
                "allow list": seccomp.allow_list(architecture, gated=False),
                "gated allow list": seccomp.allow_list(architecture, gated=True),
                "gate": seccomp.gate_requests(architecture, files=False),
                "gate and broker": seccomp.gate_requests(architecture, files=True),
            },
        }
        with contextlib.suppress(ConnectionError):  # The first request will report it.
            self._link.send(marshal.dumps(setup))

    def another(self, preload: Sequence[str]) -> "ZygoteLink":
        """One like this, that has imported these modules."""
        return ZygoteLink(
            self._entry, self._architecture, self._readable, self._scratch_root, preload
        )

    def start(
        self, guard: str, gated: bool, scratch: str, memory: int, kind: str, preload: Sequence[str]
    ) -> ForkedProcess:
        """A confined worker. Raises OSError if the system has no such `guard`, or no gate."""
        missing = [name for name in preload if name not in self._preloaded]
        request = (kind, memory, scratch, guard, gated, missing)
        with contextlib.ExitStack() as opened:
            extra = []
            if guard == "landlock":
                self._landlock = self._landlock or Landlock(self._readable)
                extra.append(self._landlock.ruleset(scratch))
                opened.callback(os.close, extra[0])
            elif guard == "modes":
                _give_to_nobody(scratch)
            if not gated:
                return self._fork(request, *extra)
            return self._fork_with_gate(request, extra, scratch if guard == "broker" else None)

    def start_trusted(self, entry: str, memory: int) -> ForkedProcess:
        return self._fork(("trusted", memory, os.getcwd(), entry, interpreter.search_path()))

    def ask(self, request: Any, descriptors: Sequence[int] = ()) -> int:
        with self._lock:
            try:
                # A zygote that failed has left its reason to be read.
                with contextlib.suppress(ConnectionError):
                    if descriptors:
                        socket.send_fds(self._link, [marshal.dumps(request)], descriptors)
                    else:
                        self._link.send(marshal.dumps(request))
                reply = self._reply()
            except OSError:
                reply = b""
            except BaseException:
                # After Ctrl-C, the next request would get this one's answer.
                self._hang_up()
                raise
        answer = marshal.loads(reply) if reply else "it has ended"
        if not isinstance(answer, int):
            raise GraderError(f"The process that starts workers failed: {answer}.")
        return answer

    def close(self) -> None:
        self._hang_up()
        self._process.wait()
        self._link.close()
        if self._landlock:
            self._landlock.close()

    def _reply(self) -> bytes:
        try:
            return self._link.recv(_CHUNK_BYTES)
        except ConnectionResetError:  # Reported once, ahead of its last words.
            return self._link.recv(_CHUNK_BYTES)

    def _hang_up(self) -> None:
        with contextlib.suppress(OSError):
            self._link.shutdown(socket.SHUT_RDWR)

    def _fork(self, request: tuple[object, ...], *extra: int) -> ForkedProcess:
        pipes = Pipes()
        try:
            return ForkedProcess(self.ask(request, [*pipes.theirs, *extra]), pipes, self.ask)
        except BaseException:
            pipes.close()
            raise
        finally:
            pipes.close_theirs()

    def _fork_with_gate(
        self, request: tuple[object, ...], extra: list[int], brokered: str | None
    ) -> ForkedProcess:
        """`brokered` is the scratch folder, if a broker is to guard files."""
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                process = self._fork(request, *extra, theirs.fileno())
            try:
                ours.setblocking(True)
                _, descriptors, _, _ = socket.recv_fds(ours, 1, 1)
                if not descriptors:
                    raise OSError("seccomp user notification is not available")
                listener = Listener(descriptors[0], self._architecture)
                broker = Broker(listener, self._readable, brokered) if brokered else None
                process.attach(Gate(listener, process.pid, broker))
            except BaseException:
                process.end()
                raise
        return process


def _give_to_nobody(scratch: str) -> None:
    for folder, _, files in os.walk(scratch):
        for name in (os.curdir, *files):
            os.chown(os.path.join(folder, name), NOBODY, NOBODY)
    # Other workers can pass through the root too, but cannot guess this folder's name.
    os.chmod(os.path.dirname(scratch), 0o711)


def _capabilities_needed(paths: Sequence[Path]) -> int:
    """None, unless root runs a Python from another user's private folder, as under sudo."""
    if os.geteuid() != 0:
        return 0
    folders = {folder for path in paths for folder in (path, *path.parents) if folder.is_dir()}
    closed = any(
        status.st_uid != 0 and not status.st_mode & stat.S_IXOTH for status in map(os.stat, folders)
    )
    return _CAP_DAC_READ_SEARCH if closed else 0
