"""Landlock rulesets: read Python's libraries, use one scratch folder, and nothing else."""

import os
import struct
from collections.abc import Sequence
from pathlib import Path

from grader.worker.confinement import syscall

_CREATE_RULESET, _ADD_RULE = 444, 445
_ASK_VERSION, _PATH_BENEATH = 1, 1

_WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _REMOVE_FILE = (1 << bit for bit in range(1, 6))
_MAKE_DIR, _MAKE_FILE, _REFER, _TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
_USE_FILE = _READ_FILE | _WRITE_FILE | _TRUNCATE
_USE_FOLDER = _USE_FILE | _READ_DIR | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE | _REFER

# How many file rights each version knows. What later ones add, the seccomp filter refuses anyway.
_RIGHTS_KNOWN = {1: 13, 2: 14, 3: 15}


class Landlock:
    """Raises OSError if the kernel has none. Holds the readable paths open, to save time."""

    def __init__(self, readable: Sequence[Path]) -> None:
        self._known = (1 << _RIGHTS_KNOWN.get(version(), _RIGHTS_KNOWN[3])) - 1
        self._shared = {os.open(os.devnull, os.O_PATH): _USE_FILE}
        for path in readable:
            rights = _READ_FILE | _READ_DIR if path.is_dir() else _READ_FILE
            self._shared[os.open(path, os.O_PATH)] = rights

    def ruleset(self, scratch: str) -> int:
        """A descriptor with which a worker can restrict itself. The caller closes it."""
        folder = os.open(scratch, os.O_PATH)
        try:
            return self._build({**self._shared, folder: _USE_FOLDER})
        finally:
            os.close(folder)

    def close(self) -> None:
        while self._shared:
            os.close(self._shared.popitem()[0])

    def _build(self, allowed: dict[int, int]) -> int:
        rules = syscall(_CREATE_RULESET, struct.pack("Q", self._known), 8, 0)
        try:
            for place, rights in allowed.items():
                rule = struct.pack("=Qi", rights & self._known, place)
                syscall(_ADD_RULE, rules, _PATH_BENEATH, rule, 0)
        except BaseException:
            os.close(rules)
            raise
        return rules


def version() -> int:
    return syscall(_CREATE_RULESET, None, 0, _ASK_VERSION)
