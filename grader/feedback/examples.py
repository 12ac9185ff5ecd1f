"""Explains a statement at the prompt whose answer is not the one that the test shows."""

from collections.abc import Sequence
from dataclasses import replace

from grader.feedback.suites import CheckExplainer, Report, is_literal, value_of
from grader.feedback.wrong_answer import Words, wrong_text, wrong_value
from grader.findings import Failure
from grader.plan.display import clipped
from grader.runner.messages import Effect

_MOST_SOURCES = 40
_LONGEST_TEXT = 100_000


def explain_example(
    explainer: CheckExplainer,
    sources: Sequence[str],
    want: str | None,
    wants_error: bool,
    effect: Effect,
    report: Report,
) -> Failure:
    """`sources` are the statements up to the one that failed."""
    call, last = "".join(sources[-_MOST_SOURCES:]).strip(), sources[-1]
    if failure := explainer.trickery(report) or explainer.unready(last, effect):
        return failure
    subject, want = explainer.subject(last), (want or "").replace("<BLANKLINE>", "")
    raised = effect.raised
    if wants_error and not effect.halted:
        found = f"raised `{clipped(report.last_line)}`" if raised else "raised nothing"
        message = f"{subject} should raise `{clipped(want.strip())}` here, but {found}."
        return Failure("wrong", message, call=call, traceback=explainer.definition(last))
    if raised and "AssertionError" in raised.types and not raised.sites:
        said = f": {clipped(raised.message, 1000)}" if raised.message else "."
        return Failure("wrong", f"This check of the test does not hold{said}", call=call)
    if raised or effect.halted:
        return replace(explainer.no_answer(last, effect), call=call)

    got = clipped(effect.output, _LONGEST_TEXT)
    words, are_values = _difference(subject, want, got, report)
    return Failure(
        "wrong",
        words.message,
        words.advice,
        call=call,
        about="value" if are_values else "output",
        expected=want.strip() if are_values else want,
        actual=(got.strip() or "None") if are_values else got,
        traceback=explainer.definition(last),
    )


def _difference(subject: str, want: str, got: str, report: Report) -> tuple[Words, bool]:
    """Also whether the two are values, and not printed text."""
    only_echoed = report.echoes == ((0, len(got.encode("utf-8", "replace"))),)
    is_answer = is_literal(want.strip()) and (only_echoed or not got)
    if is_answer and subject != "Your code" and is_literal(got.strip() or "None"):
        expected, actual = value_of(want.strip()), value_of(got.strip() or "None")
        if expected != actual or type(expected) is not type(actual):
            return wrong_value(subject, expected, Effect(actual), {type(expected)}), True
    if is_answer or (only_echoed and want):
        return Words("The last line gives another answer than the test shows."), True
    if not want:
        return Words(f"{subject} showed something here, where the test shows nothing."), False
    return wrong_text(subject, "printed", want, got), False
