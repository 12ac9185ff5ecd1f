"""Tries a student's tests on the reference and its variants, and decides what they have caught.

The tests cannot tell which version they are run on, except by its replies. So a variant that gives
the reference's replies to the same messages needs no run: nothing that the tests did to it could
count.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from grader.feedback import own_tests as words
from grader.findings import Failure
from grader.kinds.own_tests.conversation import (
    MOST_MESSAGES,
    RIGHT_CODE_STEPS,
    Allowed,
    Conversation,
    Interface,
    RecordedCalls,
)
from grader.kinds.own_tests.running import FileRun, TestFile
from grader.plan.reference import Reference
from grader.spec.variants import Variant

_TIMES_THE_REFERENCES_MESSAGES, _SPARE_MESSAGES = 10, 1000


@dataclass(frozen=True)
class Verdicts:
    failure: Failure | None = None  # on right code. Then no bug counts as caught.
    failed_on: str = ""  # the name of the right variant, if it was not on the reference
    caught: frozenset[str] = field(default_factory=frozenset)  # wrong variants, by name


class Trial:
    def __init__(
        self, tests: TestFile, reference: Reference, file: str, interface: Interface
    ) -> None:
        self._tests = tests
        self._reference = reference
        self._file = file
        self._interface = interface
        program = tests.program
        self._explainer = words.OwnTestsExplainer(program, file)
        # For `import *` and `dir`, which must not give away the reference's other names.
        mentioned = set(re.findall(r"\w+", "\n".join(program.texts.values())))
        self._forwarding = {
            "module": file.removesuffix(".py"),
            "names": tuple(name for name in interface.names if name in mentioned),
            "libraries": interface.libraries,
        }

    def verdicts(self, variants: Sequence[Variant]) -> Verdicts:
        explainer = self._explainer
        ran, record = self._run(None, Allowed())
        if ran.failed:
            return Verdicts(explainer.fails_on_right_code(ran.failed, record.halted))
        if not ran.passed:
            return Verdicts(explainer.no_tests(ran.skipped))
        if not record.exchanges:
            return Verdicts(explainer.never_used())

        for variant in variants:
            if variant.right and not self._replies_alike(variant, record, Allowed()):
                ran, other = self._run(variant, Allowed())
                if ran.failed:
                    failure = explainer.fails_on_other_right_code(ran.failed[0], other.halted)
                    return Verdicts(failure, variant.name)

        wrong = [variant for variant in variants if not variant.right]
        caught = frozenset(variant.name for variant in wrong if self._catches(variant, record))
        # Tests that fail by the clock or by chance must be lucky many times over.
        if caught and (failed := self._run(None, Allowed())[0].failed):
            return Verdicts(explainer.fails_sometimes(failed[0]))
        return Verdicts(caught=caught)

    def _catches(self, variant: Variant, of_reference: RecordedCalls) -> bool:
        limits = self._tests.limits
        steps = min(limits.slowdown * of_reference.most_steps, RIGHT_CODE_STEPS)
        messages = _TIMES_THE_REFERENCES_MESSAGES * len(of_reference.exchanges) + _SPARE_MESSAGES
        allowed = Allowed(max(steps, limits.steps), min(messages, MOST_MESSAGES))
        if self._replies_alike(variant, of_reference, allowed):
            return False
        ran, record = self._run(variant, allowed)
        if record.halted:
            return True
        return bool(ran.failed and self._run(variant, allowed)[0].failed)

    def _replies_alike(self, variant: Variant, record: RecordedCalls, allowed: Allowed) -> bool:
        with self._conversation(variant, allowed) as conversation:
            return conversation.repeats(record.exchanges)

    def _run(self, variant: Variant | None, allowed: Allowed) -> tuple[FileRun, RecordedCalls]:
        with self._conversation(variant, allowed) as code:
            ran = self._tests.run_forwarded(code.answer, self._forwarding)
        return ran, code.record

    @contextmanager
    def _conversation(self, variant: Variant | None, allowed: Allowed) -> Iterator[Conversation]:
        code, limits = self._reference.version(self._file, variant), self._tests.limits
        session = self._reference.session_for(code)
        session.repeatable = True
        with Conversation(session, code, self._interface, limits, allowed) as conversation:
            yield conversation
        self._tests.session.repeatable &= session.repeatable
