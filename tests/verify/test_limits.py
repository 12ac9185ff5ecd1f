import pytest

from grader.verify.limits import check_limits

REFERENCE = "def work(n):\n    for _ in range(n): pass\n    return n\n"


def warnings(make_course, keys, calls=(1,)):
    tests = ", ".join(f"call: work({n})" for n in calls)
    course = make_course(f"work: {{points: 1, {keys}, tests: [{tests}]}}", REFERENCE)
    findings = check_limits(course.plan)
    return [f"{each.message} {each.detail}" for each in findings if each.state == "warning"]


@pytest.mark.parametrize(
    ("limits", "n", "words"),
    [
        ("{seconds: 30}", 1, "about 30 s in this test. Lower its `seconds`"),
        ("{steps: 100000000}", 1, "about 50 s in this test. A case may take 100,000,000 steps."),
        ("{}", 100_000, "about 25 s in this test. A case may take 50,000,500 steps, since"),
    ],
)
def test_a_costly_limit_is_named(make_course, limits, n, words):
    (warning,) = warnings(make_course, f"limits: {limits}", [n])
    assert words in warning


def test_modest_limits_can_add_up_to_more_than_a_platform_allows(make_course):
    (warning,) = warnings(make_course, "limits: {seconds: 10}", range(17))
    assert "about 170 s, and a bundle has 160 s on Autolab." in warning


@pytest.mark.parametrize(
    ("keys", "tests"),
    [
        ("limits: {}", 17),
        ("limits: {seconds: 10}, all_or_nothing: true", 17),
        ("limits: {seconds: 200, warn_above: 200}", 1),
    ],
)
def test_usual_or_accepted_limits_and_a_part_that_waits_once_are_fine(make_course, keys, tests):
    assert not warnings(make_course, keys, range(tests))
