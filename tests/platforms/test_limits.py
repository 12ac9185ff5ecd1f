import math
from types import SimpleNamespace

import pytest

from grader.findings import Findings, PartFindings, TestFindings
from grader.platforms import budget
from grader.platforms.memory import container_megabytes

pytestmark = pytest.mark.slow


class PacedJudge:
    """Each part takes a set time, on a clock of its own."""

    def __init__(self, seconds):
        self.seconds, self.now = seconds, 0.0

    def judge(self, submission, *, parts, deadline, memo):
        wanted = parts or list(self.seconds)
        for id in wanted:
            if id not in memo:
                if self.now + self.seconds[id] < deadline:
                    memo[id] = "passed"
                self.now = max(self.now, min(self.now + self.seconds[id], deadline))
        found = (
            PartFindings(id, tests=(TestFindings("t", "graded", 1, memo.get(id, "not run")),))
            for id in wanted
        )
        return Findings(tuple(found), repeatable=all(id in memo for id in wanted))


@pytest.mark.parametrize(
    ("seconds", "passing"),
    [
        ({"a": 1, "b": 1}, "ab"),
        ({"a": math.inf, "b": 1, "c": 1}, "bc"),
        ({"a": math.inf, "b": math.inf, "c": 15}, "c"),
        ({"a": 40, "b": 1, "c": 1, "d": 1}, "abcd"),
        (dict.fromkeys("abcdefgh", 10), "abcdefgh"),
    ],
)
def test_slow_parts_starve_no_other(monkeypatch, seconds, passing):
    judge = PacedJudge(seconds)
    monkeypatch.setattr(budget, "time", SimpleNamespace(monotonic=lambda: judge.now))
    *_, findings = budget.judge_within(judge, judge, None, 100)
    assert "".join(part.id for part in findings.parts if part.correct) == passing
    assert judge.now <= 100


def test_a_job_that_runs_out_of_time_still_scores_the_rest(gradescope, make_course, make_bundle):
    parts = """
        stuck: {points: 1, limits: {seconds: 60}, tests: [{name: t, call: stuck()}]}
        quick: {points: 2, tests: [{name: t, call: quick()}]}
    """
    # The division makes the file one that could be Python 2, whose parts are judged together.
    right = "import threading\ndef stuck(): return False\ndef quick(): return 4 / 2\n"
    gradescope.bundle = make_bundle(make_course(parts, right, "python: [3, 2]").plan, seconds=15)
    results = gradescope.grade({"work.py": right.replace("False", "threading.Event().wait(50)")})
    assert results["score"] == 2
    assert gradescope.rows["stuck: t"]["output"] == "This test was not run."
    assert "time for grading ran out" in results["output"]


def test_the_alarm_ends_a_job_that_hangs_in_the_grader(gradescope, course, make_bundle, right):
    gradescope.bundle = make_bundle(course.plan, seconds=2)
    gradescope.lay_out({"work.py": right})
    with (gradescope.source / "grader/platforms/budget.py").open("a", encoding="utf-8") as file:
        file.write("def judge_within(*_): time.sleep(50)\n")
    assert "score" not in gradescope.grade()
    assert "within 2 seconds" in gradescope.output


@pytest.mark.parametrize(
    ("name", "text", "megabytes"),
    [
        ("memory.max", "805306368\n", 768),
        ("memory.max", "max\n", None),
        ("memory/memory.limit_in_bytes", "2147483648\n", 2048),
        ("memory/memory.limit_in_bytes", "9223372036854771712\n", None),
    ],
)
def test_the_containers_memory_is_read(tmp_path, name, text, megabytes):
    (tmp_path / "memory").mkdir()
    (tmp_path / name).write_text(text, encoding="ascii")
    assert container_megabytes(tmp_path) == megabytes
