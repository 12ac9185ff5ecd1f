"""`tests_for`: a student's tests earn a share for each bug that bug: by calling the code."""

from fractions import Fraction

import pytest

from grader.errors import SpecError
from grader.handout.build import build_handout
from grader.handout.public import public_plan
from grader.intake.model import Receipt, Submission
from grader.judge.judge import Judge
from grader.planner.stored import dump_plan, load_plan
from grader.records import to_json
from grader.spec.course import locate
from grader.verify.verifier import verify
from tests.conftest import as_bytes

BANK = """
def value(greeting):
    hidden_in_reference = greeting.lower()
    if not greeting:
        raise ValueError("say something")
    return 0 if hidden_in_reference.startswith("hello") else 100
"""
FILES = {
    "reference/hw/bank.py": BANK,
    "reference/hw/variants/right/other_words.py": """
        def value(greeting):
            if not greeting:
                raise ValueError("no greeting")
            return 100 * (greeting[:5].lower() != "hello")
    """,
    "reference/hw/variants/wrong/capitals.py": """
        # bug: It charges for a hello in capitals.
        def value(greeting):
            hidden_in_variant = greeting
            if not greeting:
                raise ValueError("say something")
            return 0 if hidden_in_variant.startswith("hello") else 100
    """,
    "reference/hw/variants/wrong/silence.py": """
        # bug: It never ends when nothing is said.
        def value(greeting):
            while not greeting:
                pass
            return 0 if greeting.lower().startswith("hello") else 100
    """,
}
PART = "own: {points: 2, tests_for: bank.py}"
IMPORTS = "import pytest, bank\nfrom bank import value\n"
CAPITALS = IMPORTS + "def test_capitals():\n    assert value('HELLO') == 0\n"
MODEL = CAPITALS + "def test_silence():\n    with pytest.raises(ValueError):\n        value('')\n"


@pytest.fixture(scope="module")
def course(make_course):
    return make_course(PART, MODEL, files=FILES)


def share(course, found):
    return found.share_earned(course.plan.assignment.parts[0])


def test_each_bug_is_a_share_and_a_missed_one_is_told_in_the_authors_words(course):
    findings = course.judge(CAPITALS)
    (found,) = findings.parts
    assert [(test.name, test.verdict) for test in found.tests] == [
        ("running your tests", "passed"),
        ("bug: capitals", "passed"),
        ("bug: silence", "failed"),
    ]
    assert share(course, found) == Fraction(1, 2)
    assert found.tests[2].failure.message.endswith(": It never ends when nothing is said.")
    assert "hidden_in" not in to_json(findings)


def test_a_variant_that_loops_is_caught_even_if_the_test_swallows_everything(course):
    swallows = "def test():\n    try:\n        value('')\n    except BaseException:\n        pass\n"
    assert [test.verdict for test in course.part(IMPORTS + swallows).tests][2] == "passed"


@pytest.mark.parametrize(
    ("test", "said"),
    [
        (
            "assert value('hi') == 20",
            "fails on a right `bank.py`. There, `value('hi')` gives `100`.",
        ),
        ("value('')", "There, `value('')` raises `ValueError: say something`."),
        (
            "with pytest.raises(KeyError): value('a')",
            "It waits for `KeyError`, which is not raised",
        ),
        ("with pytest.raises(ValueError, match='say'): value('')", "is written in another way"),
        ("value(helo)", "It stopped with `NameError: name 'helo' is not defined`."),
    ],
)
def test_a_test_that_fails_on_right_code_is_named_and_forfeits_all(course, test, said):
    found = course.part(f"{CAPITALS}def test_more():\n    {test}\n")
    failure = found.tests[0].failure
    assert (share(course, found), found.lead) == (0, "running your tests")
    assert failure.message.startswith("Your test `test_more`") and said in failure.message
    assert failure.traceback[-1].line == 6


@pytest.mark.parametrize(
    ("work", "said"),
    [
        (IMPORTS, "has no tests yet"),
        (IMPORTS + "def test(:\n    pass\n", "has a syntax error at line 3"),
        (IMPORTS + "def test():\n    pytest.skip()\n", "is skipped"),
        ("def value(a): return 0\ndef test():\n    assert value('HELLO') == 0\n", "never use"),
        ("from bank import cost\ndef test():\n    cost()\n", "cannot import name 'cost'"),
        (IMPORTS + "def test():\n    import os\n    os._exit(0)\n", "Your test `test`"),
    ],
)
def test_a_file_that_tests_nothing_earns_nothing(course, work, said):
    found = course.part(work)
    assert share(course, found) == 0 and said in found.tests[0].failure.message


def test_a_students_own_solution_and_settings_are_not_used(course):
    fails_all = "import pytest\n@pytest.fixture(autouse=True)\ndef fail():\n    assert False\n"
    work = {"work.py": CAPITALS, "bank.py": "def value(a): return 7", "conftest.py": fails_all}
    assert share(course, course.part(work)) == Fraction(1, 2)


def test_a_renamed_file_is_still_run(course):
    assert share(course, course.part({"work (1).py": CAPITALS})) == Fraction(1, 2)


