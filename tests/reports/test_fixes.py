from dataclasses import replace

import pytest

from grader.findings import Failure
from grader.reports.fixes import Urgency, passed, to_fix
from grader.reports.visibility import student_view
from grader.scoring.marks import Mark, StudentMarks
from tests.reports.grades import (
    COSTLY,
    LATE,
    NO_FILE,
    NOT_STARTED,
    SYNTAX,
    VAGUE,
    WRONG,
    changed,
    essay,
    grade,
    part,
)

WAIVED = StudentMarks((Mark("waive design", "total"),))


def order(graded):
    return [(fix.urgency, *fix.parts) for fix in to_fix(student_view(graded))]


def test_a_cause_comes_before_other_bugs_and_before_what_it_breaks():
    graded = grade(
        part("average", WRONG, caused_by="receipt"), part("total", WRONG), part("receipt", WRONG)
    )
    assert order(graded) == [
        (Urgency.BREAKS_OTHERS, "receipt"),
        (Urgency.WRONG, "total"),
        (Urgency.KNOCK_ON, "average"),
    ]


def test_syntax_then_bugs_then_design_then_what_is_not_started():
    graded = grade(
        part("average", NOT_STARTED),
        part("total", violations=(VAGUE, COSTLY)),
        part("receipt", WRONG),
        essay(""),
        part("discount", SYNTAX),
    )
    assert order(graded) == [
        (Urgency.CANNOT_RUN, "discount"),
        (Urgency.WRONG, "receipt"),
        (Urgency.DESIGN, "total"),
        (Urgency.NOT_STARTED, "average"),
        (Urgency.UNANSWERED, "essay"),
    ]


def test_a_fault_that_parts_share_is_one_fix():
    missing = (part(id, NO_FILE, file="") for id in ("average", "total", "discount"))
    assert order(grade(*missing)) == [(Urgency.CANNOT_RUN, "average", "total")]
    renamed = (part(id, renamed=True) for id in ("average", "total"))
    assert order(grade(*renamed)) == [(Urgency.PENALTY, "average", "total")]


def test_an_unreadable_hand_in_has_only_that_to_fix():
    (fix,) = to_fix(grade(refusal="RAR is not accepted."))
    assert fix.message == "RAR is not accepted."


@pytest.mark.parametrize(
    ("findings", "name"),
    [
        (part("total", WRONG, lead="many"), "many"),
        (part("total", WRONG), "example"),
        (part("total", WRONG, only=["hidden"]), "hidden"),
    ],
)
def test_a_part_is_shown_by_its_lead_test_or_the_best_there_is(findings, name):
    (fix,) = to_fix(student_view(grade(findings)))
    assert fix.test.name == name


@pytest.mark.parametrize(
    "graded",
    [
        grade(),
        grade(essay("")),
        grade(part("discount", NOT_STARTED, violations=(COSTLY,))),
        grade(part("discount", Failure("missing", "No such function."))),
        grade(part("total", violations=(VAGUE,))),
        grade(part("total", violations=(COSTLY,)), marks=WAIVED),
        grade(part("total", tests=())),
    ],
)
def test_these_pass(graded):
    assert passed(graded)
    assert all(fix.urgency == Urgency.UNANSWERED for fix in to_fix(graded))


@pytest.mark.parametrize(
    "graded",
    [
        grade(part("total", WRONG, only=["hidden"])),
        grade(part("total", NOT_STARTED)),
        grade(changed(part("total", WRONG), followed_through=True)),
        grade(changed(part("total", WRONG), verdict="not run", failure=None)),
        grade(part("discount", WRONG, only=["many"])),
        grade(part("discount", SYNTAX)),
        grade(part("total", violations=(COSTLY,))),
        grade(part("total", renamed=True)),
        grade(time=LATE),
        grade(refusal="Encrypted."),
        grade(error="Out of processes."),
    ],
)
def test_these_do_not_pass(graded):
    assert not passed(graded)


def test_a_bonus_with_one_real_failure_was_tried():
    untried, wrong = part("discount", NOT_STARTED), part("discount", WRONG)
    assert not passed(grade(replace(untried, tests=(*untried.tests[:2], wrong.tests[2]))))
