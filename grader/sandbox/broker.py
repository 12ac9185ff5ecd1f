"""Guards files where there is no Landlock, by making a worker's file calls for it.

The kernel holds each call and asks us (seccomp user notification, Linux 5.9). We copy the path
out of the worker, resolve it, and act on that copy ourselves, so that no thread can swap it after
the check. Workers cannot make links, so a resolved path stays what it was.
"""

import errno
import os
from collections.abc import Sequence
from pathlib import Path

from grader.sandbox.listener import Listener, SystemCall
from grader.sandbox.seccomp import FILE_CALLS

_AT_FDCWD, _AT_REMOVEDIR = -100, 0x200
_PATH_MAX = 4096
_CHANGING = os.O_ACCMODE | os.O_CREAT | os.O_TRUNC


class Broker:
    CALLS = frozenset(FILE_CALLS.split())

    def __init__(self, listener: Listener, readable: Sequence[Path], scratch: str) -> None:
        self._listener = listener
        self._writable = (f"{scratch}/",)
        self._readable = (*(f"{path}/" for path in readable), *self._writable)
        self._thread = self._memory = -1  # of the call that is being answered

    def answer(self, call: SystemCall) -> None:
        try:
            result = self._perform_for_caller(call)
        except OSError as error:
            self._listener.refuse(call, error.errno or errno.EIO)
        except (OverflowError, RecursionError, ValueError):
            self._listener.refuse(call, errno.EINVAL)
        else:
            self._listener.answer(call, result)

    def _perform_for_caller(self, call: SystemCall) -> int:
        self._thread = call.thread
        self._memory = os.open(f"/proc/{call.thread}/mem", os.O_RDWR)
        try:
            self._listener.confirm(call)
            return self._perform(call)
        finally:
            os.close(self._memory)

    def _perform(self, call: SystemCall) -> int:
        match call.name, call.arguments:
            case "open", [path, flags, *_]:
                return self._open(call, self._path(_AT_FDCWD, path), flags)
            case "openat", [base, path, flags, *_]:
                return self._open(call, self._path(base, path), flags)
            case "readlink", [path, buffer, size, *_]:
                return self._read_link(self._path(_AT_FDCWD, path), buffer, size)
            case "readlinkat", [base, path, buffer, size, *_]:
                return self._read_link(self._path(base, path), buffer, size)
            case "mkdir", [path, *_]:
                os.mkdir(self._new_folder(self._path(_AT_FDCWD, path)), 0o700)
            case "mkdirat", [base, path, *_]:
                os.mkdir(self._new_folder(self._path(base, path)), 0o700)
            case "rmdir", [path, *_]:
                os.rmdir(self._own(_AT_FDCWD, path))
            case "unlink", [path, *_]:
                os.unlink(self._own(_AT_FDCWD, path))
            case "unlinkat", [base, path, flags, *_]:
                (os.rmdir if flags & _AT_REMOVEDIR else os.unlink)(self._own(base, path))
            case "rename", [old, new, *_]:
                os.rename(self._own(_AT_FDCWD, old), self._own(_AT_FDCWD, new))
            case "renameat", [old_base, old, new_base, new, *_]:
                os.rename(self._own(old_base, old), self._own(new_base, new))
            case _:
                raise _refusal(errno.ENOSYS)
        return 0

    def _open(self, call: SystemCall, path: str, flags: int) -> int:
        path = _resolve(path)
        if path != os.devnull:
            _require_within(path, self._writable if flags & _CHANGING else self._readable)
        descriptor = os.open(path, flags & 0x7FFFFFFF | os.O_NOFOLLOW | os.O_NOCTTY, 0o600)
        try:
            return self._listener.give(call, descriptor, flags=flags & os.O_CLOEXEC)
        finally:
            os.close(descriptor)

    def _read_link(self, path: str, buffer: int, size: int) -> int:
        folder, name = os.path.split(path)
        path = os.path.join(_resolve(folder), name)
        if path.startswith("/proc/"):
            raise _refusal(errno.EACCES)
        return os.pwrite(self._memory, os.readlink(os.fsencode(path))[:size], buffer)

    def _new_folder(self, path: str) -> str:
        path = _resolve(path)
        if os.path.exists(path):
            raise _refusal(errno.EEXIST)
        return _require_within(path, self._writable)

    def _own(self, base: int, address: int) -> str:
        """A path strictly inside the scratch folder."""
        path = _resolve(self._path(base, address))
        _require_within(os.path.dirname(path), self._writable)
        return path

    def _path(self, base: int, address: int) -> str:
        """The path at `address` in the worker, joined to the folder that it is relative to."""
        text, ended, _ = os.pread(self._memory, _PATH_MAX, address).partition(b"\0")
        if not ended or not text:
            raise _refusal(errno.ENOENT if ended else errno.ENAMETOOLONG)
        path = os.fsdecode(text)
        if os.path.isabs(path):
            return path
        base &= 0xFFFFFFFF
        link = "cwd" if base == _AT_FDCWD & 0xFFFFFFFF else f"fd/{base}"
        folder = os.readlink(f"/proc/{self._thread}/{link}")
        if not os.path.isabs(folder):
            raise _refusal(errno.ENOTDIR)
        return os.path.join(folder, path)


def _resolve(path: str) -> str:
    # On a loop of links or an overlong path, realpath gives up and leaves links unresolved.
    resolved = os.path.realpath(path)
    if resolved != path and os.path.realpath(resolved) != resolved:
        raise _refusal(errno.ELOOP)
    return resolved


def _require_within(path: str, folders: tuple[str, ...]) -> str:
    if not f"{path}/".startswith(folders):
        raise _refusal(errno.EACCES)
    return path


def _refusal(code: int) -> OSError:
    return OSError(code, os.strerror(code))
