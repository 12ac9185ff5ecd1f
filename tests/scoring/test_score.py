from dataclasses import replace
from datetime import datetime, timedelta, timezone
from fractions import Fraction as F
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import Place
from grader.findings import Answer, Findings, Note, PartFindings, TestFindings, Violation
from grader.intake.model import Receipt
from grader.scoring.marks import Mark, StudentMarks, work_digest
from grader.scoring.model import Judged
from grader.scoring.points import display, number
from grader.scoring.policy import another_attempt_counts, deadline, extension_is_early, last_day
from grader.scoring.score import score
from grader.spec.model import AssignmentSpec, Header, Manual, Part, Problem
from grader.spec.policy import Policy

PLACE = Place("shop.yaml", 1)
DUE = datetime(2030, 3, 1, 22, 0, tzinfo=timezone.utc)
DAY, HOUR, SECOND = timedelta(days=1), timedelta(hours=1), timedelta(seconds=1)
CODE = Part("code", PLACE, F(20))
ESSAY = Part("essay", PLACE, F(4), manual=Manual("comment"))
PER_DAY = Policy(DUE, late="penalty", late_cost=F(1, 10))
STRICT = Policy(DUE, late="reject", accept=("zip",), renamed=F(1, 2))


def spec(*parts, policy=STRICT, header=None):
    problem = Problem("shop", ("shop.py",), parts or (CODE,))
    return AssignmentSpec("lab", "Lab", (problem,), policy, header=header)


def passed(weight=1):
    return TestFindings("a", "graded", F(weight), "passed")


def failed(weight=1, **fields):
    return TestFindings("b", "graded", F(weight), "failed", **fields)


def found(*tests, id="code", file="shop.py", costs=(), **fields):
    violations = tuple(Violation("forbid", "f", file, 1, "No.", F(cost)) for cost in costs)
    return PartFindings(id, file, tests=tests, violations=violations, **fields)


def written(text, **fields):
    return found(id="essay", answer=Answer(text), **fields)


def judged(*parts, notes=(), **receipt):
    return Judged(Receipt("ada", **receipt), Findings(parts or (found(passed()),), notes))


def marks(*each):
    return StudentMarks(each)


@pytest.mark.parametrize(
    ("tests", "expected"),
    [
        ([passed(1), failed(2)], F(20, 3)),
        ([passed(), failed(0)], 20),
        ([passed(0), failed()], 0),
        ([passed(), failed(followed_through=True)], 20),
        ([passed(), replace(failed(), verdict="not run")], 10),
        ([passed(0), passed(0)], 20),
        ([passed(0), failed(0)], 10),
        ([], 0),
    ],
)
def test_points_are_shared_by_weight(tests, expected):
    assert score(spec(), judged(found(*tests))).score == expected


def test_all_or_nothing_counts_even_a_weightless_test():
    strict = spec(replace(CODE, all_or_nothing=True))
    assert score(strict, judged(found(passed(9), failed(0)))).score == 0
    assert score(strict, judged(found(passed(), failed(followed_through=True)))).score == 20


def test_a_part_worth_nothing_adds_nothing():
    grade = score(spec(replace(CODE, points=F(0))), judged(found(passed(), costs=["1/2"])))
    assert (grade.score, grade.max_score, grade.parts[0].deductions) == (0, 0, ())


def test_the_highest_cost_is_paid_once_and_renaming_halves_the_rest():
    grade = score(spec(), judged(found(passed(), costs=["1/4", "1/2", "1/2", 0], renamed=True)))
    (part,) = grade.parts
    assert (part.earned, part.score, part.findings.correct) == (20, 5, True)
    assert [(d.kind, d.points) for d in part.deductions] == [("design", 10), ("renamed", 5)]


def test_a_header_costs_once_and_only_in_its_own_file():
    other = replace(CODE, id="other")
    work = judged(
        found(passed()),
        found(passed(), id="other", file="other.py"),
        notes=(Note("header", "No name.", "shop.py"), Note("header", "No class.", "shop.py")),
    )
    grade = score(spec(CODE, other, header=Header({}, F(1, 10))), work)
    assert [part.score for part in grade.parts] == [18, 20]


