import pytest

from grader.errors import SpecError, UserError
from grader.planner.build import ReferenceMismatch
from grader.planner.stored import dump_plan, load_plan
from grader.worker.variables import plain_variables

DOUBLE = "def double(n):\n    return 2 * n\n"


def spec(*tests):
    return "double:\n  points: 1\n  tests:\n" + "".join(f"    - {test}\n" for test in tests)


@pytest.mark.parametrize(
    ("test", "kind", "cause"),
    [
        (
            'transcript: ">>> double(2)\\n5"',
            ReferenceMismatch,
            "gives 5, but the reference gives 4",
        ),
        ("call: double(None)", ReferenceMismatch, "the reference raises TypeError at work.py:2"),
        ("{call: double(1), raises: ValueError}", ReferenceMismatch, "never raises ValueError"),
        ("{call: double(1), check: result == 3}", ReferenceMismatch, "does not give True"),
        ("call: 'lambda: double(1)'", ReferenceMismatch, "cannot be compared"),
        ("{call: double(1), check: result / 0}", SpecError, "ZeroDivisionError"),
        ("{call: double(1), check: 'divmod(result, 1)'}", SpecError, "gave a tuple"),
        ("{call: double(1), check: bool}", SpecError, "must call its function"),
        ("{call: double(n), for: 'n in []'}", SpecError, "gives no cases"),
        ("{call: double(n), for: 'n in [map(int, [])]'}", SpecError, "holds a map"),
        ("{call: double(n), for: 'n in [1 / 0]'}", SpecError, "ZeroDivisionError"),
    ],
)
def test_a_test_that_cannot_be_planned_is_refused_with_its_line(make_course, test, kind, cause):
    with pytest.raises(SpecError) as refusal:
        _ = make_course(spec(test), DOUBLE).plan
    assert type(refusal.value) is kind
    assert "work.yaml:6: double: " in str(refusal.value)
    assert cause in str(refusal.value)


def test_every_fault_is_reported_at_once(make_course):
    with pytest.raises(SpecError) as refusal:
        _ = make_course(spec("call: double(None)", "call: double({})"), DOUBLE).plan
    assert [fault.place.line for fault in refusal.value.faults] == [6, 7]


def test_a_reference_that_does_not_compile_is_named(make_course):
    with pytest.raises(SpecError, match=r"syntax error at work\.py:1"):
        _ = make_course(spec("call: double(1)"), "def double(n)\n    return n\n").plan


def test_cases_are_the_same_on_every_build_even_from_a_set(make_course):
    test = "{call: double(n), for: 'n in [*set(words(20)), *ints(20)]'}"
    first, second = (make_course(spec(test), DOUBLE).plan for _ in range(2))
    assert first.digest == second.digest
    cases = [plan.problems["work"].parts["double"].tests[0].cases for plan in (first, second)]
    assert cases[0] == cases[1] and len(cases[0]) == 40


def test_a_variable_that_the_call_does_not_name_is_not_sent(make_course):
    test = "{call: double(n), for: 'n, answer in [(3210, 6420)]', check: result == answer}"
    (planned,) = make_course(spec(test), DOUBLE).plan.problems["work"].parts["double"].tests
    assert [plain_variables(call.variables) for call in planned.calls] == [{"n": 3210}]
    assert "6420" not in repr((planned.calls, planned.test.batch(planned)))


def test_a_stored_plan_comes_back_whole_or_is_refused(make_course):
    plan = make_course(spec("{call: double(n), for: n in ints(5)}"), DOUBLE).plan
    assert load_plan(dump_plan(plan), "plan") == plan
    with pytest.raises(UserError, match="damaged"):
        load_plan(dump_plan(plan)[:-9], "plan")
    with pytest.raises(UserError, match="newer grader"):
        load_plan(b'{"format": 99}', "plan")
