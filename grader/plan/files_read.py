"""Notes the files that the author's code reads or imports, so that a cache can tell a change."""

import hashlib
import os
import stat
import sys
from collections.abc import Mapping
from typing import Any

_CONTENT, _LISTING, _PRESENCE = "content", "listing", "presence"
_EVENTS = {
    "open": _CONTENT,
    "sqlite3.connect": _CONTENT,
    "os.listdir": _LISTING,
    "os.scandir": _LISTING,
}
_CHUNK_BYTES = 1 << 20

# What was found, by "ASPECT PATH". A relative path stays so: the next run may start elsewhere.
FilesRead = Mapping[str, str]


def are_unchanged(files: FilesRead) -> bool:
    return all(_look(*key.split(" ", 1)) == found for key, found in files.items())


def digests(files: FilesRead) -> set[str]:
    """One for each file, which does not give away where the file lies."""
    named = (f"{os.path.basename(key)} {found}" for key, found in files.items())
    return {_digest(name) for name in named}


def outside_packages(files: FilesRead) -> FilesRead:
    return {key: found for key, found in files.items() if not _is_installed(key)}


class FileWatcher:
    """Watches its whole process, and cannot be stopped."""

    def __init__(self) -> None:
        self._seen: set[str] = set()
        self._new: dict[str, str] = {}
        self._looking = False
        self._first_folder = os.getcwd()
        self._standard_library = os.path.dirname(os.__file__) + os.sep
        self._grader = os.path.dirname(os.path.dirname(__file__)) + os.sep
        self._stat = os.stat
        sys.addaudithook(self._audit)
        os.stat = self._watched_stat  # `exists` and its like raise no audit event

    def take_new(self) -> dict[str, str]:
        new, self._new = self._new, {}
        return new

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec":  # also when the module came from its bytecode
            file = getattr(arguments[0], "co_filename", "")
            if os.sep in file:
                self._note(_CONTENT, file)
        elif event == "import" and arguments[1]:  # a compiled extension
            self._note(_CONTENT, arguments[1])
        elif event in _EVENTS:
            searching_for_a_module = "importlib._bootstrap" in sys._getframe(1).f_code.co_filename
            writing = event == "open" and arguments[2] & (os.O_WRONLY | os.O_TRUNC)
            if not searching_for_a_module and not writing:
                self._note(_EVENTS[event], arguments[0] or ".")

    def _watched_stat(self, path: Any, **options: Any) -> os.stat_result:
        self._note(_PRESENCE, path)
        return self._stat(path, **options)

    def _note(self, aspect: str, file: object) -> None:
        if self._looking or not isinstance(file, str | bytes | os.PathLike):
            return
        path = os.fsdecode(file)
        if os.getcwd() != self._first_folder:
            path = os.path.abspath(path)
        key = f"{aspect} {path}"
        if key in self._seen or self._is_known_otherwise(path):
            return
        self._seen.add(key)
        self._looking = True
        try:
            self._new[key] = _look(aspect, path)
        finally:
            self._looking = False

    def _is_known_otherwise(self, path: str) -> bool:
        """A plan's digest has Python's version and the grader's code."""
        in_standard_library = path.startswith(self._standard_library) and not _is_installed(path)
        return in_standard_library or path.startswith((self._grader, "/proc/", "/sys/"))


def _look(aspect: str, path: str) -> str:
    try:
        status = os.stat(path)
        if aspect == _LISTING:
            return _digest(repr(sorted(os.listdir(path))))
        if aspect == _PRESENCE or not stat.S_ISREG(status.st_mode):
            return "present"
        if _is_installed(path):  # a library has too much to read on every run
            return f"{status.st_size} {status.st_mtime_ns}"
        digest = hashlib.sha256()
        with open(path, "rb") as file:
            while chunk := file.read(_CHUNK_BYTES):
                digest.update(chunk)
        return digest.hexdigest()
    except (OSError, ValueError):
        return "absent"


def _is_installed(path: str) -> bool:
    return f"-packages{os.sep}" in path


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()[:16]
