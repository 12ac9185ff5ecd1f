"""What tests and the code that they call would have in common, if they shared a process."""

import os
import random
import sys
from collections.abc import Callable, Iterable
from typing import Any

from grader.worker.forwarding.proxies import is_special
from grader.worker.program import LoadedProgram

# The code uses the tests' own, so that both see the same files.
FILE_FUNCTIONS = (
    *("stat", "lstat", "listdir", "scandir", "getcwd"),
    *("mkdir", "rmdir", "remove", "unlink", "rename", "replace"),
)


def _set_arguments(arguments: tuple[str, ...]) -> None:
    sys.argv = list(arguments)


def _set_environment(variables: tuple[tuple[str, str], ...]) -> None:
    os.environ.clear()
    os.environ.update(variables)


# By the module through which code reaches it: how to read some state, and how to set it.
_STATES: dict[str, tuple[Callable[[], object], Callable[[Any], None]]] = {
    "random": (random.getstate, random.setstate),
    "sys": (lambda: tuple(sys.argv), _set_arguments),
    "argparse": (lambda: tuple(sys.argv), _set_arguments),
    "os": (lambda: tuple(os.environ.items()), _set_environment),
}


class States:
    """Random numbers, the command's arguments and the environment."""

    def __init__(self, libraries: Iterable[str]) -> None:
        self._told: dict[str, object] = {name: None for name in libraries if name in _STATES}

    def changes(self) -> tuple[tuple[str, object], ...]:
        now = {name: _STATES[name][0]() for name in self._told}
        changed = tuple(pair for pair in now.items() if pair[1] != self._told[pair[0]])
        self._told = now
        return changed

    def apply(self, changes: Iterable[tuple[str, object]]) -> None:
        for name, state in changes:
            _STATES[name][1](state)
            self._told[name] = _STATES[name][0]()


class Patches:
    """The functions of libraries, and the built-in ones, that a test may replace."""

    def __init__(self, program: LoadedProgram, libraries: Iterable[str]) -> None:
        self._namespaces = {"builtins": program.builtins}
        for library in libraries:
            try:
                __import__(library)
            except ImportError:
                continue  # the code does without it, or only one version uses it
            self._namespaces[library] = vars(sys.modules[library])
        self._originals = {
            (library, name): value
            for library, namespace in self._namespaces.items()
            for name, value in namespace.items()
            if callable(value) and _may_patch(library, name)
        }
        self._told = dict(self._originals)

    def changes(self) -> tuple[tuple[str, str, object], ...]:
        """Each with what stands in its place, or with None once it is itself again."""
        changed = []
        for (library, name), told in self._told.items():
            now = self._namespaces[library].get(name)
            if now is not told:
                self._told[library, name] = now
                is_original = now is self._originals[library, name]
                changed.append((library, name, None if is_original else now))
        return tuple(changed)

    def apply(self, changes: Iterable[tuple[str, str, object]]) -> None:
        for library, name, value in changes:
            if original := self._originals.get((library, name)):
                self._namespaces[library][name] = original if value is None else value


def _may_patch(library: str, name: str) -> bool:
    if library == "sys":  # the rest of it steers the interpreter
        return name == "exit"
    return name.isidentifier() and not is_special(name)
