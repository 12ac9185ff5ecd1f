"""How a clean Python is started, and which of its files students may read."""

import os
import site
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

import grader.worker
from grader.errors import GraderError, UserError

_WORKER_PACKAGE = Path(grader.worker.__file__).resolve().parent
_GRADER_HOME = str(_WORKER_PACKAGE.parent.parent)

# Drops the current folder from the path, and has the grader's home on it for one import only.
_BOOTSTRAP = """\
import sys
sys.path[:] = filter(None, sys.path)
home, module = sys.argv.pop(1), sys.argv.pop(1)
sys.path.append(home)
import grader
sys.path.pop()
__import__(module, fromlist=["main"]).main()
"""
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "LANG": "C.UTF-8",
    # Thread pools and their heaps reserve address space by the core, and the limit counts it.
    "MALLOC_ARENA_MAX": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    # Plots are drawn with no screen, and with the same fonts on every machine.
    "MPLBACKEND": "agg",
    "MPL_IGNORE_SYSTEM_FONTS": "1",
    # Resolve symbols once, not again in every fork.
    "LD_BIND_NOW": "1",
}
_NEEDED_TO_START = ("DYLD_LIBRARY_PATH", "LD_LIBRARY_PATH", "PYTHONHOME", "SYSTEMROOT")
_SYSTEM_FILES = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"),
    *("/etc/localtime", "/etc/mime.types", "/usr/share/zoneinfo", "/dev/urandom"),
)


def launch(
    module: str, *arguments: str, stdin: int, stdout: int = subprocess.DEVNULL
) -> subprocess.Popen[bytes]:
    """Run `module.main()` with no site hooks or secrets, out of reach of the terminal's Ctrl-C."""
    python, flags = sys.executable, 0
    if sys.platform == "win32":
        # A virtual environment's python.exe is only a launcher, with a process ID of its own.
        python = getattr(sys, "_base_executable", python)
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    inherited = {name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ}
    try:
        return subprocess.Popen(
            [python, "-S", "-X", "utf8", "-c", _BOOTSTRAP, _GRADER_HOME, module, *arguments],
            bufsize=0,
            stdin=stdin,
            stdout=stdout,
            stderr=subprocess.DEVNULL,
            env=_ENVIRONMENT | inherited,
            start_new_session=True,
            creationflags=flags,
        )
    except OSError as error:
        raise GraderError(f"Cannot start {python} to run students' code: {error}.") from error


def search_path() -> list[str]:
    return [os.path.abspath(folder) for folder in sys.path]


def package_folders() -> list[str]:
    """The site-packages folders in use, without what their .pth files or PYTHONPATH add."""
    known = {*site.getsitepackages(), site.getusersitepackages()}
    return [folder for folder in sys.path if folder in known]


def readable_paths() -> list[Path]:
    """All that a worker needs in order to import modules and their shared libraries."""
    libraries = os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)
    wanted = [
        os.path.dirname(os.__file__),
        os.path.join(sys.base_prefix, "lib"),
        os.path.join(sys.base_exec_prefix, sys.platlibdir),
        *package_folders(),
        *(folder for folder in libraries if Path(folder).name in ("lib", "lib64")),
        *_SYSTEM_FILES,
        os.path.join(sys.base_prefix, "share", "zoneinfo"),  # where conda keeps time zones
        str(_WORKER_PACKAGE),
    ]
    found = {Path(path).resolve() for path in wanted if os.path.exists(path)}
    return sorted(path for path in found if found.isdisjoint(path.parents))


def refuse_exposed(hidden: Iterable[Path], readable: Iterable[Path]) -> None:
    for library in readable:
        for path in hidden:
            if path.is_relative_to(library):
                raise UserError(
                    f"Students' code could read {path}, because Python's libraries are in "
                    f"{library}. Move it out of that folder, then run the command again."
                )
