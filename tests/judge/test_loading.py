"""Messy files are still graded."""

import pytest

SPEC = """
half: {points: 1, tests: [{call: half(n), for: n in range(9)}]}
twice: {points: 1, tests: [{call: twice(n), for: n in range(9)}]}
"""
HALF = "def half(n):\n    return n // 2\n"
TWICE = "def twice(n):\n    return 2 * n\n"


@pytest.fixture(scope="module")
def course(make_course):
    limits = "python: [3, 2]\nlimits: {seconds: 0.3, load_steps: 50000}"
    return make_course(SPEC, HALF + TWICE, limits, {"specs/hw/provided/given.py": "TWO = 2\n"})


def correct(findings):
    return [part.correct for part in findings.parts]


def notes(findings, kind):
    return [(note.line, note.message) for note in findings.notes if note.kind == kind]


@pytest.mark.parametrize(
    ("statement", "why"),
    [
        ("assert half(2) == 5", "its assert failed"),
        ("name = input('Name: ')", "waits for someone to type"),
        ("import sys; sys.exit(1)", "ends the program"),
        ("exit()", "ends the program"),
        ("import cs112_linter", "No module named 'cs112_linter'"),
        ("while True: pass", "ran for too long"),
        ("while True:\n    try: n = int(input())\n    except: pass", "waits for someone to type"),
        ("import time; time.sleep(1000)", "waited for too long"),
        ("import os; os._exit(0)", "brought Python down"),
        ("any(iter(int, 1))", "ran for too long"),
    ],
)
def test_a_top_level_statement_that_fails_is_skipped_and_reported(course, statement, why):
    findings = course.judge(f"{HALF}{statement}\n{TWICE}")
    assert correct(findings) == [True, True]
    ((line, message),) = notes(findings, "skipped")
    assert line == 3 and why in message


def test_many_crashes_still_leave_the_definitions(course):
    assert correct(course.judge("import os\n" + "os._exit(0)\n" * 20 + HALF + TWICE)) == [True] * 2


def test_crashing_asserts_and_classes_cost_no_other_statement(course):
    work = "import os\nTWO = 2\nclass Down:\n    os._exit(0)\n" + "assert os._exit(0)\n" * 9
    findings = course.judge(f"{work}{HALF}def twice(n):\n    return os and TWO * n\n")
    assert correct(findings) == [True, True]
    assert [line for line, _ in notes(findings, "skipped")] == [3, 5, 6]


@pytest.mark.parametrize(
    "opening", ["if __name__ == '__main__':", "if True:\n    assert 0", "with open('absent'):"]
)
def test_a_block_that_is_not_finished_still_gives_its_definitions_and_imports(course, opening):
    block = "import operator\n    def twice(n): return 2 * n\n    def half(n): return 0"
    work = f"def half(n):\n    return operator.floordiv(n, 2)\n{opening}\n    {block}\n"
    assert correct(course.judge(work)) == [True, True]


def test_a_definition_that_is_switched_off_stays_off(course):
    assert correct(course.judge(f"{HALF}if False:\n    def twice(n): return 2 * n")) == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    "preamble",
    [
        "import builtins\nbuiltins.TWO = 2\nbuiltins.len = builtins.type = None",
        "TWO: Number = 2",
        "import importlib\nTWO = importlib.import_module('tools').TWO",
        "from lib.reader import TWO",
        "import sys\nsys.stderr.buffer.write(b'!')\nTWO = 2 + sys.stderr.write('')",
        "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)\nTWO = print() or 2",
    ],
)
def test_unusual_but_honest_code_passes(make_course, preamble):
    files = {
        "work.py": f"{preamble}\n{HALF}def twice(n):\n    return TWO * n\n",
        "tools.py": "input()\nTWO = 2",
        "lib/reader.py": "import os\nTWO = int(open(os.path.dirname(__file__) + '/two').read())",
        "lib/two": "2",
    }
    assert correct(make_course(SPEC, HALF + TWICE).judge(files)) == [True, True]


