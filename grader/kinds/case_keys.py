"""The keys that the kinds of test with cases have in common."""

from collections.abc import Iterable
from typing import Any

from grader.spec.python_shapes import EXPRESSION, LOOP, STATEMENTS, TYPED_INPUT, VALIDATOR
from grader.spec.scalars import MARGIN, PATTERN, choice
from grader.spec.shapes import Key, ListOf
from grader.values.nested_values import walk
from grader.values.types.plots.model import LABELS, Plot

ORDER = choice("fixed", "any", "any-nested")

INPUT = {"input": Key(TYPED_INPUT, "What is typed: an expression for a string or a list of lines.")}
SETUP = {"setup": Key(STATEMENTS, "Statements that run before each case, among the same names.")}
COMPARISON = {
    "order": Key(ORDER, "Whether the order of a list or tuple matters."),
    "tolerance": Key(MARGIN, "How far a float may be off."),
    "objects": Key(choice("attributes", "repr"), "What of an object must match the reference's."),
}
MATCH = {
    "match": Key(choice("exact", "words", "numbers"), "What of a text must be the reference's."),
    "line_order": Key(choice("fixed", "any"), "Whether the order of a text's lines matters."),
}
SEARCH = {
    "holds": Key(EXPRESSION, "A value, or a list of them, that the output must hold."),
    "pattern": Key(PATTERN, "A regular expression that must match somewhere in the output."),
}
PLOT_COMPARISON = {
    "order": COMPARISON["order"],
    "tolerance": COMPARISON["tolerance"],
    "labels": Key(ListOf(choice(*LABELS)), "Which of a plot's labels must match the reference's."),
}
GENERATION = {
    "for": Key(LOOP, "`NAMES in EXPRESSION`: one case for each item."),
    "domain": Key(EXPRESSION, "True of every allowed input. Failures are shrunk within it."),
    "check": Key(VALIDATOR, "Replaces the comparison. Sees `result`, `output`, `expected`."),
}


def why_unlabelled(values: list[Any], labels: Iterable[str]) -> str:
    """Names one of the `labels` that no plot among the reference's values has."""
    plots = [part for part in walk(values) if type(part) is Plot]
    for label in labels:
        texts = [getattr(chart, label) for plot in plots for chart in plot.charts]
        if label == "title":
            texts += [plot.title for plot in plots]
        if plots and not any(texts):
            return f"`labels` names `{label}`, but the reference's plot has no such label."
    return ""
