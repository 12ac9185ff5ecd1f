import pytest

from grader.errors import SpecError
from grader.records import from_json, to_json
from grader.spec.policy import Policy
from tests.spec.test_schema import schema_errors


def policy(course, text):
    course.write_assignment(text)
    return course.load().policy


def test_choices_take_any_letter_case_in_the_loader_and_in_editors(course):
    lower = policy(course, "late: 10% per day\naccept: [zip, tar]\nrenamed: note\ngrace: 1 day")
    upper = policy(course, "late: 10% Per Day\naccept: [ZIP, Tar]\nrenamed: Note\ngrace: 1 DAY")
    assert upper == lower
    assert schema_errors(course.root / "specs/hw") == []
    assert policy(course, "late: Reject").late == "reject"


def test_a_grace_period_and_a_last_day_are_read_and_stored(course):
    by_days = policy(course, "grace: 1 hour 30 min\nlate_until: 3 days")
    assert (by_days.grace_minutes, by_days.late_days, by_days.late_until) == (90, 3, None)
    by_date = policy(course, "timezone: Europe/Paris\nlate_until: 2030-01-05")
    assert by_date.late_until.isoformat() == "2030-01-05T23:59:00+01:00"
    for read in (by_days, by_date):
        assert from_json(Policy, to_json(read)) == read


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("grace: 15", "like `15 minutes`"),
        ("late_until: 3", "like `3 days`"),
        ("late: reject\nlate_until: 3 days", "accepts no late work"),
        ("due: 2030-01-05\nlate_until: 2030-01-04", "before `due`"),
    ],
)
def test_a_late_policy_that_makes_no_sense_is_refused(course, text, cause):
    with pytest.raises(SpecError, match=cause):
        policy(course, text)
