"""Starts confined workers on Linux, by asking a zygote to fork."""

import contextlib
import marshal
import os
import select
import socket
import stat
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from grader.errors import GraderError
from grader.sandbox import interpreter, seccomp, usage
from grader.sandbox.broker import Broker
from grader.sandbox.landlock import Landlock
from grader.sandbox.syscalls import Architecture
from grader.worker.confinement import NOBODY

_CHUNK_BYTES = 1 << 16
_CAP_DAC_READ_SEARCH = 1 << 2


class ForkedProcess:
    def __init__(self, zygote: "Zygote", pid: int, outgoing: int, incoming: int) -> None:
        self.pid = pid
        self._zygote = zygote
        self._outgoing = outgoing
        self._incoming = incoming
        self._unsent = bytearray()
        self._broker: Broker | None = None
        self._poll = select.poll()
        self._poll.register(incoming, select.POLLIN)
        os.set_blocking(outgoing, False)

    def attach(self, broker: Broker) -> None:
        self._broker = broker
        self._poll.register(broker.listener, select.POLLIN)

    def write(self, data: bytes) -> None:
        self._unsent += data
        self._flush()

    def read(self, seconds: float) -> bytes | None:
        chunk = None
        for descriptor, events in self._poll.poll(seconds * 1000):
            if descriptor == self._incoming:
                chunk = os.read(descriptor, _CHUNK_BYTES)
            elif descriptor == self._outgoing:
                self._poll.unregister(descriptor)
                self._flush()
            elif self._broker and events & select.POLLIN:
                self._broker.answer()
            else:
                self._poll.unregister(descriptor)
        return chunk

    def cpu_seconds(self) -> float:
        return usage.cpu_seconds(self.pid) + (self._broker.cpu_seconds if self._broker else 0)

    def is_asleep(self) -> bool:
        # Waiting for us to read, write or open something is not sleep.
        return usage.is_asleep(self.pid) and not self._poll.poll(0)

    def end(self) -> int:
        try:
            return self._zygote.ask(self.pid)
        finally:
            os.close(self._outgoing)
            os.close(self._incoming)
            if self._broker:
                self._broker.close()

    def _flush(self) -> None:
        try:
            del self._unsent[: os.write(self._outgoing, self._unsent)]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent.clear()
        if self._unsent:
            self._poll.register(self._outgoing, select.POLLOUT)


class Zygote:
    """The parent's side of `grader.worker.zygote`. Threads may share it."""

    def __init__(
        self, entry: str, architecture: Architecture, readable: Sequence[Path], scratch_root: str
    ) -> None:
        self._architecture = architecture
        self._readable = readable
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
            "search": interpreter.search_path(),
            "packages": interpreter.package_folders(),
            "capabilities": _capabilities_needed([*readable, Path(scratch_root)]),
            "seccomp": architecture.numbers["seccomp"],
            "allow_list": seccomp.allow_list(architecture),
            "file_requests": seccomp.file_requests(architecture),
        }
        with contextlib.suppress(ConnectionError):  # The first request will report it.
            self._link.send(marshal.dumps(setup))

    def start(self, guard: str, scratch: str, memory: int, kind: str) -> ForkedProcess:
        """A confined worker. Raises OSError if the system cannot give this `guard` to files."""
        request = (kind, memory, scratch, guard)
        if guard == "landlock":
            self._landlock = self._landlock or Landlock(self._readable)
            rules = self._landlock.ruleset(scratch)
            try:
                return self._fork(request, rules)
            finally:
                os.close(rules)
        if guard == "broker":
            return self._fork_with_broker(request, scratch)
        _give_to_nobody(scratch)
        return self._fork(request)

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
        with contextlib.ExitStack() as theirs, contextlib.ExitStack() as ours:
            their_input, outgoing = os.pipe()
            theirs.callback(os.close, their_input)
            ours.callback(os.close, outgoing)
            incoming, their_output = os.pipe()
            theirs.callback(os.close, their_output)
            ours.callback(os.close, incoming)
            pid = self.ask(request, [their_input, their_output, *extra])
            ours.pop_all()
        return ForkedProcess(self, pid, outgoing, incoming)

    def _fork_with_broker(self, request: tuple[object, ...], scratch: str) -> ForkedProcess:
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                process = self._fork(request, theirs.fileno())
            try:
                ours.setblocking(True)
                _, listeners, _, _ = socket.recv_fds(ours, 1, 1)
                if not listeners:
                    raise OSError("seccomp user notification is not available")
                process.attach(
                    Broker(listeners[0], process.pid, self._architecture, self._readable, scratch)
                )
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
