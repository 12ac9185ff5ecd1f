"""Has the author's expressions evaluated on the trusted side, each within a limit of time."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from grader.errors import GraderError
from grader.plan.case import Case, CaseRecipe
from grader.plan.support_process import Reply
from grader.records import from_json, to_json
from grader.runner.runner import Runner
from grader.sandbox.process import Stopped, Worker
from grader.spec.model import Materials, Test
from grader.values.codec import Oversized, encode

_ENTRY = "grader.plan.support_process:serve"
_MEGABYTES = 4096
_PREPARING_SECONDS = 60  # to load support.py, or to make one test's cases
_GLANCE_SECONDS = 2  # for a `domain` or a `highlight`
_MOST_REMEMBERED, _REMEMBERED_SIZE = 20_000, 1000  # cases, and the characters of each


class SupportFault(GraderError):
    """The author's code crashed or did not end."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.line = line  # of support.py, if it arose there


class BrokenValidator(GraderError):
    """A `check` crashed, did not end, or gave something that is no verdict."""

    def __init__(self, message: str, crash: str = "") -> None:
        super().__init__(message)
        self.crash = crash  # for staff alone, since it may quote a secret input


def start_support_early(runner: Runner) -> None:
    """Its process gets ready while the caller does something else."""
    runner.start_early(_ENTRY, _MEGABYTES)


class Support:
    """Its process starts on first use. Use from one thread at a time."""

    def __init__(self, runner: Runner, materials: Materials) -> None:
        self._runner = runner
        self._materials = materials
        self._worker: Worker | None = None
        self._loaded = False
        self.files_read: dict[str, str] = {}  # by the author's code, so far
        self._remembered_case = lru_cache(_MOST_REMEMBERED)(self._case_within)

    def __enter__(self) -> "Support":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._worker:
            self._worker.close()
        self._worker, self._loaded = None, False

    def load(self) -> None:
        """Raises SupportFault if support.py cannot run."""
        self._worker = self._worker or self._runner.trusted_worker(_ENTRY, _MEGABYTES)
        if not self._loaded:
            self._loaded = True
            try:
                self._prepare("load", self._materials.support, self._materials.provided)
            except SupportFault:
                self.close()
                raise

    def reload(self) -> None:
        """Run support.py again before it is next used, so that it has forgotten everything."""
        self._remembered_case.cache_clear()
        self._loaded = False

    def cases(self, recipe: CaseRecipe, seed: str) -> tuple[Case, ...]:
        """Cases with no expected outcome yet. Raises SupportFault."""
        return self._prepare("cases", to_json(recipe), seed).cases

    def case_within(self, recipe: CaseRecipe, domain: str, variables: str) -> Case | None:
        """None for variables that the domain refuses, or cannot even look at.

        Raises SupportFault if it does not end.
        """
        # Classmates who fail the same case are shrunk through the same proposals.
        ask = self._remembered_case if len(variables) < _REMEMBERED_SIZE else self._case_within
        return ask(to_json(recipe), domain, variables)

    def _case_within(self, recipe: str, domain: str, variables: str) -> Case | None:
        try:
            reply = self._ask(_GLANCE_SECONDS, "case_within", recipe, domain, variables)
        except Stopped as stop:
            raise SupportFault(f"`domain` did not finish ({stop})") from stop
        return reply.cases[0] if reply.cases else None

    def cells(self, highlight: str, case: Case) -> tuple[tuple[int, int], ...]:
        try:
            return self._ask(_GLANCE_SECONDS, "cells", highlight, encode(case.scope())).cells
        except Stopped:
            return ()  # a decoration, which is no reason to hold back a grade

    def check(self, test: Test, check: str, variables: Mapping[str, Any]) -> Reply:
        """Whether the answer is `accepted`, or else the `refusal`. Raises BrokenValidator."""
        try:
            encoded = {name: encode(value) for name, value in variables.items()}
        except Oversized:
            return Reply()  # no honest worker sends so much
        about = f"`check` of the test {test.name!r}"
        try:
            reply = self._ask(test.limits.seconds, "check", check, encoded)
        except Stopped as stop:
            raise BrokenValidator(f"{about} did not finish ({stop}).") from stop
        if reply.error:
            raise BrokenValidator(f"{about} crashed ({reply.error}).", reply.fault)
        if reply.fault:
            raise BrokenValidator(reply.fault)
        return reply

    def _prepare(self, *request: object) -> Reply:
        try:
            reply = self._ask(_PREPARING_SECONDS, *request)
        except Stopped as stop:
            raise SupportFault(f"it did not finish ({stop})") from stop
        if reply.fault:
            raise SupportFault(reply.fault, reply.support_line)
        return reply

    def _ask(self, seconds: float, *request: object) -> Reply:
        self.load()
        assert self._worker is not None
        cases: list[Case] = []
        try:
            self._worker.send(request)
            while (reply := from_json(Reply, self._worker.receive(seconds))).more:
                cases += reply.cases
        except BaseException:
            self.close()  # or the next request would get this one's reply
            raise
        self.files_read |= reply.files_read
        return replace(reply, cases=(*cases, *reply.cases)) if cases else reply