def test_a_bonus_adds_to_the_score_but_not_the_maximum():
    bonus = Part("bonus", PLACE, F(3), bonus=True)
    grade = score(spec(CODE, bonus), judged(found(passed()), found(passed(), id="bonus")))
    assert (grade.score, grade.max_score) == (23, 20)


def test_only_the_parts_that_were_judged_count():
    grade = score(spec(CODE, ESSAY), judged())
    assert ([part.part.id for part in grade.parts], grade.max_score) == (["code"], 20)


@pytest.mark.parametrize(
    ("text", "optional", "expected", "waiting"),
    [("Words.", False, None, 4), ("", False, 0, 0), (" \n", False, 0, 0), ("Words.", True, 0, 0)],
)
def test_only_a_real_answer_to_a_required_question_waits(text, optional, expected, waiting):
    essay = replace(ESSAY, manual=Manual("comment", optional=optional))
    grade = score(spec(essay), judged(written(text)))
    assert (grade.parts[0].score, grade.waiting, grade.score) == (expected, waiting, 0)


def test_renaming_costs_a_mark_but_not_an_override():
    work = judged(written("Words.", renamed=True))
    assert score(spec(ESSAY), work, marks(Mark("mark", "essay", F(3)))).score == F(3, 2)
    (part,) = score(spec(ESSAY), work, marks(Mark("override", "essay", F(3), "Why."))).parts
    assert (part.score, part.overridden, part.comment, part.deductions) == (3, True, "Why.", ())


def test_a_deduction_keeps_its_reason_and_stops_at_zero():
    some = marks(
        Mark("deduct", "code", F(5), "Show your work."), Mark("deduct", "", F(19), "More.")
    )
    grade = score(spec(), judged(), some)
    assert (grade.parts[0].score, grade.score) == (15, 0)
    assert grade.parts[0].deductions[0].reason == "Show your work."
    assert [(d.kind, d.points) for d in grade.deductions] == [("staff", 15)]


@pytest.mark.parametrize(
    ("waiver", "expected"),
    [
        (Mark("waive design", "code"), 15),
        (Mark("waive design"), 15),
        (Mark("waive design", "essay"), F(15, 2)),
        (Mark("waive renamed"), 10),
        (Mark("waive late"), F(15, 2)),
    ],
)
def test_a_waiver_lifts_only_its_own_penalty(waiver, expected):
    lenient = spec(policy=Policy(renamed=F(1, 4)))
    work = judged(found(passed(), costs=["1/2"], renamed=True))
    assert score(lenient, work, marks(waiver)).score == expected


def test_a_mark_on_changed_work_is_kept_and_flagged():
    first = judged(written("Adds them."))
    given = marks(Mark("mark", "essay", F(4), work=work_digest(first.findings, "essay")))
    for text, stale in [("Adds them.", False), ("Adds them.  \r\n", False), ("Sorts them.", True)]:
        (part,) = score(spec(ESSAY), judged(written(text)), given).parts
        assert (part.score, part.stale_mark) == (4, stale)


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (-DAY, 20),
        (59 * SECOND, 20),
        (60 * SECOND, 18),
        (DAY + 59 * SECOND, 18),
        (DAY + 60 * SECOND, 16),
        (400 * DAY, 0),
    ],
)
def test_each_day_begun_costs_its_share(after, expected):
    grade = score(spec(policy=PER_DAY), judged(time=DUE + after))
    assert (grade.status, grade.score, grade.late) == ("graded", expected, expected < 20)


def test_the_spring_clock_change_shortens_no_day():
    paris = ZoneInfo("Europe/Paris")
    policy = replace(PER_DAY, due=datetime(2030, 3, 30, 22, tzinfo=paris))
    grade = score(spec(policy=policy), judged(time=datetime(2030, 3, 31, 22, 30, tzinfo=paris)))
    assert grade.score == 18
    assert "23 hours 30 minutes after" in grade.deductions[0].reason


@pytest.mark.parametrize(("minutes", "expected"), [(-30, 18), (0, 18), (1, 16)])
def test_the_autumn_clock_change_costs_no_second_day(minutes, expected):
    # With offsets alone, as times are once they have been stored.
    due = datetime.fromisoformat("2026-10-31 20:00-04:00")
    time = datetime.fromisoformat("2026-11-01 20:00-05:00") + timedelta(minutes=minutes)
    policy = replace(PER_DAY, due=due, timezone="America/New_York")
    assert score(spec(policy=policy), judged(time=time)).score == expected


