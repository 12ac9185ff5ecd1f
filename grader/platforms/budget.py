"""Shares a limited time among the parts, so that a slow one cannot starve the others."""

import time
from collections.abc import Iterator
from dataclasses import replace

from grader.findings import Findings, PartFindings
from grader.intake.model import Submission
from grader.judge.judge import Judge, Memo

_FIRST_SHARE = 1 / 3


def judge_within(
    whole: Judge, by_part: Judge, submission: Submission, deadline: float
) -> Iterator[Findings]:
    """Ever fuller findings. When there is time for everything, the last score as `grade` does.

    `by_part` must spend no time on parts that it was not asked about.
    """
    memo: Memo = {}

    def attempt(share: float, parts: list[str] | None = None) -> tuple[Findings, bool]:
        now = time.monotonic()
        end = now + (deadline - now) * share
        judge = by_part if parts else whole
        findings = judge.judge(submission, parts=parts, deadline=end, memo=memo)
        return findings, findings.repeatable or time.monotonic() < end

    best, finished = attempt(_FIRST_SHARE)
    yield best
    if finished:
        return

    # With no time at all, a part can finish only from the memo.
    waiting = [part.id for part in best.parts if not attempt(0, [part.id])[1]]
    while waiting:
        cut_short = []
        for index, id in enumerate(waiting):
            findings, finished = attempt(1 / (len(waiting) - index), [id])
            best = _merged(best, findings, finished)
            yield best
            if not finished:
                cut_short.append(id)
        if cut_short == waiting:
            return
        waiting = cut_short

    # Only a run of all parts together sees which of them fails through which.
    findings, finished = attempt(1)
    if finished:
        yield findings


def _merged(old: Findings, new: Findings, finished: bool) -> Findings:
    """`old`, with the one part that `new` holds unless that got less far."""
    (part,) = new.parts
    parts = list(old.parts)
    for index, earlier in enumerate(parts):
        if earlier.id == part.id and (finished or _tests_run(part) > _tests_run(earlier)):
            parts[index] = part
    return replace(old, parts=tuple(parts), notes=tuple(dict.fromkeys(old.notes + new.notes)))


def _tests_run(part: PartFindings) -> int:
    return sum(test.verdict != "not run" for test in part.tests)
