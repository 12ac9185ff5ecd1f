"""Tells one build of the grader, and one set of installed packages, from another."""

import contextlib
import hashlib
import os
import sys
from collections.abc import Iterator
from functools import cache
from operator import attrgetter


@cache
def code_digest() -> str:
    digest = hashlib.sha256()
    for path in _files_in(os.path.dirname(__file__)):
        with open(path, "rb", buffering=0) as file:
            content = file.read()
        digest.update(content.replace(b"\r\n", b"\n") if b"\r" in content else content)
    return digest.hexdigest()[:16]


def _files_in(folder: str) -> Iterator[str]:
    with os.scandir(folder) as listing:
        entries = sorted(listing, key=attrgetter("name"))
    for entry in entries:
        if not entry.is_dir():
            yield entry.path
        elif entry.name != "__pycache__":
            yield from _files_in(entry.path)


def package_folders_digest() -> str:
    """Changes when a package or a lone module is installed, removed or replaced."""
    entries = []
    for folder in sys.path:
        if folder.endswith("-packages"):
            with contextlib.suppress(OSError), os.scandir(folder) as listing:
                entries += [_described(entry) for entry in listing if entry.name != "__pycache__"]
    return hashlib.sha256(repr(sorted(entries)).encode()).hexdigest()[:16]


def _described(entry: os.DirEntry[str]) -> tuple[str, int]:
    # A package's own folder changes whenever Python stores bytecode there.
    dated = entry.name.endswith("-info") or not entry.is_dir()
    return entry.name, entry.stat(follow_symlinks=False).st_mtime_ns if dated else 0