@pytest.mark.parametrize(
    ("after", "expected"),
    [(HOUR + 59 * SECOND, 20), (HOUR + 60 * SECOND, 18), (DAY + HOUR, 18), (DAY + 2 * HOUR, 16)],
)
def test_a_grace_period_follows_the_deadline_and_each_late_day(after, expected):
    policy = replace(PER_DAY, grace_minutes=60)
    grade = score(spec(policy=policy), judged(time=DUE + after))
    assert (grade.score, grade.late, grade.due) == (expected, expected < 20, DUE)
    assert deadline(policy, marks(), None) == DUE + HOUR


def test_late_by_an_unknown_amount_may_be_within_the_grace_period():
    grade = score(spec(policy=replace(STRICT, grace_minutes=5)), judged(marked_late=True))
    assert (grade.score, grade.late) == (20, True)


@pytest.mark.parametrize("late", [PER_DAY, Policy(DUE)])
@pytest.mark.parametrize(
    ("last", "words"),
    [({"late_days": 2}, "only 2 days"), ({"late_until": DUE + 2 * DAY}, "until 2030-03-03 22:00")],
)
def test_work_after_the_last_day_is_rejected(late, last, words):
    closing = spec(policy=replace(late, **last))
    assert score(closing, judged(time=DUE + 2 * DAY + 59 * SECOND)).status == "graded"
    too_late = judged(time=DUE + 2 * DAY + 60 * SECOND)
    grade = score(closing, too_late)
    assert (grade.status, grade.score, words in grade.reason) == ("rejected", 0, True)
    for excuse in (Mark("waive late"), Mark("extend", time=DUE + 3 * DAY)):
        assert score(closing, too_late, marks(excuse)).score == 20


def test_the_last_day_ends_by_the_clock_when_it_goes_back():
    due = datetime.fromisoformat("2026-10-31 20:00-04:00")
    policy = replace(PER_DAY, due=due, timezone="America/New_York", late_days=1)
    assert last_day(policy, marks(), None).isoformat() == "2026-11-01T20:00:00-05:00"
    assert another_attempt_counts([due + 3 * DAY, due + HOUR], due, due + DAY)


def test_an_extension_never_brings_a_deadline_forward():
    early = marks(Mark("extend", time=DUE - DAY))
    grade = score(spec(), judged(time=DUE - HOUR), early)
    assert (grade.score, grade.due, grade.extended) == (20, DUE, False)
    assert extension_is_early(STRICT, early, None)
    moved = score(spec(), judged(), early, due=DUE - 2 * DAY)
    assert (moved.due, moved.extended, moved.class_due) == (DUE - DAY, True, DUE - 2 * DAY)


def test_deductions_add_up_and_stop_at_zero():
    some = marks(Mark("deduct", "code", F(15), "One."), Mark("deduct", "code", F(9), "Two."))
    (part,) = score(spec(), judged(), some).parts
    assert [(d.points, d.reason) for d in part.deductions] == [(15, "One."), (5, "Two.")]


def test_a_deduction_on_an_unmarked_part_is_announced_with_its_reason():
    some = marks(Mark("deduct", "essay", F(1), "Too long."))
    (part,) = score(spec(ESSAY), judged(written("Words.")), some).parts
    assert part.score is None
    assert part.comment == "1 point will be taken off once this part is marked: Too long."


@pytest.mark.parametrize(
    ("receipt", "reason"),
    [({"time": DUE + HOUR}, "1 hour after the deadline"), ({"form": "tar"}, "must be a zip file")],
)
def test_rejected_work_shows_what_it_would_earn(receipt, reason):
    grade = score(spec(), judged(**receipt))
    assert (grade.status, grade.score, grade.would_earn) == ("rejected", 0, 20)
    assert grade.parts[0].score == 20
    assert reason in grade.reason
    assert score(spec(), judged(**receipt), enforce_policy=False).score == 20


def test_a_folder_and_an_unknown_time_are_accepted():
    assert score(spec(), judged(form="folder", time=None)).score == 20


def test_flagging_costs_nothing():
    grade = score(spec(policy=Policy(DUE)), judged(time=DUE + DAY))
    assert (grade.score, grade.late) == (20, True)


