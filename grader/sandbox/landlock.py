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


def version() -> int:
    """The kernel's Landlock version. Raises OSError if it has none."""
    return syscall(_CREATE_RULESET, None, 0, _ASK_VERSION)


def ruleset(abi: int, readable: Sequence[Path], scratch: str) -> int:
    """A descriptor with which a worker can restrict itself. The caller closes it."""
    known = (1 << _RIGHTS_KNOWN[min(abi, max(_RIGHTS_KNOWN))]) - 1
    rules = syscall(_CREATE_RULESET, struct.pack("Q", known), 8, 0)
    try:
        for path in readable:
            _allow(rules, path, _READ_FILE | _READ_DIR if os.path.isdir(path) else _READ_FILE)
        _allow(rules, os.devnull, _USE_FILE & known)
        _allow(rules, scratch, _USE_FOLDER & known)
    except BaseException:
        os.close(rules)
        raise
    return rules


def _allow(rules: int, path: str | Path, rights: int) -> None:
    descriptor = os.open(path, os.O_PATH)
    try:
        syscall(_ADD_RULE, rules, _PATH_BENEATH, struct.pack("=Qi", rights, descriptor), 0)
    finally:
        os.close(descriptor)
