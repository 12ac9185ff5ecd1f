"""Writes files whole or not at all."""

import contextlib
import os
import threading
from pathlib import Path

from grader.errors import UserError

_UNFINISHED = ".unfinished"


def as_bytes(content: str | bytes) -> bytes:
    return content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content


def write_file(path: Path, content: str | bytes, *, durable: bool = False) -> None:
    """Replace `path` in one step. A `durable` file also survives a power cut."""
    draft = path.with_name(f".{os.getpid()}-{threading.get_ident()}{_UNFINISHED}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(as_bytes(content))
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    except BaseException as error:
        with contextlib.suppress(OSError):
            draft.unlink()
        if isinstance(error, OSError):
            raise UserError(
                f"Cannot write {path}: {error.strerror}. "
                "Make room or choose a folder that you can write to, then run the command again."
            ) from error
        raise


def remove_drafts(folder: Path) -> None:
    """Clear away what a killed run was about to move into place."""
    for draft in folder.rglob(f".*{_UNFINISHED}"):
        draft.unlink(missing_ok=True)
