"""Leaves nothing behind, even when the grader itself was killed."""

import contextlib
import os
import stat
import sys

_KILL = 9  # On Windows, os.kill ends the process whatever the number.
_LONG_PATH = 200


def remove_tree(top: str) -> None:
    """Remove what can be removed, whatever its modes and however deep, following no link."""
    pending, emptied = [top], []
    while pending:
        folder = pending.pop()
        emptied.append(folder)
        with contextlib.suppress(OSError):
            for entry in entries(folder):
                with contextlib.suppress(OSError):
                    if not _is_plain_folder(entry):
                        os.unlink(entry.path)
                    elif len(entry.path) < len(top) + _LONG_PATH:
                        os.chmod(entry.path, stat.S_IRWXU)
                        pending.append(entry.path)
                    else:
                        pending.append(_hoist(entry.path, top))
    for folder in reversed(emptied):
        with contextlib.suppress(OSError):
            os.rmdir(folder)


def entries(folder: str) -> list[os.DirEntry[str]]:
    """List a scratch folder, even one that its maker has locked."""
    if not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
        os.chmod(folder, stat.S_IRWXU)
    with os.scandir(folder) as found:
        return list(found)


def kill(pid: int) -> None:
    with contextlib.suppress(OSError):
        os.kill(pid, _KILL)


def main() -> None:
    """Outlive the grader, which reports each spawned worker as +PID and its end as -PID."""
    living = set()
    for line in sys.stdin.buffer:
        pid = int(line)
        if pid > 0:
            living.add(pid)
        else:
            living.discard(-pid)
    for pid in living:
        kill(pid)
    remove_tree(sys.argv[1])


def _is_plain_folder(entry: os.DirEntry[str]) -> bool:
    if sys.platform == "win32" and entry.stat(follow_symlinks=False).st_reparse_tag:
        return False  # A junction, which leads elsewhere.
    return entry.is_dir(follow_symlinks=False)


def _hoist(folder: str, top: str) -> str:
    """Move a deep folder up, so that no path outgrows what the system accepts."""
    moved = os.path.join(top, os.urandom(8).hex())
    os.chmod(folder, stat.S_IRWXU)
    os.rename(folder, moved)
    return moved
