"""The steps from a bare interpreter to a worker's entry, whether it was forked or spawned."""

import os
import signal
import site
import sys
from collections.abc import Callable
from typing import NoReturn

from grader.worker import own_signals, preload, stack
from grader.worker.channel import Channel

if sys.platform != "win32":
    import resource

Entry = Callable[[Channel], object]

# A worker's first line. Any other first line says why it could not start.
READY = b"ready"
DISK_BYTES = 64 << 20
_OPEN_FILES = 128


def load(entry: str, search: list[str]) -> Entry:
    """Import "module:function" from the standard library and `search`, in that order."""
    sys.path += [folder for folder in search if folder not in sys.path]
    module, _, name = entry.partition(":")
    __import__(module)
    function: Entry = getattr(sys.modules[module], name)
    return function


def load_for_students(entry: str, search: list[str], packages: list[str]) -> Entry:
    """Import `entry`, then leave only the standard library and `packages` to import from."""
    standard = list(sys.path)
    function = load(entry, search)
    sys.path[:] = standard + packages
    for folder in search:
        if folder not in sys.path:
            sys.path_importer_cache.pop(folder, None)
    sys.dont_write_bytecode = True
    # Started without `site`, Python lacks exit, quit, help and the like.
    site.setquit()
    site.sethelper()
    site.setcopyright()
    return function


def enter_folder(scratch: str) -> None:
    os.chdir(scratch)
    os.environ["HOME"] = os.environ["TMPDIR"] = scratch
    if sys.platform == "win32":
        os.environ["USERPROFILE"] = scratch


def limit_memory(megabytes: int, preloaded_bytes: int) -> None:
    # Windows has no such limit, and macOS does not enforce it.
    if sys.platform == "linux":
        _lower(resource.RLIMIT_AS, (megabytes << 20) + preloaded_bytes)


def limit_files() -> None:
    """No core dumps, no huge file and no hoard of open ones."""
    if sys.platform != "win32":
        _lower(resource.RLIMIT_CORE, 0)
        _lower(resource.RLIMIT_FSIZE, DISK_BYTES)
        _lower(resource.RLIMIT_NOFILE, _OPEN_FILES)
        # Python ignores this signal. Its default ends a process whose file passes the limit.
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)


def run(channel: Channel, prepare: Callable[[], Entry], megabytes: int) -> NoReturn:
    """Be a worker to the end of the process."""
    leave, code = os._exit, 1
    try:
        try:
            entry = prepare()
        except Exception as error:
            channel.write(ascii(error).encode("ascii"))
        else:
            channel.write(READY)
            stack.run_with_deep_stack(lambda: entry(channel), megabytes)
            code = 0
    finally:
        leave(code)


def silence() -> None:
    """Point the standard streams at the null device."""
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in range(3):
        os.dup2(null, descriptor)
    os.close(null)


def main() -> NoReturn:
    """A spawned worker, whose channel arrives as its standard input and output."""
    channel = Channel(os.dup(0), os.dup(1))
    silence()

    entry, search, packages, scratch, memory, modules = channel.read()

    def prepare() -> Entry:
        preloaded_bytes = 0
        if scratch is None:
            function = load(entry, search)
        else:
            function = load_for_students(entry, search, packages)
            preloaded_bytes = preload.import_packages(modules, os.path.dirname(scratch))
            enter_folder(scratch)
            own_signals.install()
        limit_memory(memory, preloaded_bytes)
        limit_files()
        return function

    run(channel, prepare, memory)


def _lower(kind: int, value: int) -> None:
    _, ceiling = resource.getrlimit(kind)
    if ceiling != resource.RLIM_INFINITY:
        value = min(value, ceiling)
    resource.setrlimit(kind, (value, value))
