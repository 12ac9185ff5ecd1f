"""The examples of docs/extending.md work, when added to a copy of the grader as the page says."""

import json
import os
import re
import shutil

import pytest

from tests.conftest import write_files

COURSE = {
    "specs/hw/assignment.yaml": "title: Shapes\nproblems: [shapes.yaml]\n",
    "specs/hw/shapes.yaml": """
        file: shapes.py
        parts:
          area:
            points: 4
            parameters: 2
            tests:
              - {call: "area(2, 3)", show: public}
              - {signature: area, show: public}
    """,
    "reference/hw/shapes.py": "def area(width, height): return width * height",
    "right/shapes.py": "def area(width, height): return height * width",
    "wrong/shapes.py": "def area(w, h, unit=1): return w * h * unit",
}


@pytest.fixture(scope="module")
def extended(tmp_path_factory, repository, run_grader):
    home = tmp_path_factory.mktemp("extended")
    shutil.copytree(repository / "grader", home / "source/grader")
    page = (repository / "docs/extending.md").read_text("utf-8")
    for path, code in re.findall(r"```python\n# (grader/\S+)\n(.*?)```", page, re.DOTALL):
        (home / "source" / path).write_text(code, "utf-8")
    steps = re.findall(r"In `(\S+)`, import `(\w+)` and add `(.+?)` to `(\w+)`", page)
    for path, module, line, members in steps:
        file, package = home / "source" / path, path.rpartition("/")[0].replace("/", ".")
        start, _, rest = file.read_text("utf-8").partition(f"\n{members}")
        rest = rest.replace("\n)", f"\n    {line}\n)", 1)
        file.write_text(f"{start}from {package} import {module}\n{members}{rest}", "utf-8")
    course = write_files(home / "course", COURSE)
    environment = os.environ | {"PYTHONPATH": str(home / "source")}

    def run(*arguments, cwd=course):
        done = run_grader(*arguments, cwd=cwd, env=environment)
        assert done.returncode in (0, 1), done.stderr
        return course

    return run


def parts(course):
    return json.loads((course / "result.json").read_bytes())["parts"]


def test_right_work_passes(extended):
    course = extended("check", "hw", "right", "--json", "result.json")
    assert [part["score"] for part in parts(course)] == [
        part["max_score"] for part in parts(course)
    ]


def test_wrong_work_is_told_why_even_from_a_handout(extended):
    course = extended("handout", "hw", "--out", "handout.zip")
    shutil.unpack_archive(course / "handout.zip", course / "wrong")
    extended("check", "--json", course / "result.json", cwd=course / "wrong")
    area = parts(course)[0]
    assert area["score"] == 1
    assert area["violations"][0]["message"] == "`area` has more than 2 parameters."
    assert area["tests"][1]["failure"]["message"] == "Start it with `def area(width, height):`."
