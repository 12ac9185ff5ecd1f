"""Takes one hand-in of a class from its files to its reports, unless they are up to date."""

import sys
import traceback
from dataclasses import dataclass
from typing import NamedTuple

from grader.errors import GraderError
from grader.gradebook import Gradebook, Saved
from grader.grading.cached_judging import CachedJudging
from grader.grading.hand_in import grade_hand_in
from grader.grading.judging import Request, Timing
from grader.intake.handin import HandIn
from grader.scoring.model import Judged


class MemberResult(NamedTuple):
    id: str
    saved: Saved | None = None  # None when nothing was written
    timing: Timing | None = None
    postponed: bool = False  # it met a fault that a later try may not


@dataclass(frozen=True)
class MemberGrader:
    """Each process of a class run has a copy."""

    book: Gradebook
    judging: CachedJudging
    skip_current: bool
    last_try: bool = False

    def grade(self, hand_in: HandIn) -> MemberResult:
        receipt = hand_in.receipt
        try:
            submission = hand_in.open()
            receipt = submission.receipt
            work = self.judging.work_digest(submission)
            if self.skip_current and self.book.is_current(receipt.id, work):
                return MemberResult(receipt.id)
            grade, judgement = grade_hand_in(
                self.book.assignment, self.judging, Request(submission), try_again=False
            )
        except Exception as error:
            if not self.last_try and isinstance(error, GraderError | OSError):
                return MemberResult(receipt.id, postponed=True)
            return self._record_error(Judged(receipt, error=_public_account(error)))
        saved = self.book.record(grade.judged, work if judgement.lasting else "")
        return MemberResult(receipt.id, saved, judgement.timing)

    def give_up(self, hand_in: HandIn) -> MemberResult:
        cause = "The process that was judging this hand-in died."
        return self._record_error(Judged(hand_in.receipt, error=cause))

    def _record_error(self, judged: Judged) -> MemberResult:
        return MemberResult(judged.receipt.id, self.book.record(judged))


def _public_account(error: Exception) -> str:
    """Students see this, so an unforeseen message, which may quote a secret test, goes to staff."""
    if isinstance(error, GraderError):
        return str(error)
    traceback.print_exception(error, file=sys.stderr)
    return f"The grader met an unexpected {type(error).__name__}."
