"""Tells an author why a suite cannot be used, before anyone is graded with it."""

import re

from grader.errors import Place
from grader.feedback.suites import Report
from grader.kinds.planning import Planning, Refused
from grader.plan.display import clipped
from grader.runner.messages import Effect

_NO_MODULE = re.compile(r"No module named '([\w.]+)'")
_NO_FIXTURE = re.compile(r"there is no fixture '(\w+)'")


def missing_module(name: str) -> str:
    return (
        f"The suite needs `{name}`, which cannot be imported. If it is a package, install it. "
        "If it is the course's own file, put it beside the suite or in provided/."
    )


def missing_means(effect: Effect) -> str:
    """What the suite needs and no student could supply, if that is why it failed."""
    raised = effect.raised
    if raised is None:
        return ""
    if "ModuleNotFoundError" in raised.types and (module := _NO_MODULE.search(raised.message)):
        return missing_module(module[1])
    if fixture := _NO_FIXTURE.fullmatch(raised.message):
        return (
            f"There is no fixture `{fixture[1]}`. Put the conftest.py that defines it beside the "
            'suite. A plugin is loaded only if that file names it: `pytest_plugins = ["NAME"]`.'
        )
    if "NoProcess" in raised.types:
        return (
            f"The suite starts `{clipped(raised.message)}`, and no process can be started while "
            "grading. Only `python FILE`, for a file beside the suite, is run in its place."
        )
    return ""


def uncollectable(effect: Effect, place: Place | None, planning: Planning) -> Refused:
    trouble = planning.loading_trouble()
    if not planning.reference.has(planning.problem):
        trouble = " If it needs a working solution even for that, add a reference."
    cause = missing_means(effect) or f"The suite cannot be collected: {_ending(effect)}.{trouble}"
    return Refused(cause, mismatch=False, place=place)


def reference_fails(
    name: str, effect: Effect, report: Report, place: Place, planning: Planning, how: str = ""
) -> Refused:
    how = how or _ending(effect)
    if how == "AssertionError" and report.operands:
        how = "it compares " + " with ".join(clipped(text) for *_, text in report.operands[-2:])
    advice = "Correct whichever is wrong."
    if effect.raised and "FileNotFoundError" in effect.raised.types:
        advice = "If that is the course's own file, put it in provided/."
    cause = f"The reference fails `{name}`: {how}. {advice}{planning.loading_trouble()}"
    return Refused(cause, place=place)


def _ending(effect: Effect) -> str:
    if effect.halted:
        return f"it was stopped ({effect.halted.reason})"
    if effect.raised is None:
        return "it does not pass"
    first_line = effect.raised.message.strip().partition("\n")[0]
    return clipped(f"{effect.raised.types[0]}: {first_line}".rstrip(": ."), 400)