def test_an_extension_beats_the_flag_which_beats_the_spec():
    work = judged(time=DUE + DAY)
    assert score(spec(), work, due=DUE + DAY).score == 20
    extended = score(spec(), work, marks(Mark("extend", time=DUE + DAY)), due=DUE + HOUR)
    assert (extended.score, extended.due, extended.late) == (20, DUE + DAY, False)


def test_each_waiver_of_a_rejection_is_needed():
    work = judged(time=DUE + DAY, form="file")
    late, form = Mark("waive late", comment="Ill."), Mark("waive format")
    scores = [score(spec(), work, marks(*some)).score for some in ([late], [form], [late, form])]
    assert scores == [0, 0, 20]
    assert score(spec(), work, marks(late)).comment == "The late penalty is waived. Ill."


@pytest.mark.parametrize("receipt", [{"time": DUE + DAY}, {"marked_late": True}])
def test_staff_can_give_the_true_time(receipt):
    grade = score(spec(), judged(**receipt), marks(Mark("handed in", time=DUE - HOUR)))
    assert (grade.score, grade.late, grade.time) == (20, False, DUE - HOUR)


def test_late_by_an_unknown_amount_is_one_day_unless_the_deadline_moved():
    work = judged(marked_late=True)
    assert score(spec(policy=PER_DAY), work).score == 18
    assert score(spec(), work).status == "rejected"
    for grade in (
        score(spec(), work, due=DUE + HOUR),
        score(spec(), work, marks(Mark("extend", time=DUE + HOUR))),
        score(spec(), work, marks(Mark("waive late"))),
    ):
        assert (grade.score, grade.late) == (20, True)


def test_a_moved_deadline_can_favour_another_attempt():
    attempts = Receipt("ada", time=DUE - HOUR, other_times=(DUE - DAY, DUE + HOUR)).attempts
    dues = (DUE, DUE + DAY, DUE - 2 * HOUR, DUE - 2 * DAY)
    assert [another_attempt_counts(attempts, due) for due in dues] == [False, True, True, False]


def test_an_unreadable_hand_in_lists_every_part_as_wrong():
    work = Judged(Receipt("ada", refusal="It is a RAR archive."))
    grade = score(spec(CODE, ESSAY), work, enforce_policy=False)
    assert (grade.status, grade.score, grade.max_score) == ("rejected", 0, 24)
    assert (grade.reason, grade.would_earn) == ("It is a RAR archive.", None)
    assert [(part.score, part.findings.correct) for part in grade.parts] == [(0, False)] * 2
    by_hand = marks(Mark("waive format"), Mark("override", "code", F(12), "Read by hand."))
    assert score(spec(CODE, ESSAY), work, by_hand).score == 12


def test_a_grader_error_is_never_a_zero_even_when_late():
    grade = score(spec(), Judged(Receipt("ada", time=DUE + DAY), error="Out of disk."))
    assert (grade.status, grade.score, grade.reason) == ("error", None, "Out of disk.")


@pytest.mark.parametrize(
    ("points", "shown"),
    [("20/3", "6.67"), ("1/8", "0.13"), ("1.005", "1.01"), ("7.5", "7.5"), ("99.999", "100")],
)
def test_points_are_rounded_once_with_halves_upward(points, shown):
    assert display(F(points)) == repr(number(F(points))) == shown


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(
    tests=st.lists(st.builds(passed, st.integers(0, 5)) | st.builds(failed, st.integers(0, 5))),
    costs=st.lists(st.fractions(0, 1), max_size=2),
    renamed=st.booleans(),
    taken=st.fractions(0, 20),
    hours=st.integers(-9, 300),
)
def test_every_lost_point_is_accounted_for(tests, costs, renamed, taken, hours):
    work = judged(found(*tests, costs=costs, renamed=renamed), time=DUE + hours * HOUR)
    deductions = marks(Mark("deduct", "code", taken), Mark("deduct", "", taken))
    grade = score(spec(policy=replace(PER_DAY, renamed=F(1, 3))), work, deductions)
    (part,) = grade.parts
    assert 0 <= grade.score <= part.score <= part.earned <= 20
    assert part.earned - grade.score == sum(d.points for d in part.deductions + grade.deductions)
