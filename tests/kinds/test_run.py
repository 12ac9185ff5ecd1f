"""Whole programs: `run` tests."""

import contextlib
import shutil
import subprocess
import sys

import pytest

from grader.errors import Place, SpecError
from grader.reports.plain import evidence_lines
from grader.reports.view.evidence import ScreenEvidence
from grader.spec.course import locate
from grader.spec.variants import Variant
from grader.verify.constants import check_constants
from grader.verify.context import VerifyContext
from grader.verify.fairness import check_fairness
from grader.verify.mutant_checks import check_mutant, find_suspects
from grader.verify.variants import check_variant

SUM = """
add:
  points: 1
  limits: {steps: 50000}
  tests: [{run: work.py, input: "[a, b]", for: "a, b in [(20, 31), (5, 7)]", domain: a >= 0}]
"""
READ = "a = int(input('First: '))\nb = int(input('Second: '))\n"
SHOW = "print('Sum:', a + b)\n"

TIDY = """
tidy:
  points: 1
  tests:
    - run: work.py
      args: "['in.csv', 'out.csv']"
      files: "{'in.csv': ['b', 'a']}"
      compare: [exit, file out.csv]
    - {run: work.py, args: "'in.csv'", compare: exit}
"""
USAGE = "import sys\nif len(sys.argv) != 3: sys.exit('Too few arguments')\n"
SORT = "out = open(sys.argv[2], 'w')\nout.writelines(sorted(open(sys.argv[1])))\n"

# With no prompts, so that plain Python's output is all that counts. Some are right, some not.
QUIET = "a, b = int(input()), int(input())\n"
PROGRAMS = [
    QUIET + SHOW,
    f"def main():\n    {QUIET}    {SHOW}if __name__ == '__main__':\n    main()",
    f"def main():\n    {QUIET}    {SHOW}",
    "a, b = map(int, open(0))\n" + SHOW,
    "import sys\nprint('Sum', end=': ')\nprint(sum(map(int, sys.stdin)))",
    QUIET + SHOW + "exit()\nprint('more')",
    QUIET + SHOW + "exit(256)",
    QUIET + SHOW + "exit('done')",
    QUIET + SHOW + "import os, sys; sys.stdout.flush(); os._exit(0)",
    QUIET + SHOW + "input()",
    QUIET + SHOW + "1 / 0",
    "import missing\n" + QUIET + SHOW,
    QUIET + SHOW + "def unused(:\n    pass",
    QUIET + SHOW + "break",
    QUIET + SHOW + "global a",
    QUIET + "if a:\n\tpass\n        pass\n" + SHOW,
    QUIET + SHOW.replace(" + ", "\N{NO-BREAK SPACE}+ "),
    QUIET + "def down(n): return n and down(n - 1)\ndown(950)\n" + SHOW,
    QUIET + "def down(n): return n and down(n - 1)\ndown(1100)\n" + SHOW,
    QUIET + "import atexit\natexit.register(print, 'Sum:', a + b)",
    QUIET + "import threading\nthreading.Timer(0.01, print, ['Sum:', a + b]).start()",
    QUIET + "import pickle\nclass A: pass\npickle.dumps(A())\n" + SHOW,
    QUIET + "import sys\nprint('debugging', file=sys.stderr)\n" + SHOW,
    QUIET + "import os\nassert not os.path.exists('x')\nopen('x', 'w')\n" + SHOW,
    QUIET + "import math\nmath.tau += 1\nassert math.tau < 8\n" + SHOW,
]


@pytest.fixture(scope="module")
def sums(make_course):
    return make_course(SUM, READ + SHOW)


@pytest.fixture(scope="module")
def tidy(make_course):
    return make_course(TIDY, USAGE + SORT)


def failure_of(course, work, index=0):
    return course.part(work).tests[index].failure


def screen(failure):
    lines = evidence_lines(ScreenEvidence(failure.call, failure.terminal.screen))
    return [line.partition("|")[2][1:] for line in lines]


@pytest.mark.parametrize("program", PROGRAMS, ids=range(len(PROGRAMS)))
def test_the_verdict_is_plain_pythons(sums, tmp_path, program):
    (tmp_path / "work.py").write_text(program, encoding="utf-8")
    command = [sys.executable, "work.py"]
    plain = subprocess.run(command, input=b"5\n7\n", cwd=tmp_path, capture_output=True)
    is_right = plain.returncode == 0 and plain.stdout.splitlines() == [b"Sum: 12"]
    assert sums.part(program).correct is is_right


