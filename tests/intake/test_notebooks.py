"""Notebooks as hand-ins."""

import json
from dataclasses import replace

import pytest

from grader.intake import limits
from grader.spec.model import AssignmentSpec
from tests.intake.making import POLICY, WORK, opened, problem, tarred, upload, write, zipped

LAB = AssignmentSpec("lab", "Lab", (problem("lab", "lab.ipynb", "area"),), POLICY)
METADATA = {"otter": {"tests": {"q1": 1}}}


def notebook(picture=""):
    cells = [
        {"cell_type": "code", "source": ["x = 1"], "outputs": []},
        {"cell_type": "markdown", "source": f"![a](data:image/png;base64,{picture}) Words."},
    ]
    metadata = dict(METADATA)
    if picture:
        cells[0]["outputs"] = [{"data": {"image/png": picture}}]
        cells[1]["attachments"] = {"a.png": {"image/png": picture}}
        metadata["widgets"] = {"state": picture}
    return json.dumps({"cells": cells, "metadata": metadata}, indent=1).encode()


@pytest.mark.parametrize("pack", [None, zipped, tarred])
def test_pictures_do_not_count_towards_a_notebook_s_size(monkeypatch, pack):
    for limit in ("SOURCE_BYTES", "DATA_BYTES", "KEPT_BYTES"):
        monkeypatch.setattr(limits, limit, 1000)
    saved = notebook("A" * 2000)
    files = {"lab.ipynb": saved, ".ipynb_checkpoints/lab-checkpoint.ipynb": saved}
    (data,) = upload(pack(files) if pack else saved, "handin.zip").files.values()
    assert json.loads(data) == json.loads(notebook())


@pytest.mark.parametrize(
    "data", [notebook(), notebook("AAAA")[:-9], b"", b"[1]", b'{"cells": [1]}', b"[" * 100_000]
)
def test_a_damaged_notebook_or_one_without_outputs_keeps_its_bytes(data):
    assert upload(data, "lab.ipynb").files == {"lab.ipynb": data}


def test_a_notebook_past_all_bounds_refuses_only_a_notebook_assignment(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "NOTEBOOK_BYTES", 100)
    write(tmp_path, {"ann.zip": zipped({**WORK, "lab.ipynb": notebook()})})
    assert "larger than the limit" in opened(tmp_path, assignment=LAB)["ann"].receipt.refusal
    assert opened(tmp_path)["ann"].files == WORK


@pytest.mark.parametrize(
    ("names", "ids"),
    [
        (["ann.ipynb", "bob.ipynb.json", ".ipynb_checkpoints/ann-checkpoint.ipynb"], "ann bob"),
        (["lab.ipynb", "lab-Copy1.ipynb", "Untitled.ipynb", "Untitled1.ipynb"], "given"),
        (["lab (1).ipynb"], "given"),
    ],
)
def test_who_is_among_notebooks(tmp_path, names, ids):
    files = dict.fromkeys(names, notebook())
    write(tmp_path, {"given.zip": zipped(files)})
    for path in (write(tmp_path / "given", files), tmp_path / "given.zip"):
        assert list(opened(path, assignment=LAB)) == ids.split()


def test_renamed_notebooks_are_told_apart_by_what_they_define(tmp_path):
    def defining(name):
        return json.dumps({"cells": [{"cell_type": "code", "source": f"def {name}(): 1"}]}).encode()

    two = replace(LAB, problems=(*LAB.problems, problem("more", "more.ipynb", "volume")))
    for second, ids in (("volume", ["given"]), ("area", ["x", "y"])):
        files = {"x.ipynb": defining("area"), "y.ipynb": defining(second)}
        path = write(tmp_path, {"given.zip": zipped(files)}) / "given.zip"
        assert list(opened(path, assignment=two)) == ids
