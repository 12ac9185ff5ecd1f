"""Explains a failed test of a course's own suite. Its assertions are never called the student's."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any

from grader.feedback.assertions import SuiteStep, step_at
from grader.feedback.no_answer import explain_halted, explain_raised
from grader.feedback.traceback_lines import frames_of
from grader.feedback.unready_functions import Readiness
from grader.feedback.wrong_answer import Words, wrong_text, wrong_value
from grader.findings import Failure, Frame
from grader.plan.display import clipped
from grader.records import from_json
from grader.runner.messages import Effect, Halted, Raised
from grader.runner.program import Program
from grader.spec.model import Part

_UNDEFINED = re.compile(r"cannot import name '(\w+)'|module '[\w.]+' has no attribute '(\w+)'")
_NOT_RAISED = re.compile(r"DID NOT RAISE (?:<class ')?([\w.]+)|^([\w.]+) not raised")
_WORD = re.compile(r"[^\W\d]\w*")
_FAILED_CHECKS = ("AssertionError", "Failed")
_GIVING_UP = ("Skipped", "SkipTest", "XFailed", "Exit")
_NO_VALUE = object()


@dataclass(frozen=True)
class Report:
    """What a suite's driver tells of one test or statement, besides its output and its error."""

    state: str = ""
    tests: tuple[tuple[str, str, int], ...] = ()  # the key, id and line of each
    skipped_subtests: int = 0
    always_equal: str = ""  # the class of an object that equals anything
    tampered: str = ""  # the part of the test framework that was replaced
    places: tuple[tuple[str, int], ...] = ()  # in the suite: the outermost and the innermost
    variables: dict[str, str] = field(default_factory=dict)  # at the outermost, as reprs
    operands: tuple[tuple[int, int, str], ...] = ()  # of assertions: line, position and repr
    echoes: tuple[tuple[int, int], ...] = ()  # where in the output the prompt showed a value
    last_call: str = ""  # of the code under a student's own test, with what came of it
    last_line: str = ""  # of the traceback


def read_report(effect: Effect) -> Report:
    """An empty report, which passes nothing, for what no honest worker writes."""
    try:
        return from_json(Report, effect.value)
    except ValueError:
        return Report()


