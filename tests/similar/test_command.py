"""`grader similar` on small classes, from the command line to the page."""

import csv
import json
import random

import pytest
from click.testing import CliRunner

from benchmarks.disguises import CHEAP, disguised
from grader.cli.main import main
from grader.similar import files
from tests.conftest import write_files

SPEC = {
    "specs/hw/assignment.yaml": "title: Homework\nproblems: [work.yaml]\n",
    "specs/hw/work.yaml": """
        file: work.py
        parts:
          solve:
            points: 1
            tests: [{call: "solve([3, 1, 2], 2)"}]
    """,
    "reference/hw/work.py": "def solve(xs, n):\n    return -1\n",
}


def program(seed, name="solve"):
    """A function that is unlike that of any other seed."""
    chance = random.Random(seed)
    lines = [f"def {name}(xs, n):", f"    total = {chance.randrange(999)}", "    for x in xs:"]
    for _ in range(5):
        a, b, c = chance.sample(range(2, 999), 3)
        lines += [f"        if x * {a} > n % {b}:", f"            total += max(x, {c}) // n"]
    return "\n".join([*lines, "    return total\n"])


def classmates(count, starter=""):
    return {f"class/s{number:02}/work.py": starter + program(number) for number in range(count)}


class Course:
    def __init__(self, root):
        self.root = write_files(root, SPEC)
        self.reports = root / "reports" / "hw"

    def run(self, command, *arguments):
        return CliRunner().invoke(main, [command, "hw", *arguments, "--jobs", "1"])

    def similar(self, hand_ins, *arguments):
        """The score of each pair, the most alike first."""
        write_files(self.root, hand_ins)
        self.result = self.run("similar", "class", *arguments)
        assert self.result.exit_code == 0, self.result.output
        with (self.reports / "staff/similar.csv").open(encoding="utf-8", newline="") as sheet:
            rows = list(csv.DictReader(sheet))
        return {(row["first"], row["second"]): float(row["score"]) for row in rows}

    @property
    def page(self):
        return (self.reports / "staff/similar.html").read_text("utf-8")


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Course(tmp_path)


def alike(scores):
    return {pair for pair, score in scores.items() if score >= 0.6}


def test_a_disguised_copy_comes_first_and_no_code_is_run(course):
    trace = "open('ran', 'w')\n"
    copy = disguised(program(3), CHEAP, random.Random(0)) + trace
    scores = course.similar(classmates(8) | {"class/copier/work.py": copy})
    assert alike(scores) == {next(iter(scores))} == {("copier", "s03")}
    assert list(scores.values()) == sorted(scores.values(), reverse=True)
    assert "copier  s03" in course.result.output
    assert not (course.root / "ran").exists()


def test_two_identical_hand_ins_are_a_class(course):
    twins = {"class/ann/work.py": program(1), "class/bob/work.py": program(1)}
    assert course.similar(twins) == {("ann", "bob"): 1}


def test_a_starter_in_two_editions_accuses_nobody_though_neither_is_given(course):
    usual, other = (program(seed, "game") + program(-seed - 9, "menu") for seed in (100, 200))
    hand_ins = classmates(30, usual) | classmates(5, other)
    hand_ins |= {"class/blank1/work.py": other, "class/blank2/work.py": other}
    assert alike(course.similar(hand_ins)) == set()
    assert "No pair stands out" in course.page


def test_a_function_that_only_one_edition_has_counts_as_starter(course):
    extra = program(200, "menu")
    blanks = {"class/blank1/work.py": extra, "class/blank2/work.py": extra}
    scores = course.similar(classmates(20) | classmates(4, extra) | blanks)
    assert scores
    assert not any("blank1" in pair for pair in scores)


def test_a_given_starter_is_left_out(course):
    starter = program(100, "game")
    hand_ins = {"class/ann/work.py": starter, "class/bob/work.py": starter, "old.py": starter}
    assert course.similar(hand_ins) == {("ann", "bob"): 1}
    assert course.similar({}, "--starter", "old.py") == {}
    assert course.similar({"specs/hw/starter/work.py": starter}) == {}


def test_the_natural_solution_accuses_nobody(course):
    natural = "def solve(xs, n):\n    return sorted(xs, reverse=True)[:n]\n"
    hand_ins = classmates(6) | {f"class/n{number}/work.py": natural for number in range(4)}
    assert alike(course.similar(hand_ins)) == set()


def test_one_copied_function_of_three_comes_first(course):
    hand_ins = {
        f"class/s{n}/work.py": program(n) + program(n + 50, "b") + program(90 + n % 7, "c")
        for n in range(8)
    }
    scores = course.similar(hand_ins)
    assert [pair for pair, score in scores.items() if score > 0.2] == [("s0", "s7")]


def test_a_copy_of_usual_answers_outranks_one_unusual_answer_in_common(course):
    def work(*seeds):
        return "".join(program(seed, f"part{part}") for part, seed in enumerate(seeds))

    # Each answer is that of five students, and no two students have more than one in common.
    hand_ins = {
        f"class/s{a}{b}/work.py": work(*[10 * part + (a + part * b) % 5 for part in range(4)])
        for a in range(5)
        for b in range(5)
    }
    unusual = program(500, "part0").replace("    return total\n", "") + "".join(
        program(seed).split("xs:\n")[1].replace("    return total\n", "")
        for seed in range(501, 509)
    )
    for id in ("s01", "s12"):
        hand_ins[f"class/{id}/work.py"] += unusual + "    return total\n"
    scores = course.similar(hand_ins | {"class/copier/work.py": hand_ins["class/s33/work.py"]})
    assert alike(scores) == {("copier", "s33")}


