import json

import pytest

from grader.source.notebook import Cell, CellLine, DamagedNotebook, code_of, read_cells


def test_formats_3_and_4_give_the_same_cells():
    new = {
        "cells": [
            {"cell_type": "markdown", "source": "Title"},
            {"cell_type": "code", "source": ["x = 1\r\n", "x"], "outputs": [{"text": "1"}]},
        ]
    }
    old = [
        {"cell_type": "heading", "source": ["Title"]},
        {"cell_type": "code", "input": "x = 1\nx"},
    ]
    for notebook in (new, {"worksheets": [{"cells": old}]}):
        cells = read_cells(json.dumps(notebook).encode("utf-8-sig"))
        assert cells == [Cell("markdown", "Title"), Cell("code", "x = 1\nx")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" ", "empty"),
        (b'{"cells": [{"cell_type": "co', "cut off"),
        (b'{"cells": [\n<<<<<<< HEAD\n', "merge conflict"),
        (b"<!DOCTYPE html>", "web page"),
        (b"x = 1", "not in the notebook format"),
        (b'{"cells": [,]}', "broken at line 1"),
        (b'{"cells": 3}', "no list of cells"),
        (b'{"cells": [7]}', "cell 1 does not say"),
        (b'{"cells": [{"cell_type": "code", "source": [1]}]}', "cell 1 is not text"),
        pytest.param(b'{"cells": ' + b"[" * 100_000, "deeply nested", id="deep"),
    ],
)
def test_a_damaged_notebook_is_refused_with_the_cause(data, cause):
    with pytest.raises(DamagedNotebook, match=cause):
        read_cells(data)


@pytest.mark.parametrize(
    ("source", "python"),
    [
        ("%matplotlib inline\nx = 1", "\nx = 1\n"),
        ("!pip install a \\\n  b\nx = 1", "\n\nx = 1\n"),
        ("files = !ls\nlen?", "\n\n"),
        ("if x:\n    !echo it's\ny = 1", "if x:\n    pass\ny = 1\n"),
        ("x = 1\n  !ls", "x = 1\n\n"),
        ("%%bash\nls -l", "\n\n"),
        ("%%time\nx = 1", "\nx = 1\n"),
        ("x = (7\n  % 2\n  != 0)\n!ls", "x = (7\n  % 2\n  != 0)\n\n"),
        ('x = """\n%d\n"""', 'x = """\n%d\n"""\n'),
    ],
)
def test_only_what_ipython_alone_reads_is_blanked(source, python):
    assert code_of([Cell("code", source)]).text == python


def test_each_line_knows_its_cell():
    code = code_of([Cell("code", "a = 1\n"), Cell("markdown", "b"), Cell("code", "!ls\nc = 3")])
    assert code.text == "a = 1\n\nc = 3\n"
    assert code.place(3) == CellLine(cell=3, line=2)
    assert code.blanked == (CellLine(3, 1),)
