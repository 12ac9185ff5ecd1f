"""Tells one build of the grader, and one set of installed packages, from another."""

import contextlib
import hashlib
import os
import sys
from functools import cache


@cache
def code_digest() -> str:
    package = os.path.dirname(__file__)
    digest = hashlib.sha256()
    for folder, folders, names in os.walk(package):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(names):
            with open(os.path.join(folder, name), "rb") as file:
                digest.update(file.read().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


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
