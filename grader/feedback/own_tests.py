"""Explains why a student's own tests earn less than they could.

Nothing here comes from a run on a wrong variant, but for the author's words about its bug.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from grader.feedback.no_answer import explain_halted, explain_raised
from grader.feedback.traceback_lines import frames_of
from grader.feedback.wrong_answer import Words
from grader.findings import Failure, Frame
from grader.plan.display import clipped
from grader.runner.messages import Effect, Halted, Raised
from grader.runner.program import Program
from grader.spec.wording import listed

_NOT_RAISED = re.compile(r"DID NOT RAISE (?:<class ')?([\w.]+)|^([\w.]+) not raised")
_READS_CODE = re.compile(r"\b(?:getsource\w*|__code__|__doc__|runpy|dis\.)|\.__file__|\.py['\"]")
_CALL_IT = "Your tests can call the code, but they cannot read it or run its file."
_NO_FIXTURE = "there is no fixture"
_MOST_NAMED = 5
_FIRST = "No bug counts as caught until all your tests pass on right code."
_CHECK_IT = "Check what the test expects against the assignment."


@dataclass(frozen=True)
class FailedTest:
    name: str  # empty if the file could not be loaded
    effect: Effect
    last_call: str = ""  # of the code under test, with what came of it
    line: int = 0


def missed(file: str, bug: str) -> Failure:
    return Failure(
        "wrong",
        f"Your tests miss a bug in `{file}`: {bug}",
        "Add a test that passes on right code, and that would fail on code with this bug.",
    )


def with_others_missed(failure: Failure, bugs: Sequence[str]) -> Failure:
    others = [f"Also missed: {bug.rstrip('.')}." for bug in bugs]
    return replace(failure, advice=_joined(failure.advice, *others))


def not_tried(cause: Failure) -> Failure:
    if cause.kind in ("not started", "syntax"):
        return Failure(cause.kind, "There was no test to try on this bug.")
    return Failure(
        "wrong", "This bug was not tried, since your tests must first pass on right code."
    )


class OwnTestsExplainer:
    """`program` is the student's test file, and `file` is the one that it tests."""

    def __init__(self, program: Program, file: str) -> None:
        self._program = program
        self._file = file
        self._reads_code = _READS_CODE.search(program.texts[program.path]) is not None

    def no_tests(self, skipped: int) -> Failure:
        path = self._program.path
        for fault in self._program.outlines[path].faults:
            message = f"`{path}` has a syntax error at line {fault.line}: {fault.sentence}"
            return Failure("syntax", message, traceback=(Frame(path, fault.line, ""),))
        if skipped:
            message = f"Every test in `{path}` is skipped, or is marked as expected to fail."
            return Failure("wrong", message, "Only a test that runs and passes can catch a bug.")
        advice = "A test is a function whose name starts with `test_`, with an `assert` in it."
        return Failure("not started", f"`{path}` has no tests yet.", advice)

    def never_used(self) -> Failure:
        module = self._file.removesuffix(".py")
        advice = f"Import it, as in `from {module} import ...`, and call it. Do not test a copy."
        return Failure(
            "wrong",
            f"Your tests never use the code in `{self._file}`, so they cannot catch its bugs.",
            _CALL_IT if self._reads_code else advice,
        )

    def fails_on_right_code(self, failed: Sequence[FailedTest], code: Halted | None) -> Failure:
        failure = self._failure(failed[0], f"a right `{self._file}`", code, _CHECK_IT)
        if self._reads_code and "(" not in failed[0].last_call:
            failure = replace(failure, advice=_CALL_IT)
        return replace(failure, advice=_joined(failure.advice, _others(failed), _FIRST))

    def fails_on_other_right_code(self, failed: FailedTest, code: Halted | None) -> Failure:
        version = f"a right `{self._file}` that is written in another way"
        advice = "Test only what the assignment promises, and not how one solution does it."
        failure = self._failure(failed, version, code, advice)
        return replace(failure, advice=_joined(failure.advice, _FIRST))

    def fails_sometimes(self, failed: FailedTest) -> Failure:
        return Failure(
            "wrong",
            f"{_subject(failed)} passed on a right `{self._file}`, and then failed on it.",
            f"A test must not depend on the clock or on chance. {_FIRST}",
            traceback=self._frames(failed),
        )

    def fails_on_own_solution(self, failed: Sequence[FailedTest]) -> Failure:
        advice = "One of the two is wrong. Check both against the assignment."
        failure = self._failure(failed[0], f"your own `{self._file}`", None, advice)
        return replace(failure, advice=_joined(failure.advice, _others(failed)))

    def _failure(
        self, failed: FailedTest, version: str, code: Halted | None, advice: str
    ) -> Failure:
        effect, frames, subject = failed.effect, self._frames(failed), _subject(failed)
        printed = clipped(effect.output, 2000)
        if effect.halted and "flood" in (effect.halted.reason, code and code.reason):
            message = f"{subject} uses the code in `{self._file}` too many times."
            advice = "Look for a loop that never ends. A few well-chosen cases are enough."
            return Failure("limit", message, advice, traceback=frames)
        if effect.halted and effect.halted.reason in ("ended", "size"):
            call = clipped(failed.last_call) or "what it asks"
            message = f"{subject} asks too much: even {version} cannot finish {call}."
            advice = "Use smaller inputs, and only those that the assignment allows."
            return Failure("limit", message, advice, traceback=frames)
        if effect.halted:
            at = f"line {frames[-1].line}" if frames else ""
            kind, words = explain_halted(subject, effect.halted, at)
            return Failure(kind, words.message, words.advice, printed=printed, traceback=frames)
        why = self._why(effect.raised, clipped(failed.last_call, 600))
        message = _joined(f"{subject} fails on {version}.", why.message)
        return Failure("wrong", message, why.advice or advice, printed=printed, traceback=frames)

    def _why(self, raised: Raised | None, last_call: str) -> Words:
        if raised is None:
            return Words("")
        fact = f"There, {last_call}." if last_call else ""
        if wanted := _NOT_RAISED.search(raised.message):
            name = (wanted[1] or wanted[2]).rpartition(".")[2]
            return Words(_joined(f"It waits for `{name}`, which is not raised.", fact))
        if "AssertionError" in raised.types or "Failed" in raised.types:
            return Words(fact or f"Its check does not hold. {clipped(raised.message)}".strip())
        if f"` raises `{raised.types[0]}" in last_call:
            return Words(fact)
        if raised.message.startswith(_NO_FIXTURE):
            advice = "Define fixtures in the test file itself: `conftest.py` is not used."
            return Words(f"It has a parameter, but {clipped(raised.message)}.", advice)
        if "NameError" in raised.types and (failed_import := self._failed_import()):
            advice = f"Import only what the assignment says that `{self._file}` has."
            return Words(f"An import has failed: {clipped(failed_import)}.", advice)
        return explain_raised("It", raised)

    def _failed_import(self) -> str:
        for skipped in self._program.skipped.values():
            if skipped.raised and "ImportError" in skipped.raised.types:
                return skipped.raised.message.partition(" (")[0]
        return ""

    def _frames(self, failed: FailedTest) -> tuple[Frame, ...]:
        path = self._program.path
        if frames := frames_of(self._program, failed.effect):
            return frames
        if self._program.has_line(path, failed.line):
            return (
                Frame(path, failed.line, self._program.outlines[path].function_at(failed.line)),
            )
        return ()


def _subject(failed: FailedTest) -> str:
    return f"Your test `{clipped(failed.name, 100)}`" if failed.name else "Your test file"


def _others(failed: Sequence[FailedTest]) -> str:
    names = [clipped(each.name, 100) for each in failed[1:]]
    if not names:
        return ""
    more = f", and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return f"Also failing: {listed(names[:_MOST_NAMED], 'and')}{more}."


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