def test_standard_input_may_be_bound_at_the_top(make_course):
    spec = """echo: {points: 1, tests: [{call: echo(), input: "[n, 'x']", for: n in 'ab'}]}"""
    course = make_course(spec, "def echo(): return input()")
    assert course.part("from sys import stdin\ndef echo(): return stdin.readline().strip()").correct


def test_a_missing_import_costs_neither_its_neighbour_nor_what_it_decorates(course):
    work = f"import missing, math\n@missing.wrap\n{HALF}"
    work += "def twice(n: Number):\n    return math.prod([2, n])"
    assert correct(course.judge(work)) == [True, True]


@pytest.mark.parametrize("broken", ["    return (n // 2", "    break", "    return n //"])
def test_a_syntax_error_costs_only_its_function(course, broken):
    findings = course.judge(f"def half(n):\n{broken}\n\n{TWICE}")
    assert correct(findings) == [False, True]
    failure = findings.parts[0].tests[0].failure
    assert (failure.kind, failure.traceback[0].line) == ("syntax", 2)


def test_the_main_guard_is_not_entered_and_the_later_definition_counts(course):
    work = f"def half(n): return n\n{HALF}{TWICE}if __name__ == '__main__':\n    del half\n"
    assert correct(course.judge(work)) == [True, True]


@pytest.mark.parametrize(
    ("work", "python"),
    [
        ("def half(n):\n    return n / 2\n" + TWICE, 2),
        (HALF + TWICE + "print 'done'\n", 2),
        (HALF + "def twice(n):\n    return int(n / 4 * 8)\nprint 'done'\n", 3),
    ],
)
def test_the_better_version_of_python_is_kept(course, work, python):
    findings = course.judge(work)
    assert correct(findings) == [True, True]
    assert [part.python for part in findings.parts] == [python, python]
    assert f"Python {python}." in notes(findings, "python2")[0][1]


def test_one_part_alone_is_read_as_the_whole_file_is(course):
    work = "def half(n):\n    return n / 2\ndef twice(n):\n    return 2 * n\n"
    assert course.judge(work, parts=["twice"]).parts[0].python == 2


def test_python_2_needs_the_specs_leave(make_course):
    work = "def half(n):\n    return n / 2\n" + TWICE
    assert correct(make_course(SPEC, HALF + TWICE).judge(work)) == [False, True]


def test_own_modules_and_packages_are_imported_with_their_steps_counted(course):
    files = {
        "work.py": "from tools import half\nfrom deep.er import twice\n",
        "tools.py": f"print(input())\n{HALF}",
        "deep/__init__.py": "",
        "deep/er.py": "def twice(n):\n    while True:\n        pass\n",
    }
    half, twice = course.judge(files).parts
    assert half.correct and not half.renamed
    frame = twice.tests[0].failure.traceback[-1]
    assert (frame.file, frame.line) == ("deep/er.py", 2)


def test_a_provided_file_wins_over_a_copy(course):
    work = f"from given import TWO\n{HALF}def twice(n):\n    return TWO * n\n"
    assert correct(course.judge({"work.py": work, "given.py": "TWO = 3"})) == [True, True]


def test_files_named_like_standard_modules_or_ours_take_nothing_over(course):
    names = ("json", "random", "marshal", "sitecustomize", "grader", "grader/worker/values", "copy")
    files = {f"{name}.py": "raise SystemExit" for name in names}
    files["work.py"] = f"import random, queue\nrandom.random()\n{HALF}twice = queue.twice\n"
    files["queue.py"] = TWICE
    assert correct(course.judge(files)) == [True, True]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_any_encoding_and_line_ending_is_read(course, encoding):
    work = f"# Zoë\n{HALF}{TWICE}".replace("\n", "\r\n").encode(encoding)
    assert correct(course.judge(work)) == [True, True]
