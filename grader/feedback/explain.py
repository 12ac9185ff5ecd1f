"""Turns a failed case into something that a beginner can act on."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from grader.feedback.no_answer import explain_halted, explain_raised
from grader.feedback.snippet import snippet
from grader.feedback.wrong_answer import Words, wrong_text, wrong_value
from grader.findings import Failure, FailureKind, Frame, Grid
from grader.plan.display import call_text, clipped
from grader.plan.model import PlannedTest
from grader.plan.support import Support, names_in
from grader.plan.verdict import Mismatch
from grader.runner.messages import Effect
from grader.runner.program import Program
from grader.spec.model import Part, Test
from grader.values.display import literal

_MAX_TEXT = 100_000
_UNDEFINED = re.compile(r"name '(\w+)' is not defined")


class Explainer:
    def __init__(
        self, part: Part, program: Program, support: Support, is_unwritten: Callable[[str], bool]
    ) -> None:
        self._part = part
        self._program = program
        self._support = support
        self._is_unwritten = is_unwritten

    def explain(self, planned: PlannedTest, miss: Mismatch) -> Failure:
        frames = self._frames(miss.actual)
        sources = [statement.source for statement in planned.statements[: miss.statement + 1]]
        if unready := self.unready(sources, miss.actual):
            return unready
        kind, words = self._diagnose(planned, miss, frames)
        grids = self._grids(planned.test, miss.case.scope(), names_in(sources[-1]))
        drawn = [grid.label for grid in grids]
        about_output = miss.about == "output" or _judged_by_output(planned.test, miss)
        expected, actual = _sides(planned, miss)
        return Failure(
            kind,
            words.message,
            words.advice,
            call=clipped("\n".join(call_text(s, miss.case, drawn) for s in sources), _MAX_TEXT),
            grids=grids,
            typed=miss.case.typed,
            about="output" if about_output else "value",
            expected=expected,
            actual=actual,
            printed="" if about_output else clipped(miss.actual.output, 2000),
            traceback=frames,
            snippet=snippet(sources, miss, drawn, about_output),
        )

    def unready(self, sources: list[str], effect: Effect) -> Failure | None:
        """A function that is missing, broken or not started explains all that follows from it."""
        named = [name for source in sources for name in names_in(source)]
        raised = effect.raised
        undefined = raised and "NameError" in raised.types and _UNDEFINED.match(raised.message)
        if undefined and (failure := self._undefined(undefined[1], effect)):
            return failure
        for name in self._part.functions:
            if name in named and self._is_unwritten(name) and (found := self._program.find(name)):
                place = Frame(found[0], found[1].line, name)
                return Failure("not started", f"`{name}` is not written yet.", traceback=(place,))
        return None

    def _undefined(self, name: str, effect: Effect) -> Failure | None:
        for path, outline in self._program.outlines.items():
            for fault in outline.faults:
                if name in fault.names:
                    return Failure(
                        "syntax",
                        f"`{name}` has a syntax error at line {fault.line}: {fault.sentence}",
                        "Python cannot run it until that is mended. Check the line above it too.",
                        traceback=(Frame(path, fault.line, name),),
                    )
        if self._frames(effect):
            return None  # an ordinary NameError inside the student's own code
        message = f"`{name}` is not defined in `{self._program.path}`."
        return Failure("missing", message, self._where_is(name))

    def _where_is(self, name: str) -> str:
        import difflib

        outline = self._program.outlines[self._program.path]
        for found in outline.definitions:
            if found.name == name and found.owner:
                return f"Line {found.line} defines it inside `{found.owner}`. Unindent it."
            if found.name == name:
                return (
                    f"Line {found.line} defines it, but is not reached when the file is imported."
                )
        spellings = {found.name.lower(): found for found in outline.definitions}
        for close in difflib.get_close_matches(name.lower(), spellings, 1, 0.8):
            found = spellings[close]
            return f"Line {found.line} has `{found.name}`. Spell it exactly `{name}`."
        return f"Write it under exactly that name: `{name}`."

    def _diagnose(
        self, planned: PlannedTest, miss: Mismatch, frames: tuple[Frame, ...]
    ) -> tuple[FailureKind, Words]:
        statement, expected, actual = planned.statements[miss.statement], miss.expected, miss.actual
        functions = self._part.functions
        own = [name for name in names_in(statement.source) if name in functions] or functions
        subject = f"`{own[0]}`" if len(own) == 1 else "Your code"
        if actual.halted and frames:
            path, line = frames[-1].file, frames[-1].line
            culprit = self._program.outlines[path].function_at(line)
            return explain_halted(f"`{culprit}`" if culprit else subject, actual.halted, line)
        if actual.halted:
            return explain_halted(subject, actual.halted, 0)
        if expected.raised:
            wanted = planned.test.raises or expected.raised.types[0]
            found = f"raised `{actual.raised.types[0]}`" if actual.raised else "raised nothing"
            return "wrong", Words(f"{subject} should raise `{wanted}` here, but {found}.")
        if actual.raised:
            return "error", explain_raised(subject, actual.raised)
        if miss.about == "output":
            return "wrong", wrong_text(subject, "printed", expected.output, actual.output)
        if miss.about == "refused" and not (actual.value is None and expected.value is not None):
            return "wrong", Words(clipped(miss.refusal, 2000) or f"{subject} gave a wrong answer.")
        if statement.as_repr and actual.value is not None:
            return "wrong", wrong_text(subject, "returned", expected.shown, actual.shown)
        answers = (case.expected_effects()[miss.statement].value for case in planned.cases[:200])
        return "wrong", wrong_value(subject, expected.value, actual, set(map(type, answers)))

    def _frames(self, effect: Effect) -> tuple[Frame, ...]:
        sites = (effect.halted and effect.halted.sites) or (effect.raised and effect.raised.sites)
        program = self._program
        return tuple(
            Frame(
                path,
                line,
                name if name.isidentifier() else program.outlines[path].function_at(line),
            )
            for path, line, name in sites or ()
            if program.has_line(path, line)
        )

    def _grids(self, test: Test, scope: dict[str, Any], named: tuple[str, ...]) -> tuple[Grid, ...]:
        return tuple(
            Grid(name, tuple(tuple(map(str, row)) for row in value), self._marked(test, scope))
            for name, value in scope.items()
            if name in named and _is_grid(value, highlighted=bool(test.highlight))
        )

    def _marked(self, test: Test, scope: dict[str, Any]) -> tuple[tuple[int, int], ...]:
        try:
            cells = self._support.evaluate(test.highlight, scope) if test.highlight else ()
            return tuple(sorted((int(row), int(column)) for row, column in cells))
        except Exception:
            return ()  # a decoration, which is no reason to hold back a grade


def remembers(failure: Failure) -> Failure:
    return replace(
        failure,
        message=f"{failure.message} Alone, this call is right: it fails only after other calls.",
        advice=(
            "Look for a global variable, or a list as a default argument, "
            "that keeps its contents from one call to the next."
        ),
        snippet="",
    )


def tampers(failure: Failure, line: int) -> Failure:
    advice = f"Line {line} changes the input while it is in use, which may be why. Work on a copy."
    return replace(failure, advice=failure.advice or advice)


def _is_grid(value: Any, *, highlighted: bool) -> bool:
    if type(value) is not list or not 2 <= len(value) <= 30:
        return False
    if not all(type(row) is list and 2 <= len(row) == len(value[0]) <= 30 for row in value):
        return False
    cells = [cell for row in value for cell in row]
    return highlighted or (len(cells) >= 9 and all(type(cell) is int for cell in cells))


def _judged_by_output(test: Test, miss: Mismatch) -> bool:
    return miss.about == "refused" and "output" in names_in(f"({test.check}\n)")


def _sides(planned: PlannedTest, miss: Mismatch) -> tuple[str | None, str | None]:
    """What was expected and what came, where each can be shown."""
    test, statement = planned.test, planned.statements[miss.statement]

    def side(effect: Effect) -> str | None:
        if effect.halted or effect.raised:
            return None
        if miss.about == "output" or _judged_by_output(test, miss):
            return effect.output
        if statement.compare == "output":
            return None
        return effect.shown if statement.as_repr and effect.shown else literal(effect.value)

    # A validator accepts many answers, of which the reference's is only one.
    expected, actual = None if test.check else side(miss.expected), side(miss.actual)
    room = _MAX_TEXT + len(expected or "")  # so that the first difference is never cut away
    return expected, actual and clipped(actual, room)