def test_prompts_are_not_output_however_they_are_shown(sums):
    work = "print('A?', end=' ')\na = int(input())\nb = int(input('And\\nB? '))\n" + SHOW
    assert sums.part(work).correct


def test_the_screen_has_the_typed_lines_in_place_and_the_shrunk_difference_marked(sums):
    failure = failure_of(sums, READ + "print('Sum:', a + b + 1)")
    assert screen(failure) == ["$ python work.py", "First: 0", "Second: 0", "Sum: 1", "     ^"]
    assert (failure.expected, failure.actual) == ("Sum: 0\n", "Sum: 1\n")


@pytest.mark.parametrize(
    ("work", "kind", "words"),
    [
        (READ + "input()", "error", "more input than there is: only 2 lines are typed"),
        ("a = b = int(input()) + 1\n" + SHOW, "wrong", "after reading only 1 of 2 lines"),
        (READ + "print('Sum: ', a + b)", "wrong", "differs only in spaces or line breaks"),
        (READ + "print('sum:', a + b)", "wrong", "differs only in capitals"),
        (READ + "print('Sum:' + a)", "error", "stopped with `TypeError"),
        (READ + SHOW + "exit(3)", "wrong", "exit code 3, where 0 is expected"),
        (READ + "print 'Sum'", "syntax", "syntax error at line 3"),
        ("def main(): pass", "wrong", "call it at the end"),
        ("# to do\n", "not started", "not written yet"),
        ("while True:\n try: input('?')\n except: print('No')", "limit", "kept asking for input"),
        ("while True: print('x' * 500)", "limit", "printed far too much"),
    ],
)
def test_a_failure_is_put_in_plain_words(sums, work, kind, words):
    findings = sums.judge(work)
    failure = findings.parts[0].tests[0].failure
    assert failure.kind == kind and words in f"{failure.message} {failure.advice}"
    assert findings.repeatable  # so no clock had to end it
    assert not failure.terminal or len(screen(failure)) < 200


def test_a_file_that_is_left_open_is_written_and_the_error_message_is_free(tidy):
    assert tidy.part(USAGE.replace("Too few", "Need two") + SORT).correct


def test_a_file_that_was_handed_in_is_not_taken_for_the_programs(tidy):
    failure = failure_of(tidy, {"work.py": USAGE, "out.csv": "a\nb\n"})
    assert failure.message == "Your program wrote no file named `out.csv`."
    assert failure.terminal.files == {"in.csv": "b\na\n"}


def test_a_wrong_file_and_a_wrong_exit_code_are_each_shown(tidy):
    work = "import sys\nif len(sys.argv) == 3:\n    open('out.csv', 'w').write('b\\na\\n')"
    wrong_file, wrong_exit = (test.failure for test in tidy.part(work).tests)
    assert (wrong_file.terminal.compared_file, wrong_file.actual) == ("out.csv", "b\na\n")
    assert screen(wrong_exit) == ["$ python work.py in.csv", "[exit code 0]"]


def test_the_only_script_is_graded_under_any_name(sums):
    part = sums.part({"main.py": READ + SHOW})
    assert part.correct and part.renamed


def test_asking_again_ends_the_run_even_in_a_loop_that_catches_everything(make_course):
    spec = "ask: {points: 1, tests: [{run: work.py, input: \"['cat']\", asks_again: true}]}"
    course = make_course(spec, "while not input().isdigit(): pass")
    assert course.part("while True:\n try: int(input()); break\n except: print('No')").correct
    assert "should ask again after `cat`" in failure_of(course, "input()").message


def test_a_check_sees_the_exit_code_and_the_files(make_course):
    check = "exit_code == 0 and int(files['n.txt']) % 2 == 0"
    spec = f'even: {{points: 1, tests: [{{run: work.py, check: "{check}"}}]}}'
    course = make_course(spec, "open('n.txt', 'w').write('2')")
    assert course.part("open('n.txt', 'w').write('8')").correct
    assert not course.part("open('n.txt', 'w').write('eight')").correct
    assert "wrote no file" in failure_of(course, {"work.py": "pass", "n.txt": "2"}).message


def test_a_provided_script_imports_the_students_file(make_course):
    files = {"specs/hw/provided/main.py": "import work\nprint(work.N)"}
    course = make_course("n: {points: 1, tests: [{run: main.py}]}", "N = 2", files=files)
    assert course.part("N = 1 + 1").correct
    assert not course.part("N = 2\n1 / 0").correct


