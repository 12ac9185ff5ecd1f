"""Plots, from a confined worker to the report."""

import ast

import pytest

from grader.planner.build import ReferenceMismatch
from grader.reports.view.plots import plots_evidence
from grader.verify.mutation import mutate
from grader.verify.plot_styling import nodes_about_looks

PARTS = """
draw:
  points: 1
  domain: len(ys) > 0
  tests:
    - plot: draw(ys)
      for: ys in [[3, 1, 2], [5, 4]]
      labels: title
made:
  points: 1
  tests:
    - call: made(ys)
      for: ys in [[3, 1, 2], [5, 4]]
top:
  points: 1
  tests:
    - figure: 2
"""
REFERENCE = """
import matplotlib.pyplot as plt

def draw(ys):
    plt.plot(ys)
    plt.title("Rain")

def made(ys):
    plt.plot(ys)
    return len(ys), plt.gca()

plt.hist([1, 2, 2])
plt.show()
plt.bar(["a", "b"], [1, 2])
"""
BY_PANDAS = """
import pandas as pd

pd.Series([1, 2], ["a", "b"]).plot.bar()

def draw(ys):
    return pd.Series(ys).plot(title="rain")

def made(ys):
    return len(ys), pd.Series(ys).plot().figure
"""
SHOWN_AND_CLEARED = """
import matplotlib.pyplot as plt

def draw(ys):
    plt.figure()
    plt.plot(ys, color="red")
    plt.title("Rain")
    plt.savefig("rain.svg")
    plt.clf()

def made(ys):
    figure, axes = plt.subplots()
    axes.plot(ys)
    plt.show()
    return len(ys), figure

draw([7, 8])
plt.bar(["a", "b"], [1, 2])
plt.show()
plt.scatter([1], [1])
"""
WRONG = """
import matplotlib.pyplot as plt

def draw(ys):
    plt.plot(ys)
    plt.show()
    plt.title("Rain")

def made(ys):
    return len(ys), plt.figure()

plt.plot([1, 2])
plt.figure()
plt.bar(["a", "b"], [1, 3])
"""


@pytest.fixture(scope="module")
def course(make_course):
    return make_course(PARTS, REFERENCE)


@pytest.mark.parametrize("work", [REFERENCE, BY_PANDAS, SHOWN_AND_CLEARED])
def test_right_work_passes(course, work):
    assert [part.tests[0].failure for part in course.judge(work).parts] == [None] * 3


def test_wrong_work_is_explained_and_drawn(course):
    draw, made, top = (part.tests[0].failure for part in course.judge(WRONG).parts)
    assert draw.message == "The plot from `draw` has no title, but should have `Rain`."
    assert "before `plt.show()`" in draw.advice
    assert draw.call == "draw([0])"
    assert made.message == "`made` drew nothing, but should draw a line chart."
    assert top.message.endswith("The nearest has a bar of 3 for `b`, where 2 is expected.")
    pictures = plots_evidence(top)
    assert pictures.expected.words == "a bar chart\n  a = 1, b = 2"
    assert pictures.actual.words == "a bar chart\n  a = 1, b = 3"


@pytest.mark.parametrize(
    ("test", "cause"),
    [
        ("{plot: len('a')}", "The reference draws nothing here"),
        ("{figure: 3}", "draws no figure 3"),
        ("{plot: 'draw([1])', labels: x}", "has no such label"),
        ("{plot: 'plt.stackplot([1, 2], [1, 2])'}", "chart that cannot be compared"),
    ],
)
def test_a_test_that_could_tell_nothing_is_refused(make_course, test, cause):
    with pytest.raises(ReferenceMismatch, match=cause):
        assert make_course(f"draw: {{points: 1, tests: [{test}]}}", REFERENCE).plan


def test_what_only_sets_the_looks_is_not_mutated():
    text = "def draw():\n    plt.grid(True)\n    plt.plot([7], alpha=0.5)\n"
    (root,) = ast.parse(text).body
    mutants = list(mutate("work.py", text, "draw", root, nodes_about_looks(root)))
    assert mutants
    assert all("grid(True)" in mutant.text for mutant in mutants)
    assert all("alpha=0.5" in mutant.text for mutant in mutants if "alpha" in mutant.text)
