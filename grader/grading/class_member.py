"""Takes one hand-in from its files to its reports, doing only what has not been done before."""

import sys
import traceback
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from grader.errors import GraderError
from grader.findings import Findings
from grader.gradebook import Gradebook
from grader.grading.cache import Cache, Recollection, content_key, installed_packages
from grader.intake.handin import HandIn
from grader.intake.model import Submission
from grader.judge.judge import Judge, PartRun
from grader.plan.model import Plan, digest_of
from grader.reports.rows import Row
from grader.runner.runner import Runner
from grader.scoring.model import Judged

_MOST_RUNS_KEPT = 200


class Judging(Protocol):
    """Where submissions are judged: on this machine, or on a cluster."""

    level: str  # of confinement

    def judge(self, submission: Submission, memo: dict[str, PartRun]) -> Findings: ...


class LocalJudging:
    """Starts its sandbox on first use, so that it can be sent to another process before that."""

    def __init__(self, plan: Plan, hidden: Sequence[Path], level: str) -> None:
        self.level = level
        self._plan = plan
        self._hidden = hidden
        self._started: tuple[Runner, Judge] | None = None

    def judge(self, submission: Submission, memo: dict[str, PartRun]) -> Findings:
        if self._started is None:
            runner = Runner(self._hidden)
            self._started = runner, Judge(self._plan, runner)
        runner, judge = self._started
        try:
            if runner.sandbox.level != self.level:
                raise GraderError(f"Confinement fell from {self.level} to {runner.sandbox.level}.")
            return judge.judge(submission, memo=memo)
        except BaseException:
            self.close()  # the next student gets a new sandbox
            raise

    def close(self) -> None:
        if self._started:
            (runner, judge), self._started = self._started, None
            judge.close()
            runner.close()


class Receipted(NamedTuple):
    id: str
    stamp: str  # of all that the outputs were made from; empty if they could come out otherwise
    row: Row | None  # None when the outputs were up to date already


class Clerk:
    def __init__(
        self, plan: Plan, judging: Judging, cache: Cache, book: Gradebook, stamps: Mapping[str, str]
    ) -> None:
        self._plan_digest = plan.digest
        self._packages = installed_packages()
        self._judging = judging
        self._cache = cache
        self._book = book
        self._stamps = stamps

    def process(self, hand_in: HandIn) -> Receipted:
        receipt, stamp = hand_in.receipt, ""
        try:
            submission = hand_in.open()
            receipt = submission.receipt
            key = content_key(submission, self._judging.level, self._packages)
            stamp = digest_of(key, self._plan_digest, receipt, self._book.fingerprint(receipt.id))
            if self._stamps.get(receipt.id) == stamp and self._book.folder.holds(receipt.id):
                return Receipted(receipt.id, stamp, None)
            judged = Judged(
                receipt, Findings() if receipt.refusal else self._findings(submission, key)
            )
        except Exception as error:
            judged = Judged(receipt, error=_public_account(error))
        lasting = judged.findings.repeatable and not judged.error
        return Receipted(receipt.id, stamp if lasting else "", self._book.record(judged))

    def give_up(self, hand_in: HandIn, cause: str) -> Receipted:
        return Receipted(
            hand_in.receipt.id, "", self._book.record(Judged(hand_in.receipt, error=cause))
        )

    def _findings(self, submission: Submission, key: str) -> Findings:
        known = self._cache.recall(key)
        if known.findings and known.plan == self._plan_digest:
            return known.findings
        runs = dict(list(known.runs.items())[-_MOST_RUNS_KEPT:])
        try:
            findings = self._judging.judge(submission, runs)
        except GraderError:  # a lost process, say, which a second try will not meet
            findings = self._judging.judge(submission, runs)
        self._cache.keep(
            key, Recollection(self._plan_digest, findings if findings.repeatable else None, runs)
        )
        return findings


def _public_account(error: Exception) -> str:
    """Students see this, so an unforeseen message, which may quote a secret test, goes to staff."""
    if isinstance(error, GraderError):
        return str(error)
    traceback.print_exception(error, file=sys.stderr)
    return f"The grader met an unexpected {type(error).__name__}."
