"""CI names a notebook's cell and the line in it, and annotates that line of its JSON."""

import json
import re

import pytest

import grader
from grader.ci import github
from grader.ci.junit import junit_xml
from grader.ci.notebook_lines import line_in_file
from grader.ci.outcomes import outcomes_of

SPEC = """
file: lab.ipynb
parts:
  crash: {points: 1, tests: [{call: crash()}]}
  wrong: {points: 1, tests: [{call: wrong()}]}
  absent: {points: 1, tests: [{call: absent()}]}
"""
RIGHT = "def crash(): return 1\ndef wrong(): return 1\ndef absent(): return 1"
WORK = [
    '%matplotlib inline\nquoted = {"source": "\\\\"}',
    "def crash():\n    return 1 // 0\n\ndef wrong():\n    return 2",
]


def notebook(sources, split=True, **layout):
    """Each cell has an output that looks like its source."""
    cells = []
    for source in sources:
        lines = source.splitlines(keepends=True) if split else source
        outputs = [{"text": lines, "source": lines}]
        cells.append({"cell_type": "code", "outputs": outputs, "source": lines, "id": "last"})
    return json.dumps({"cells": cells, "nbformat": 4}, **layout)


def test_failures_are_placed_by_cell(make_course, monkeypatch):
    work = notebook(WORK, indent=1)
    files = {
        "specs/hw/work.yaml": SPEC,
        "reference/hw/lab.ipynb": notebook([RIGHT]),
        "sam/lab.ipynb": work,
    }
    root = make_course("", "", files=files).root
    monkeypatch.chdir(root)
    outcomes = outcomes_of(grader.load_assignment("hw").grade(root / "sam"), root / "sam")

    def last_line_with(code):
        return work[: work.rindex(code)].count("\n") + 1

    crash, wrong, absent = github.annotations(outcomes)
    start = "::error file=sam/lab.ipynb,"
    assert crash.startswith(f"{start}line={last_line_with('1 // 0')},")
    assert wrong.startswith(f"{start}line={last_line_with('def wrong')},")
    assert absent.startswith(f"{start}title=absent%3A absent()::")
    assert "(cell 2%2C line 2)::" in crash and "(cell 2%2C line 4)::" in wrong
    assert re.findall("At (.*)</", junit_xml("hw", outcomes)) == [
        "sam/lab.ipynb, cell 2, line 2",
        "sam/lab.ipynb, cell 2, line 4",
    ]


@pytest.mark.parametrize(
    "text",
    [
        notebook(WORK, indent=1),
        "\ufeff" + notebook(WORK, indent=2).replace("\n", "\r\n"),
        notebook([source.replace("\n", "\r\n") for source in WORK], indent=1),
        notebook(WORK, split=False, indent=1),
        notebook(WORK),
    ],
    ids=["jupyter", "windows file", "windows cells", "one string", "one line"],
)
@pytest.mark.parametrize(("cell", "line", "code"), [(1, 2, "quoted"), (2, 1, "def crash")])
def test_a_line_is_found_in_any_layout(tmp_path, text, cell, line, code):
    (tmp_path / "lab.ipynb").write_bytes(text.encode())
    wanted = text[: text.rindex(code)].count("\n") + 1
    assert line_in_file(tmp_path / "lab.ipynb", cell, line) == wanted


@pytest.mark.parametrize(
    "text", ["", "[]", '{"worksheets": []}', notebook(WORK[:1]), notebook(["a", "b"]), "[" * 5000]
)
def test_no_line_is_given_where_none_is_found(tmp_path, text):
    (tmp_path / "lab.ipynb").write_text(text)
    assert line_in_file(tmp_path / "lab.ipynb", 2, 2) == 0
