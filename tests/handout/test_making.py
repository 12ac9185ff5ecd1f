import base64
import contextlib
import json
import textwrap
import zipfile

import pytest

from grader.errors import UserError
from grader.handout.build import build_handout
from grader.handout.excerpt import excerpt
from grader.handout.find import PLAN_PATH
from grader.handout.public import public_plan
from grader.planner.stored import dump_plan
from grader.zipping import zipped


def texts_within(value):
    """Every string in some JSON, and in whatever JSON or base64 those strings hold."""
    if isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, list | tuple):
        for item in value:
            yield from texts_within(item)
    elif isinstance(value, str):
        yield value
        with contextlib.suppress(ValueError):
            yield from texts_within(json.loads(value.removeprefix("=")))
        with contextlib.suppress(ValueError):
            yield base64.b64decode(value, validate=True).decode("latin-1")


def searchable(*contents):
    return "\n".join(texts_within([data.decode("utf-8") for data in contents]))


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_it_holds_the_starter_the_provided_files_a_readme_and_the_plan(made):
    assert list(contents(made[1])) == [PLAN_PATH, "README.txt", "work.py", "wörter.txt"]


def test_nothing_private_is_in_the_zip_however_it_is_encoded(course, made):
    whole, public = searchable(dump_plan(course.plan)), searchable(*contents(made[1]).values())
    for private in ("HIDDEN_answer", "HIDDEN_printed", "987654", "work.yaml", "n * 2", "2001-"):
        assert private in whole
        assert private not in public
    assert "HIDDEN" not in public
    assert "Twice as much." in public


def test_the_author_is_told_what_is_shared_and_what_goes_unchecked(made):
    assert "Students can read these from support.py: LONGEST, has_size." in made[0]
    assert "halve has no public test" in made[0]
    assert "doubles has no public `probe`" in made[0]


def test_the_bytes_depend_on_nothing_private_and_not_on_the_course_s_place(make_course, runner):
    def built(private, reference):
        parts = f"f: {{points: 1, tests: [{{call: f({private})}}, {{call: f(1), show: public}}]}}"
        return zipped(build_handout(make_course(parts, reference).plan, runner).files)

    assert built(2, "def f(n): return n") == built(3, "def f(m):\n  print(m)\n  return m")


def test_the_same_bytes_come_again_under_the_spec_s_name(course, made, run_grader, tmp_path):
    assert run_grader("handout", "hw", "--course", course.root, cwd=tmp_path).returncode == 0
    assert (tmp_path / "Übung.zip").read_bytes() == made[1].read_bytes()
    with zipfile.ZipFile(made[1]) as archive:
        assert {member.date_time[0] for member in archive.infolist()} == {1980}


F = "def f(n):\n    return f(n - 1) + 2 if n else 0\n"
TESTED = "f: {points: 1, tests: [{call: f(0), show: public}, {call: f(2)}]}"
CHECKED = "f: {points: 1, tests: [{call: f(1), check: result == g(1), show: public}]}"


@pytest.mark.parametrize(
    ("parts", "reference", "files", "objection"),
    [
        (TESTED, F, {"starter/work.py": F}, "is a solution"),
        (TESTED, F, {"starter/work.py": "def f(n): return 2 * n"}, "is a solution"),
        (TESTED, F, {"provided/spare.py": F}, "provided/spare.py is a copy of the solution"),
        (
            "f: {points: 1, manual: comment}",
            f"# Doubles.\n{F}",
            {"starter/work.py": f"# Doubles.\n{F}"},
            "whole answer to f",
        ),
        (CHECKED, F, {"support.py": f"{F}g = f"}, "would give `f` away"),
        (CHECKED, "def f(n): return n", {"support.py": "def g(n): return n"}, "needs `g`"),
        (CHECKED, F, {"support.py": "globals()['g'] = lambda n: 2"}, "without the rest"),
        (TESTED.replace("1,", "1, require: recursion,"), F, {}, "even the reference is told"),
    ],
)
def test_what_is_refused(make_course, runner, parts, reference, files, objection):
    course = make_course(parts, reference, files={f"specs/hw/{n}": c for n, c in files.items()})
    with pytest.raises(UserError, match=objection):
        build_handout(course.plan, runner)


def test_a_starter_that_works_but_must_be_rewritten_is_no_solution(make_course, runner):
    parts = "f: {points: 1, require: recursion, tests: [{call: f(2), show: public}]}"
    course = make_course(parts, F, files={"specs/hw/starter/work.py": "def f(n): return 2 * n"})
    assert "work.py" in build_handout(course.plan, runner).files


def test_an_excerpt_has_what_builds_a_value_and_nothing_that_only_uses_it():
    source = """
        import random, math
        TABLE, CASES = {}, None
        SECRET = [1]
        for key in range(3):
            TABLE[key] = math.sqrt(key)
        TABLE.update(a=1)
        def fill():
            global LIMIT
            LIMIT = 7
        fill()
        SECRET.append(TABLE)
        random.shuffle(SECRET)
        def solve(): ...
        def check(solve):
            return [solve for SECRET in TABLE], LIMIT, random
        if __name__ == "__main__":
            check = SECRET
    """
    taken = excerpt(textwrap.dedent(source), ["check"])
    assert taken.names == ("CASES", "TABLE", "key", "fill", "check")
    exec(taken.source, names := {})
    assert names["check"](0)[:2] == ([0] * 4, 7)


@pytest.mark.parametrize("name", ["hw6", "hw4"])
def test_the_shipped_handouts_hold_no_line_of_a_solution_and_no_private_test(shipped, name):
    plan, files = shipped(name)
    public = searchable(*files.values())
    given = searchable(*plan.materials.starter.values(), *plan.materials.provided.values())
    lines = {line.strip() for line in searchable(*plan.materials.reference.values()).splitlines()}
    private = [line for line in lines if len(line) > 25]
    for test in (test for part in plan.assignment.parts for test in part.tests):
        if test.show == "public":
            given += test.hint
        else:
            private += [f'"{test.name}"', test.hint, test.domain, test.loop and test.loop.source]
    private = [text for text in private if text and text not in given]
    assert len(private) > 50
    assert [text for text in private if text in public] == []


def test_public_tests_keep_their_weights(make_course):
    tests = "[{call: f(1), show: public, weight: 0}, {call: f(2), show: public, weight: 3}]"
    course = make_course(f"f: {{points: 1, tests: {tests}}}", "def f(n): return n")
    (part,) = public_plan(course.plan).assignment.parts
    assert [test.weight for test in part.tests] == [0, 3]
