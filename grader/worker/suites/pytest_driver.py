"""The driver for pytest and unittest files. A case is one test, or the collecting of them all.

As under plain pytest, the tests share a process, so batches that continue share one session.
"""

import inspect
import json
import random
import sys
import unittest
from collections import Counter
from types import CodeType
from typing import Any

import pytest

from grader.values.codec import encode
from grader.worker.errors import summarise
from grader.worker.outcomes import effect, outcome_line
from grader.worker.program import LoadedProgram
from grader.worker.requests import Call
from grader.worker.suites import COLLECT, LIST, subprocesses
from grader.worker.suites.checks import Checks, without_addresses
from grader.worker.suites.loading import Loader
from grader.worker.suites.plain_builtins import NoKeyboard, share_builtins
from grader.worker.suites.pytest_session import PytestSession

_GLIMPSE = 2000
# Python's usual limit, which a suite may mean to reach, and room for the worker's own calls.
_RECURSION_LIMIT = 1000 + 50


class PytestDriver:
    def __init__(
        self,
        program: LoadedProgram,
        *,
        paths: tuple[str, ...],
        code: dict[str, bytes],
        modules: dict[str, str],
        broken: dict[str, list[str]],
        ignore: tuple[str, ...],
        plain: bool,
    ) -> None:
        self._program = program
        self._paths = paths
        self._suite_files = set(code)
        self._plain = plain
        self._checks = Checks(program, code)
        self._loader = Loader(program, modules, code, broken)
        self._loader.install()
        share_builtins(program, ignore)
        subprocesses.install(program)
        sys.setrecursionlimit(_RECURSION_LIMIT)
        self._keyboard = NoKeyboard(program.meter)
        self._session = PytestSession(self._saw_error)
        self._items: dict[str, pytest.Item] | None = None
        self._assertions = _assertions()
        self._streams: tuple[Any, Any, Any] = self._keyboard, sys.stdout, sys.stderr
        self._random = _random_state()
        self._error: list[object] | None = None
        self._evidence: dict[str, Any] = {}

    def run(self, call: Call, variables: dict[str, Any]) -> bytes:
        if call.given == COLLECT and self._items is not None:
            return outcome_line(["[null]"])
        self._begin_case()
        told: dict[str, Any] = {}
        if call.given == COLLECT:
            self._collect()
        else:
            told = self._listing() if call.given == LIST else self._run_test(call.given)
        self._end_case()
        told |= self._evidence
        value = encode(json.dumps({name: fact for name, fact in told.items() if fact}))
        return outcome_line([effect(self._program, value, error=self._error)])

    def _begin_case(self) -> None:
        """Undo what the worker does between cases, since a fixture may outlast a test."""
        sys.stdin, sys.stdout, sys.stderr = self._streams
        _restore_random(self._random)
        self._checks.reset()
        self._keyboard.reads = 0
        self._error, self._evidence = None, {}

    def _end_case(self) -> None:
        self._streams = sys.stdin, sys.stdout, sys.stderr
        self._random = _random_state()
        self._program.console.flush()
        del self._program.console.shown[_GLIMPSE:]

    def _collect(self) -> None:
        # A suite that feeds the student's top-level code, or listens to it, must see it as it is.
        streams = self._streams
        self._loader.may_salvage = lambda: (sys.stdin, sys.stdout, sys.stderr) == streams
        self._session.collect(self._paths, plain=self._plain)
        self._loader.may_salvage = lambda: False
        self._items = {}
        seen: Counter[str] = Counter()
        for item in filter(self._is_the_suites, self._session.items):
            # The ids of parameters may depend on the student's values, and their places do not.
            function = item.nodeid.partition("[")[0]
            self._items[f"{function} {seen[function]}"] = item
            seen[function] += 1

    def _replaced_assertion(self) -> str:
        for owner, members in self._assertions:
            for name, known in members.items():
                now = vars(owner).get(name)
                if now is not known and _file_of(now) not in self._suite_files:
                    return f"{owner.__name__}.{name}"
        return ""

    def _is_the_suites(self, item: pytest.Item) -> bool:
        """`from work import *` brings in the student's own tests too."""
        is_handed_in = self._loader.name_at(str(item.path))
        file = _file_of(getattr(item, "function", None))
        return bool(is_handed_in) or file not in self._program.files

    def _listing(self) -> dict[str, Any]:
        assert self._items is not None
        if self._session.collection_error:
            self._saw_error(self._session.collection_error)
        tests = [
            [key, item.nodeid, (item.location[1] or 0) + 1] for key, item in self._items.items()
        ]
        return {"tests": tests}

    def _run_test(self, key: str) -> dict[str, Any]:
        item = (self._items or {}).get(key)
        if item is None:
            if self._session.collection_error:
                self._saw_error(self._session.collection_error)
            return {"state": "absent"}
        state = self._session.run(item)
        return {
            "state": state,
            "skipped_subtests": self._session.skipped_subtests,
            "always_equal": self._checks.always_equal,
            "tampered": self._replaced_assertion(),
        }

    def _saw_error(self, error: BaseException) -> None:
        if self._error is not None and "Skipped" not in str(self._error[0]):
            return
        if isinstance(error, pytest.FixtureLookupError):
            error = LookupError(f"there is no fixture {error.argname!r}")
        types, message, sites = summarise(error, self._program.files)
        self._error = [types, without_addresses(str(message)), sites]
        self._evidence = self._checks.evidence(error)
        if isinstance(error, MemoryError):
            self._program.meter.reason = self._program.meter.reason or "memory"


_drivers: dict[LoadedProgram, PytestDriver] = {}


def pytest_driver(program: LoadedProgram, **options: Any) -> PytestDriver:
    if program not in _drivers:
        _drivers[program] = PytestDriver(program, **options)
    return _drivers[program]


def _assertions() -> list[tuple[Any, dict[str, object]]]:
    """What a student's file could replace in order to pass, by its class or module."""
    checks = ("assert", "fail", "run", "subTest", "_baseAssert", "_callTestMethod", "__call__")
    methods = {
        name: each for name, each in vars(unittest.TestCase).items() if name.startswith(checks)
    }
    functions = {name: vars(pytest)[name] for name in ("approx", "fail", "raises")}
    return [
        (unittest.TestCase, methods),
        (pytest, functions),
        (unittest, {"TestCase": unittest.TestCase}),
    ]


def _file_of(function: Any) -> str:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return code.co_filename if isinstance(code, CodeType) else ""


def _random_state() -> tuple[Any, Any]:
    numpy_random = sys.modules.get("numpy.random")
    return random.getstate(), numpy_random and numpy_random.get_state()


def _restore_random(state: tuple[Any, Any]) -> None:
    random.setstate(state[0])
    if state[1]:
        sys.modules["numpy.random"].set_state(state[1])
