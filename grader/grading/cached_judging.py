"""Judges only what the cache does not know."""

import hashlib
from dataclasses import replace

from grader.grading.cache import Cache, CachedFindings
from grader.grading.judging import Judgement, Judging, Request
from grader.intake.model import Submission
from grader.plan.model import Plan, digest_of

_MOST_RUNS_KEPT = 200


class CachedJudging:
    """For whole submissions. `level` is the confinement under which `judging` runs them."""

    def __init__(self, judging: Judging, cache: Cache, plan: Plan, level: str) -> None:
        self._judging = judging
        self._cache = cache
        self._plan_digest = plan.digest
        self._level = level

    def work_digest(self, submission: Submission) -> str:
        """Of all that decides what is stored about a hand-in."""
        return digest_of(self._key(submission), self._plan_digest, submission.receipt)

    def judge(self, request: Request) -> Judgement:
        key = self._key(request.submission)
        known = self._cache.findings(key)
        if known.findings and known.plan == self._plan_digest:
            return Judgement(known.findings, known.runs)
        runs = dict(list(known.runs.items())[-_MOST_RUNS_KEPT:])
        judgement = self._judging.judge(replace(request, runs=runs))
        lasting = judgement.findings if judgement.lasting else None
        self._cache.keep_findings(key, CachedFindings(self._plan_digest, lasting, judgement.runs))
        return judgement

    def _key(self, submission: Submission) -> str:
        """All that the judge sees of a submission: not whose it is, nor when it came."""
        files = {path: hashlib.sha256(data).hexdigest() for path, data in submission.files.items()}
        return digest_of(files, submission.given_names, self._level)
