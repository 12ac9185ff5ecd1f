"""The folders in which workers run: making them, measuring them and clearing them away."""

import contextlib
import errno
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping

from grader.errors import GraderError
from grader.worker.cleanup import entries, remove_tree
from grader.worker.startup import DISK_BYTES

if sys.platform != "win32":
    import fcntl

DISK_ENTRIES = 2000
_LONGEST_NAME = 500
_LITTLE_BYTES, _FEW_FILES = 256 << 10, 8
_CLOCK_TICK_NS = 2 * 10**9  # of the coarsest file system
_PREFIX = "grader-scratch-"
# Where a lock cannot show that a folder's owner is dead, its age has to.
_ABANDONED_SECONDS = 24 * 3600 if sys.platform == "win32" else 60
_BAD_NAME = {
    *(errno.EEXIST, errno.EILSEQ, errno.EINVAL, errno.EISDIR),
    *(errno.ENAMETOOLONG, errno.ENOENT, errno.ENOTDIR),
    *([errno.EACCES] if sys.platform == "win32" else []),
}


_Stamp = tuple[int, ...]  # differs once an entry has been changed or replaced


class Scratch:
    """One worker's folder. Its quota comes on top of the files that it was given."""

    def __init__(self, path: str, files: Mapping[str, bytes]) -> None:
        self.path = path
        self._bytes_allowed = DISK_BYTES
        self._entries_allowed = DISK_ENTRIES
        self._shortage: OSError | None = None
        self._remembered: dict[str, _Stamp] = {}
        try:
            os.mkdir(path, 0o700)
            for name, content in files.items():
                self._add(name, content)
        except OSError as error:
            self.remove()
            raise no_room(error) from error

    def is_overfull(self, unlisted_bytes: int) -> bool:
        size, count, pending = unlisted_bytes, 0, [self.path]
        while pending and count <= self._entries_allowed:
            try:
                for entry in entries(pending.pop()):
                    count += 1
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
                    else:
                        with contextlib.suppress(FileNotFoundError):
                            size += entry.stat(follow_symlinks=False).st_size
            except OSError as error:
                if error.errno == errno.ENAMETOOLONG:
                    return True  # Too deep to measure.
        return size > self._bytes_allowed or count > self._entries_allowed

    def shortage(self, *, suspected: bool) -> OSError | None:
        """The error that shows its disk to be full, now or at an earlier look.

        Only a trial write shows a user's quota, so one is made if a shortage is `suspected`.
        """
        root = os.path.dirname(self.path)
        if not self._shortage and (suspected or _has_little_room(root)):
            try:
                with tempfile.TemporaryFile(dir=root) as trial:
                    trial.write(bytes(_LITTLE_BYTES))
            except OSError as error:
                if error.errno in (errno.ENOSPC, errno.EDQUOT):
                    self._shortage = error
        return self._shortage

    def remove(self) -> None:
        remove_tree(self.path)

    def remember(self) -> None:
        """Note what is here. Files are dated back, or a write in the same tick would not show."""
        self._remembered = {}
        with contextlib.suppress(OSError):  # what was missed will count as a change
            for entry in self._walk():
                if not entry.is_dir(follow_symlinks=False):
                    earlier = time.time_ns() - _CLOCK_TICK_NS
                    os.utime(entry.path, ns=(earlier, earlier))
                self._remembered[entry.path] = _stamp(entry)
            self._remembered[self.path] = ()

    def restore(self) -> bool:
        """Remove what was added since `remember`. Returns False if anything else has changed."""
        if self.path not in self._remembered:
            return False
        found: dict[str, _Stamp] = {self.path: ()}
        try:
            for entry in self._walk():
                if entry.path in self._remembered:
                    found[entry.path] = _stamp(entry)
                elif entry.is_dir(follow_symlinks=False):
                    remove_tree(entry.path)
                else:
                    os.unlink(entry.path)
        except OSError:
            return False
        return found == self._remembered

    def _walk(self) -> Iterator[os.DirEntry[str]]:
        pending = [self.path]
        for folder in pending:
            for entry in entries(folder):
                yield entry
                if entry.is_dir(follow_symlinks=False) and os.path.exists(entry.path):
                    pending.append(entry.path)

    def _add(self, name: str, content: bytes) -> None:
        path = os.path.normpath(os.path.join(self.path, name))
        if not path.startswith(self.path + os.sep) or len(name) > _LONGEST_NAME:
            return
        folder = os.path.dirname(path)
        try:
            if folder != self.path:
                self._entries_allowed += path.count(os.sep, len(self.path))
                os.makedirs(folder, exist_ok=True)
            with open(path, "xb") as file:
                file.write(content)
        except ValueError:
            return  # A null, or a character that this system's file names cannot hold.
        except OSError as error:
            if error.errno not in _BAD_NAME:
                raise
        else:
            self._bytes_allowed += len(content)
            self._entries_allowed += 1


class ScratchRoot:
    """The private folder that holds the scratch folders of one sandbox."""

    def __init__(self) -> None:
        try:
            self.path = os.path.realpath(tempfile.mkdtemp(prefix=_PREFIX))
            self._claim = _claim(self.path)
        except OSError as error:
            raise no_room(error) from error
        _remove_abandoned(os.path.dirname(self.path))

    def make(self, files: Mapping[str, bytes]) -> Scratch:
        return Scratch(os.path.join(self.path, os.urandom(8).hex()), files)

    def remove(self) -> None:
        remove_tree(self.path)
        self._claim.close()


def _has_little_room(folder: str) -> bool:
    try:
        if sys.platform == "win32":
            return shutil.disk_usage(folder).free < _LITTLE_BYTES
        disk = os.statvfs(folder)
    except OSError:
        return False
    has_few_files = disk.f_files > 0 and disk.f_favail < _FEW_FILES
    return has_few_files or disk.f_bavail * disk.f_frsize < _LITTLE_BYTES


def _stamp(entry: os.DirEntry[str]) -> _Stamp:
    status = entry.stat(follow_symlinks=False)
    if entry.is_dir(follow_symlinks=False):
        return (status.st_ino,)
    return status.st_ino, status.st_size, status.st_mtime_ns


def _claim(folder: str) -> contextlib.ExitStack:
    """Lock a folder until the claim is closed or this process dies."""
    with contextlib.ExitStack() as claim:
        if sys.platform != "win32":
            descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            claim.callback(os.close, descriptor)
            if os.fstat(descriptor).st_uid != os.geteuid():
                raise PermissionError(errno.EPERM, "It belongs to another user", folder)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise
            except OSError:
                pass  # Some network file systems cannot lock a folder.
        return claim.pop_all()


def _remove_abandoned(temporary: str) -> None:
    """Clear up after runs that died with all their processes at once, as in a power cut."""
    with contextlib.suppress(OSError):
        for name in os.listdir(temporary):
            if name.startswith(_PREFIX):
                folder = os.path.join(temporary, name)
                with contextlib.suppress(OSError):
                    if time.time() - os.lstat(folder).st_mtime > _ABANDONED_SECONDS:
                        with _claim(folder):
                            remove_tree(folder)


def no_room(error: OSError) -> GraderError:
    return GraderError(
        f"Cannot write in the scratch folder for students' code: {error}. "
        "Make room, or set TMPDIR to a folder that has some, then run the command again."
    )