def test_one_line_in_common_accuses_nobody_even_in_a_class_of_two(course):
    line = "def solve(xs, n):\n    return sorted(xs, reverse=True)[:n]\n"
    scores = course.similar({"class/ann/work.py": line, "class/bob/work.py": line})
    assert 0 < scores["ann", "bob"] < 0.6


def test_notebooks_python_2_and_broken_files_are_compared(course):
    cells = [{"cell_type": "code", "source": source} for source in ("!ls", program(1))]
    hand_ins = classmates(6) | {
        "class/book/work.ipynb": json.dumps({"cells": cells}),
        "class/old/work.py": program(2).replace("    return", "    print total\n    return"),
        "class/broken/work.py": program(3).replace("in xs:", "in xs"),
        "class/damaged/work.ipynb": '{"cells": [',
    }
    assert alike(course.similar(hand_ins)) == {("book", "s01"), ("old", "s02"), ("broken", "s03")}
    assert "damaged: work.ipynb was not compared: it is cut off" in course.result.output
    assert "<i>2:3</i>" in course.page


def test_only_the_beginning_of_a_huge_file_is_read(course, monkeypatch):
    monkeypatch.setattr(files, "MOST_LINES", 50)
    huge = program(1) + "\n" * 50 + program(2, "later")
    assert alike(course.similar(classmates(4) | {"class/huge/work.py": huge})) == {("huge", "s01")}
    assert "huge: It is very long" in course.result.output


def test_provided_files_and_other_assignments_are_not_compared(course):
    extras = {"specs/hw/provided/tools.py": "pass"}
    for id in ("s00", "s01"):
        extras[f"class/{id}/work.py"] = "import tools\n" + program(id)
        extras[f"class/{id}/tools.py"] = program(70, "tool")
        extras[f"class/{id}/last_week.py"] = program(71, "older")
    assert max(course.similar(classmates(4) | extras).values()) < 0.2


def test_members_of_a_group_are_not_a_pair(course):
    hand_ins = classmates(4) | {f"class/{id}/work.py": program(9) for id in ("ann", "bob", "cy")}
    hand_ins["groups.csv"] = "Student,Group\nAnn,red\nbob,red\ncy,blue\nnobody,blue\n"
    scores = course.similar(hand_ins, "--groups", "groups.csv")
    assert alike(scores) == {("ann", "cy"), ("bob", "cy")}
    assert "with no hand-in: nobody" in course.result.output


def test_one_students_attempts_are_not_a_pair(course):
    attempts = {"ann@x.edu_1": 1, "ann@x.edu_2": 1, "bob@x.edu_1": 2, "cy@x.edu_1": 2}
    scores = course.similar({f"class/{n}_work.py": program(s) for n, s in attempts.items()})
    ((first, second),) = alike(scores)
    assert (first[:3], second[:2]) == ("bob", "cy")


def test_an_archive_is_compared_with_the_class_and_not_with_itself(course):
    archive = {f"old/{id}/work.py": program(n) for id, n in [("x", 2), ("y", 40), ("z", 40)]}
    scores = course.similar(classmates(4) | archive, "--archive", "old")
    assert alike(scores) == {("s02", "archive/x")}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["class/s00"], "nothing to compare"),
        (["nowhere"], "nowhere"),
        (["class", "--archive", "absent"], "absent"),
        (["class", "--groups", "groups.csv"], "one named `group`"),
    ],
)
def test_bad_input_is_named(course, arguments, cause):
    write_files(course.root, classmates(2) | {"groups.csv": "a,b\n1,2\n"})
    result = course.run("similar", *arguments)
    assert result.exit_code == 2
    assert cause in result.output


def test_a_graded_class_gains_a_link_and_evidence_and_nothing_else_changes(course):
    copied = "# sum up the wierd ones\n" + program(9).replace("total", "grand_tally")
    write_files(
        course.root, classmates(3) | {f"class/{id}/work.py": copied for id in ("ann", "bo")}
    )
    assert course.run("grade", "class").exit_code == 0

    def outputs():
        paths = [course.reports / "grades.csv", *course.reports.glob("students/*/*")]
        return {path: path.read_bytes() for path in paths}

    before = outputs()
    course.similar({})
    assert outputs() == before
    assert 'href="staff/similar.html"' in (course.reports / "index.html").read_text("utf-8")
    evidence = course.page.partition('<dl class="facts">')[2].partition("</dl>")[0]
    for shared in ("solve([3, 1, 2], 2)", "sum up the wierd ones", "grand_tally"):
        assert shared in evidence


def test_the_page_links_matches_keeps_text_as_text_and_hides_names(course, browser):
    copied = "# by Ann Quill <img src=x> here\n" + program(9).replace("xs:", "xs:  # Ann Quill")
    course.similar(classmates(3) | {f"class/{id}/work.py": copied for id in ("quill", "fennel")})
    page = browser.new_page()
    page.goto((course.reports / "staff/similar.html").as_uri())
    assert page.locator("img").count() == 0
    assert "evidence for a person to weigh" in page.inner_text("header")

    left, right = page.locator("#pair-1 .code").all()
    left.locator("div", has_text="return total").get_by_role("link").click()
    assert "return total" in right.locator(":target").inner_text()

    assert "fennel" in page.inner_text("main")
    page.get_by_label("Hide names").check()
    assert "fennel" not in page.inner_text("main")
    assert "Hand-in 1 and Hand-in 2" in page.inner_text("main")
    colour = "node => getComputedStyle(node).color"
    for comment in page.get_by_text("Ann Quill").all():
        assert comment.evaluate(colour) == "rgba(0, 0, 0, 0)"


def test_help_groups_the_commands_by_who_uses_them():
    output = CliRunner().invoke(main, ["--help"]).output
    staff, _, students = output.partition("For instructors")[2].partition("For students")
    assert "\n  similar " in staff
    assert "\n  check " in students