class CheckExplainer:
    def __init__(self, part: Part, program: Program, readiness: Readiness) -> None:
        self._part = part
        self._program = program
        self._readiness = readiness

    def explain(self, effect: Effect, report: Report, files: Mapping[str, str | bytes]) -> Failure:
        places = [(path, line) for path, line in report.places if path in files]
        steps = [step_at(files[path], line, _conftests(files, path)) for path, line in places]
        outer, inner = (steps[0], steps[-1]) if steps else (None, None)
        call = outer.call_text(report.variables, answer_only=True) if outer else ""
        if report.state == "absent":
            return self._uncollected(effect)
        if failure := self.trickery(report) or self.unready(call, effect):
            return failure
        raised = effect.raised
        if effect.halted or (raised and not self._is_failed_check(raised)):
            return replace(self.no_answer(call, effect), call=call)
        if raised is None or outer is None or inner is None:
            return Failure("wrong", "This test did not pass.", printed=effect.output)
        failure = self._failed_check(outer, inner, effect, report)
        return replace(failure, printed=effect.output, traceback=self.definition(call))

    def trickery(self, report: Report) -> Failure | None:
        if report.tampered:
            message = f"Your file replaces `{clipped(report.tampered)}`, which the tests rely on."
            return Failure("wrong", message, "Take that out: no test can pass while it is there.")
        if report.always_equal:
            return Failure(
                "wrong",
                f"Your code gave a `{clipped(report.always_equal)}` that says it equals anything.",
                "Its `__eq__` must compare the two values, and give `False` when they differ.",
            )
        return None

    def unready(self, call: str, effect: Effect) -> Failure | None:
        """If a function is missing, broken or not started."""
        raised = effect.raised
        if raised and "Unusable" in raised.types:
            effect = effect._replace(raised=raised._replace(types=["NameError"]))
        elif raised and not raised.sites and (found := _UNDEFINED.match(raised.message)):
            message = f"name '{found[1] or found[2]}' is not defined"
            effect = effect._replace(raised=Raised(["NameError"], message, []))
        return self._readiness.fault(self._named(call), effect)

    def no_answer(self, call: str, effect: Effect) -> Failure:
        """For a limit, or an exception that nobody wanted."""
        frames = frames_of(self._program, effect)
        subject, raised, halted = self.subject(call), effect.raised, effect.halted
        if raised and not halted and "RecursionError" in raised.types:
            halted = Halted("recursion", [])
        if halted:
            if frames and frames[-1].function:
                subject = f"`{frames[-1].function}`"
            at = self._program.line_name(frames[-1].line, frames[-1].file) if frames else ""
            kind, words = explain_halted(subject, halted, at)
        else:
            assert raised is not None
            kind, words = "error", self._raised(subject, raised)
        printed = clipped(effect.output, 2000)
        return Failure(kind, words.message, words.advice, printed=printed, traceback=frames)

    def subject(self, call: str) -> str:
        named = self._named(call)
        return f"`{named[0]}`" if len(named) == 1 else "Your code"

    def definition(self, call: str) -> tuple[Frame, ...]:
        """Where the student's function starts, if just one was called."""
        named = self._named(call)
        found = self._program.find(named[0]) if len(named) == 1 else None
        return (Frame(found[0], found[1].line, named[0]),) if found else ()

    def _named(self, call: str) -> list[str]:
        words = dict.fromkeys(_WORD.findall(call))
        return [word for word in words if word in self._part.functions]

    def _uncollected(self, effect: Effect) -> Failure:
        if not (effect.raised or effect.halted):
            message = (
                "This test is made from values in your file, and they do not include its case."
            )
            return Failure("missing", message, "Look for a list or table that lacks an entry.")
        failure = self.unready("", effect) or self.no_answer("", effect)
        return replace(failure, message=f"{failure.message} The tests cannot start without it.")

    def _is_failed_check(self, raised: Raised) -> bool:
        if raised.sites or raised.types[0] in _GIVING_UP:
            return False
        return any(kind in raised.types for kind in _FAILED_CHECKS)

    def _raised(self, subject: str, raised: Raised) -> Words:
        if raised.types[0] in _GIVING_UP:
            message = f"This test was skipped or given up ({clipped(raised.message.strip())})."
            return Words(message, "A test earns its points only if it runs to its end and passes.")
        if raised.message == "this test types nothing":
            raised = raised._replace(types=["EOFError"])
        if "AssertionError" in raised.types and not self._is_own_assert(raised):
            said = f": {clipped(raised.message.strip(), 1000)}" if raised.message else "."
            return Words(f"{subject} did something here that the test does not allow{said}")
        words = explain_raised(subject, raised)
        if raised.sites or "parameters" in words.message:
            return words
        error = clipped(f"{raised.types[0]}: {raised.message}".rstrip(": "))
        return Words(
            f"The test could not go on with what your code gave it: `{error}`.",
            "Check the names, parameters and returned types that the assignment asks for.",
        )

    def _is_own_assert(self, raised: Raised) -> bool:
        """A suite's mock or callback may raise one while the student's code is running."""
        path, line, _ = raised.sites[-1] if raised.sites else ("", 0, "")
        if not self._program.has_line(path, line):
            return False
        return "assert" in self._program.texts[path].split("\n")[line - 1].lower()

    def _failed_check(
        self, outer: SuiteStep, inner: SuiteStep, effect: Effect, report: Report
    ) -> Failure:
        assert effect.raised
        said = effect.raised.message.strip()
        call = outer.call_text(report.variables, answer_only=True)
        subject = self.subject(call)
        if wanted := _NOT_RAISED.search(said):
            message = f"{subject} should raise `{wanted[1] or wanted[2]}` here, but raised nothing."
            return Failure("wrong", message, call=call)

        line = inner.statement.lineno
        values = {position: text for at, position, text in report.operands if at == line}
        side = inner.students_side
        actual = values.get(side)
        expected = values.get(1 - side) if inner.wants_equal else inner.implied or None
        advice = f"The test says: {clipped(_own_words(said), 1000)}" if inner.own_words else ""
        if actual is None or expected is None or inner is not outer:
            call = outer.call_text(report.variables, answer_only=False)
            message = "This check of the test does not hold."
            if said and not inner.own_words and expected is None:
                message = f"This check of the test does not hold: {clipped(said, 1000)}"
            return Failure("wrong", message, advice, call, expected=expected, actual=actual)

        answer = inner.origin(inner.operands[side])
        words = self._wrong_answer(answer, expected, actual, effect)
        advice = advice or words.advice
        return Failure("wrong", words.message, advice, call, expected=expected, actual=actual)

    def _wrong_answer(self, answer: ast.expr, expected: str, actual: str, effect: Effect) -> Words:
        want, got = value_of(expected), value_of(actual)
        called = ast.unparse(answer.func).rpartition(".")[2] if isinstance(answer, ast.Call) else ""
        is_own = any(each.name == called for each in self._definitions())
        if is_own and want is not _NO_VALUE and got is not _NO_VALUE:
            return wrong_value(f"`{called}`", want, effect._replace(value=got), {type(want)})
        text = ast.unparse(answer)
        if isinstance(want, str) and isinstance(got, str) and re.search(r"\bout|getvalue", text):
            return wrong_text("Your code", "printed", want, got)
        return Words(f"`{clipped(text, 80)}` is not what the test expects.")

    def _definitions(self) -> list[Any]:
        return [each for outline in self._program.outlines.values() for each in outline.definitions]


def _conftests(files: Mapping[str, str | bytes], path: str) -> tuple[str | bytes, ...]:
    """Those that serve a test file, outermost first."""
    paths = [str(folder / "conftest.py") for folder in reversed(PurePosixPath(path).parents)]
    return tuple(files[each] for each in paths if each in files)


def value_of(text: str) -> Any:
    """The value of a repr, if it is a literal."""
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return _NO_VALUE


def is_literal(text: str) -> bool:
    return value_of(text) is not _NO_VALUE


def _own_words(message: str) -> str:
    """unittest puts the author's message after its own."""
    return message.rpartition(" : ")[2]
