"""Turns a failed case into something that a beginner can act on."""

import ast
from collections.abc import Callable
from dataclasses import replace

from grader.feedback.no_answer import explain_halted, explain_raised
from grader.feedback.plots import with_plots
from grader.feedback.snippet import assignments, snippet
from grader.feedback.traceback_lines import frames_of
from grader.feedback.unready_functions import Readiness
from grader.feedback.wrong_answer import Words, sides, wrong_text, wrong_value
from grader.findings import Failure, FailureKind, Frame, Grid
from grader.plan.case import Case
from grader.plan.display import call_text, clipped
from grader.plan.model import PlannedTest
from grader.plan.verdict import Mismatch
from grader.runner.messages import Effect
from grader.runner.program import Program
from grader.spec.model import Part
from grader.spec.names import names_in
from grader.values.display import literal

_MAX_TEXT = 100_000


class Explainer:
    def __init__(self, part: Part, program: Program, is_unwritten: Callable[[str], bool]) -> None:
        self._part = part
        self._program = program
        self.readiness = Readiness(part, program, is_unwritten)

    def explain(
        self, planned: PlannedTest, miss: Mismatch, grids: tuple[Grid, ...] = (), setup: str = ""
    ) -> Failure:
        """For a case whose statements ran among the student's names, after `setup`."""
        frames = frames_of(self._program, miss.actual)
        sources = [statement.source for statement in planned.statements[: miss.statement + 1]]
        if unready := self.readiness.fault([setup, *sources], miss.actual):
            return unready
        kind, words = self._diagnose(planned, miss, frames)
        drawn = [grid.label for grid in grids]
        assigned = assignments([setup, *sources], miss.case, drawn) if setup else {}
        named = [*drawn, *assigned]
        calls = [call_text(source, miss.case, named) for source in sources]
        expected, actual = _sides(planned, miss)
        if setup:
            sources = [setup, *sources]
            calls = [*assigned.values(), *_steps_of(setup, miss.case, named), *calls]
        failure = Failure(
            kind,
            words.message,
            words.advice,
            call=clipped("\n".join(calls), _MAX_TEXT),
            grids=grids,
            typed=miss.case.typed,
            about="output" if miss.shows_output else "value",
            expected=expected,
            actual=actual,
            printed="" if miss.shows_output else clipped(miss.actual.output, 2000),
            traceback=frames,
            snippet=snippet(sources, miss, drawn, miss.shows_output),
        )
        return with_plots(failure, self._subject(sources[-1]), miss)

    def _subject(self, source: str) -> str:
        functions = self._part.functions
        own = [name for name in names_in(source) if name in functions] or functions
        return f"`{own[0]}`" if len(own) == 1 else "Your code"

    def _diagnose(
        self, planned: PlannedTest, miss: Mismatch, frames: tuple[Frame, ...]
    ) -> tuple[FailureKind, Words]:
        statement, expected, actual = planned.statements[miss.statement], miss.expected, miss.actual
        subject = self._subject(statement.source)
        if actual.halted and frames:
            path, line = frames[-1].file, frames[-1].line
            culprit = self._program.outlines[path].function_at(line)
            at = self._program.line_name(line, path)
            return explain_halted(f"`{culprit}`" if culprit else subject, actual.halted, at)
        if actual.halted:
            return explain_halted(subject, actual.halted, "")
        if expected.raised:
            found = f"raised `{actual.raised.types[0]}`" if actual.raised else "raised nothing"
            return "wrong", Words(
                f"{subject} should raise `{miss.wanted_error}` here, but {found}."
            )
        if actual.raised:
            return "error", explain_raised(subject, actual.raised)
        if miss.about == "output":
            return "wrong", wrong_text(subject, "printed", expected.output, actual.output)
        if miss.about == "refused" and not (actual.value is None and expected.value is not None):
            return "wrong", Words(clipped(miss.refusal, 2000) or f"{subject} gave a wrong answer.")
        if statement.as_repr and actual.value is not None:
            return "wrong", wrong_text(subject, "returned", expected.shown, actual.shown)
        types = {
            type(case.expected_effects()[miss.statement].value) for case in planned.cases[:200]
        }
        return "wrong", wrong_value(subject, expected.value, actual, types, miss.options)


def fails_after_other_calls(failure: Failure) -> Failure:
    return replace(
        failure,
        message=f"{failure.message} Alone, this call is right: it fails only after other calls.",
        advice=(
            "Look for a global variable, or a list as a default argument, "
            "that keeps its contents from one call to the next."
        ),
        snippet="",
    )


def wrong_message(failure: Failure, error: str, wanted: str, found: str) -> Failure:
    return replace(
        failure,
        message=f"Your code raised `{error}`, as it should, but with the wrong message.",
        advice=f"The message must hold the expected text: `raise {error}({wanted!r})`.",
        expected=repr(wanted),
        actual=repr(found),
    )


def changes_its_input(failure: Failure, line_name: str) -> Failure:
    at = line_name.capitalize()
    advice = f"{at} changes the input while it is in use, which may be why. Work on a copy."
    return replace(failure, advice=failure.advice or advice)


def _steps_of(setup: str, case: Case, named: list[str]) -> list[str]:
    """The lines of some set-up code that say how this case's input was made."""
    definitions = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
    steps = [node for node in ast.parse(setup).body if not isinstance(node, definitions)]
    return [call_text(ast.unparse(step), case, named) for step in steps]


def _sides(planned: PlannedTest, miss: Mismatch) -> tuple[str | None, str | None]:
    """What was expected and what came, where each can be shown."""
    statement = planned.statements[miss.statement]
    if miss.about == "value" and not statement.as_repr:
        return sides(miss.expected.value, miss.actual.value, miss.options)

    def side(effect: Effect) -> str | None:
        if effect.halted or effect.raised:
            return None
        if miss.shows_output:
            return effect.output
        if statement.compare == "output":
            return None
        return (
            effect.shown if statement.as_repr and effect.shown else literal(effect.value, _MAX_TEXT)
        )

    # A validator accepts many answers, of which the reference's is only one.
    expected, actual = None if miss.checked else side(miss.expected), side(miss.actual)
    room = _MAX_TEXT + len(expected or "")  # so that the first difference is never cut away
    return expected, actual and clipped(actual, room)
