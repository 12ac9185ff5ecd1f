import os
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest

from grader.errors import UserError
from grader.spec.course import Location, assignments, find_course, load_materials, locate
from grader.spec.model import Materials


@pytest.mark.parametrize(
    ("folder", "argument"),
    [
        (".", "hw"),
        (".", "hw/"),
        (".", "specs/hw"),
        (".", "specs/hw/assignment.yaml"),
        ("reference/hw", "hw"),
        ("reference", "hw"),
        ("specs/hw", "."),
    ],
)
def test_locate(course, monkeypatch, folder, argument):
    monkeypatch.chdir(folder)
    root = course.root
    assert locate(argument) == Location(root, root / "specs/hw", root / "reference/hw")


def test_a_named_course_wins_over_the_current_folder(course):
    course.write("other/specs/hw/assignment.yaml", "")
    course.write("hw/assignment.yaml", "")
    assert locate("hw", Path("other")).course == course.root / "other"


def test_a_spec_outside_any_course_takes_its_reference_from_the_named_one(course):
    course.write("drafts/new/hw/assignment.yaml", "")
    root = course.root
    assert locate("drafts/new/hw", root) == Location(
        root, root / "drafts/new/hw", root / "reference/hw"
    )
    course.write("drafts/reference/hw/a.py", "")
    assert locate("drafts/new/hw", root).reference == root / "drafts/reference/hw"


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_names_with_accents_are_found_in_an_ascii_locale(course, run_grader, form):
    name = unicodedata.normalize(form, "größe")
    course.write("specs/hw/assignment.yaml", "title: T\nproblems: [größe.yaml]")
    part = "f: {points: 1, tests: [{call: f(n), for: n in range(3)}]}"
    course.write(f"specs/hw/{name}.yaml", f"file: größe.py\nparts: {{{part}}}")
    course.write(f"reference/hw/{name}.py", "def f(n): return n")
    course.write(f"sam/{name}.py", "def f(n): return n")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for folder in ("specs", "reference"):
        Path(folder, "hw").rename(Path(folder, name))
    for command in (("check", name, "sam"), ("handout", name)):
        run = run_grader(*command, env=ascii_only, errors="replace")
        assert (run.returncode, run.stderr) == (0, "")


def test_an_unrelated_specs_folder_does_not_hide_the_course(course):
    course.write("submissions/kim/specs/notes.txt", "")
    assert find_course(course.root / "submissions/kim") == course.root
    assert assignments(course.root) == ["hw"]


@pytest.mark.parametrize(
    ("argument", "folder", "words"),
    [
        ("hw1", None, "It has `hw`. Did you mean `hw`?"),
        ("", None, "It has `hw`."),
        ("x" * 5000, None, "It has `hw`."),
        ("draft", None, "has no assignment.yaml. Beside it: `hw`."),
        ("specs/other", None, "is not a folder. Beside it: `hw`."),
        ("hw", Path("reference"), "is not a course"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_errors_say_what_exists(course, argument, folder, words):
    course.write("specs/draft/a.yaml", "")
    with pytest.raises(UserError) as raised:
        locate(argument, folder)
    assert words in str(raised.value)


def test_outside_any_course(tmp_path):
    with pytest.raises(UserError, match="--course"):
        find_course(tmp_path)


def test_materials_keep_variants_apart_and_leave_out_litter(course):
    course.write("specs/hw/support.py", "x = 'é'\r\n".encode("utf-8-sig"))
    course.write("specs/hw/starter/a.py", b"pass\r\n")
    course.write("specs/hw/provided/variants/list.txt", b"\xff")
    for name in ("variants/wrong.py", "__pycache__/a.pyc", ".DS_Store", "._a.py", "a.py~"):
        course.write(f"reference/hw/{name}", "")
    (course.root / "reference/hw/again").symlink_to(".")
    assert load_materials(locate("hw")) == Materials(
        support="x = 'é'\n",
        provided={"variants/list.txt": b"\xff"},
        starter={"a.py": b"pass\r\n"},
        reference={"a.py": b"def f(x):\n    return x\n"},
        variants={"wrong.py": b""},
    )


def test_an_unreadable_file_is_named(course):
    (course.root / "reference/hw/b.py").symlink_to("gone.py")
    with pytest.raises(UserError, match=r"b\.py:1: Cannot read"):
        load_materials(locate("hw"))


def test_what_bundles_import_needs_only_the_standard_library():
    code = "import grader.spec.course, grader.spec.ready_made_inputs, grader.spec.times"
    subprocess.run([sys.executable, "-S", "-c", code], cwd=Path(__file__).parents[2], check=True)