def test_no_reading_tells_the_versions_apart(course):
    """The test calls what shows a bug, so it is run on that variant. It prints all that it sees."""
    looks = """
        import gc, inspect, os, sys, zlib, bank

        def sight():
            bank.value("HELLO")
            try:
                bank.value(None)
            except Exception as error:
                lines = [frame.lineno for frame in inspect.getinnerframes(error.__traceback__)]
            code = bank.value.__code__
            functions = [each for each in gc.get_objects() if inspect.isfunction(each)]
            names = {name for each in functions for name in each.__code__.co_varnames}
            assert not any(name.startswith("hidden" + "_in") for name in names)
            seen = open(bank.__file__).read(), inspect.getsource(bank.value), code.co_code
            return zlib.crc32(repr((seen, code.co_firstlineno, dir(bank), lines)).encode())

        def test():
            print(sight())
            assert sight() == KNOWN
    """
    looks = looks.replace("bank.value(None)", "bank.value()")
    known = course.part(looks.replace("KNOWN", "0")).tests[0].failure.printed.strip()
    found = course.part(looks.replace("KNOWN", known))
    assert [test.verdict for test in found.tests] == ["passed", "failed", "failed"]


def test_nothing_lasts_from_one_run_to_the_next(course):
    found = course.part("""
        import builtins, os, random, bank

        def test():
            bank.value("HELLO")
            assert not os.path.exists("mark") and not hasattr(builtins, "mark")
            assert not hasattr(bank, "mark")
            builtins.mark = bank.mark = open("mark", "w").close()
    """)
    assert [test.verdict for test in found.tests] == ["passed", "failed", "failed"]


def test_a_failure_by_the_clock_catches_no_bug_that_the_calls_do_not_show(course, monkeypatch):
    from grader.kinds.own_tests.running import TestFile

    runs, real = [], TestFile.run_forwarded
    monkeypatch.setattr(TestFile, "run_forwarded", lambda *a, **k: runs.append(1) or real(*a, **k))
    found = course.part(IMPORTS + "def test():\n    assert value('hello') == 0\n")
    assert (share(course, found), len(runs)) == (0, 1)


def test_a_handout_holds_no_variant_and_runs_the_tests_on_the_students_solution(course, runner):
    files = build_handout(course.plan, runner).files
    public = public_plan(course.plan)
    assert not public.materials.variants and not public.materials.reference
    assert not any(word in b"".join(files.values()) for word in (b"capitals", b"hidden_in"))

    def check(files):
        work = Submission(Receipt("sam"), {name: as_bytes(text) for name, text in files.items()})
        with Judge(public, runner) as judge:
            (test,) = judge.judge(work).parts[0].tests
        return test.failure and test.failure.message

    assert check({"work.py": MODEL, "bank.py": BANK}) is None
    assert "fails on your own `bank.py`" in check({"work.py": MODEL, "bank.py": "value = len"})
    assert check({"work.py": MODEL}) is None
    assert "no tests" in check({"work.py": IMPORTS})


def test_a_stored_plan_has_all_that_it_needs(course):
    assert load_plan(dump_plan(course.plan), "bundle") == course.plan


def test_other_plans_leave_the_variants_out(make_course):
    files = {"reference/hw/variants/wrong/a.py": "def f(): return 2"}
    other = make_course("f: {points: 1, tests: [{call: f()}]}", "def f(): return 1", files=files)
    assert other.plan.materials.variants == {}


def test_verify_fails_where_the_model_tests_miss_a_bug(make_course):
    course = make_course(PART, CAPITALS, files=FILES | {"specs/hw/provided/bank.py": BANK})
    findings = verify(locate("hw", course.root), jobs=1).findings
    (failed,) = [finding for finding in findings if finding.state == "failed"]
    assert "earns 1 of 2" in failed.message and "It never ends" in failed.detail


@pytest.mark.parametrize(
    ("part", "files", "said"),
    [
        ("tests_for: work.py", {}, "cannot hold the tests for itself"),
        ("tests_for: bnak.py", {}, "Did you mean `bank.py`"),
        ("tests_for: bank.py, bugs: capitls", {}, "Did you mean `capitals`"),
        ("tests_for: bank.py, tests: [{call: f()}]", {}, "cannot share a part"),
        (
            "tests_for: bank.py",
            {"wrong/capitals.py": "", "wrong/silence.py": ""},
            "no bug to catch",
        ),
        ("tests_for: bank.py", {"wrong/silence.py": "# bug: B.\ndef value(:"}, "syntax error"),
        ("tests_for: bank.py", {"right/bad.py": "value = len"}, "do not pass on `right/bad.py`"),
    ],
)
def test_a_spec_that_would_wrong_students_is_refused(make_course, part, files, said):
    variants = {f"reference/hw/variants/{name}": text for name, text in files.items()}
    course = make_course(f"own: {{points: 2, {part}}}", MODEL, files=FILES | variants)
    with pytest.raises(SpecError) as refused:
        _ = course.plan
    assert said in str(refused.value)