def test_design_rules_see_a_script(make_course):
    spec = """
    add:
      points: 1
      forbid: while
      names: note
      helpers: [plus]
      tests: [{run: work.py, input: "[a, '1']", for: a in range(3)}]
    """
    right = f"def plus(a, b): return a + b\n{READ}print(plus(a, b))"
    course = make_course(spec, right)
    assert not course.part(right).violations
    work = f"def plus(a, b): return 0\ndef foo(): pass\n{READ}while b: a += 1; b -= 1\nprint(a)"
    assert {each.rule for each in course.part(work).violations} == {"forbid", "names", "helpers"}


@pytest.mark.parametrize(
    ("test", "words"),
    [
        ("{run: other.py}", "this problem's `file` is `work.py`"),
        ("{run: work.py}", "the reference asks for more input"),
        ("{run: work.py, input: \"['1']\", asks_again: true}", "ends without asking again"),
        ("{run: work.py, input: \"['1']\", compare: file x}", "never writes `x`"),
        ("{run: work.py, input: \"['1']\", holds: 7}", "does not hold 7"),
        ("{run: work.py, compare: file ../x}", "a name in the program's folder"),
        ("{run: work.py, files: \"{'../x': ''}\"}", "not a name inside"),
        ("{run: work.py, args: '{1: 2}'}", "must give a list of strings"),
        ("{run: work.py, compare: exit, match: words}", "`match` has no effect"),
        ("{call: print(1), match: words}", "Add `compare: output`"),
    ],
)
def test_a_test_that_makes_no_sense_is_refused(make_course, test, words):
    course = make_course(f"p: {{points: 1, tests: [{test}]}}", "print(input())")
    with pytest.raises(SpecError, match=words):
        _ = course.plan


def test_a_call_matches_its_output_in_the_same_ways(make_course):
    test = "{call: show(n), for: n in range(3), compare: output, holds: 2 * n}"
    course = make_course(f"show: {{points: 1, tests: [{test}]}}", "def show(n): print(2 * n)")
    assert course.part("def show(n): print(f'Twice it is {2.0 * n}.')").correct
    assert "must hold `2`" in failure_of(course, "def show(n): print(n, 20 * n)").message


@pytest.fixture(scope="module")
def big(make_course):
    spec = """
    big:
      points: 1
      tests:
        - {run: work.py, input: "[n]", for: "n in [1, 20]", show: public, holds: int(n > 10)}
        - {run: work.py, input: "['987654']", show: secret, match: numbers, weight: 0}
    """
    reference = "print('Is', int(int(input()) > 10))\nimport sys\nsys.stderr.write('HIDDEN')"
    return make_course(spec, reference)


def test_verify_mutates_top_level_code_and_lets_free_wording_be(big):
    context = VerifyContext(locate("hw", big.root), big.plan)
    context.runner = big.runner
    with contextlib.closing(context):
        suspects = {each.mutant.change.after: each for each in find_suspects(context, {})}
        (reworded,) = check_mutant(context, suspects["print('s', int(int(input()) > 10))"])
        (mistaken,) = check_mutant(context, suspects["print('Is', int(int(input()) >= 10))"])
        (constant,) = check_constants(context, "big")
    assert (reworded.state, constant.state) == ("passed", "passed")
    assert "run(file='work.py', input=[10])" in mistaken.detail


def test_a_variant_replaces_the_script_and_no_run_follows_on_from_another(big):
    context = VerifyContext(locate("hw", big.root), big.plan)
    context.runner = big.runner
    text, none = "print(int(10 < int(input())))", frozenset()
    variant = Variant("right/turned.py", Place("", 1), text, "work.py", True, none, none)
    with contextlib.closing(context):
        findings = [*check_variant(context, variant), *check_fairness(context, "big")]
    assert [finding.state for finding in findings] == ["passed", "passed"]


def test_a_handout_runs_the_public_test_and_holds_no_more(big, run_grader, tmp_path):
    assert run_grader("handout", "hw", "--out", tmp_path / "h.zip", cwd=big.root).returncode == 0
    shutil.unpack_archive(tmp_path / "h.zip", tmp_path)
    plan = (tmp_path / ".grader/plan.json").read_text()
    assert "987654" not in plan and "HIDDEN" not in plan
    (tmp_path / "work.py").write_text("print(int(len(input()) > 2))")
    checked = run_grader("check", cwd=tmp_path)
    assert checked.returncode == 1 and "must hold `1`" in checked.stdout
