"""`run`: a whole program, whose output, exit code and files must be what the reference's are."""

import ast
import json
import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from grader.feedback.script_failure import ScriptFailure
from grader.findings import Failure
from grader.kinds import run_keys
from grader.kinds.case_keys import MATCH, SEARCH
from grader.kinds.case_kind import CaseTest
from grader.kinds.part_under_test import PartUnderTest
from grader.kinds.planning import Planning, Refused
from grader.kinds.written_keys import WrittenTest
from grader.plan.case import Case, CaseRecipe
from grader.plan.display import call_text, clipped
from grader.plan.model import PlannedTest, Statement
from grader.plan.script_run import RunFault, ScriptRun, script_run
from grader.plan.support import BrokenValidator, Support
from grader.plan.text_matching import Matching
from grader.plan.verdict import About, Mismatch
from grader.runner.messages import Effect
from grader.runner.requests import Batch
from grader.spec.model import Compare
from grader.spec.shapes import Key
from grader.values.codec import encode
from grader.worker.script_inputs import script_inputs

# What a `check` raises as it picks apart a text that is not as it should be.
_UNREADABLE = ("ValueError", "IndexError", "KeyError", "AttributeError", "StopIteration")


@dataclass(frozen=True)
class RunTest(CaseTest):
    TAG = "run"
    KEYS: ClassVar[dict[str, Key]] = run_keys.KEYS
    INHERITED = ("domain", "tolerance", *MATCH)
    GIVEN_TO_CHECK = (*CaseTest.GIVEN_TO_CHECK, "exit_code", "files")
    PUBLIC = (*CaseTest.PUBLIC, "file", "asks_again", "compare", "is_provided", "written")

    file: str = ""
    args: str = ""
    files: str = ""
    asks_again: bool = False
    compare: tuple[str, ...] = ()
    # Learnt as the plan is made:
    is_provided: bool = False  # the file is the course's, and imports the student's
    written: tuple[str, ...] = ()  # the files that only the run itself may bring about

    @property
    def script(self) -> str:
        return self.file

    @classmethod
    def read(cls, written: WrittenTest) -> "RunTest":
        fields = written.fields
        test = cls(
            **written.common(),
            file=fields.get("run", ""),
            loop=fields.get("for"),
            compare=run_keys.compared(fields),
            **fields.only("input", "args", "files", "asks_again", "check", *SEARCH),
            **written.scope.only("tolerance", *MATCH),
            **(fields if "call" in written.part else written.scope).only("domain"),
        )
        test.check_names(written)
        if "for" not in fields.faulty:
            seen = written.names.plus(test.variables)
            seen.check(test.args, fields, "args", "If it is text, write it as `['in.csv']`.")
            seen.check(test.files, fields, "files", "Write a name as in `{'in.csv': text}`.")
        return test

    def default_name(self) -> str:
        given = [f"{key} {source}" for key, source in self._inputs.items() if key != "files"]
        return f"{self.file} with {' and '.join(given)}" if given else self.file

    def recipe(self, sources: Iterable[str]) -> CaseRecipe:
        given = {key: source for key, source in self._inputs.items() if key != "input"}
        return replace(super().recipe([self._statement.source]), given=given)

    def solve(self, cases: tuple[Case, ...], planning: Planning) -> PlannedTest:
        provided = planning.materials.provided
        self._check_inputs(cases, planning)
        stale = tuple(name for name in self._compared_files if name not in provided)
        test = replace(self, is_provided=self.file not in planning.problem.files, written=stale)
        planned = PlannedTest(test, (self._statement,), cases)
        solved = planning.reference.solve(planning.problem, cases, test.batch(planned))
        made: set[str] = set()
        for case, result in solved:
            if cause := test._unfit(planned, case, result.effects[0], planning.support):
                raise Refused(f"For `{self._shown(case)}`, {cause}.")
            made.update(script_run(result.effects[0]).files)
        if never := [name for name in self._compared_files if name not in made]:
            raise Refused(f"The reference never writes `{never[0]}` in this test.")
        test = replace(test, written=tuple(sorted(made - provided.keys())))
        return replace(planned, test=test, cases=tuple(case for case, _ in solved))

    def batch(self, planned: PlannedTest) -> Batch:
        options = {
            "command": self.file,
            "provided": self.is_provided,
            "asks_again": self.asks_again,
            "outputs": self._compared_files,
            "stale": self.written,
            "all_files": "files" in self._read_by_check,
            "room": self.limits.output,
        }
        return Batch(
            self.name,
            self.limits,
            "script",
            options,
            imported=False,
            each_case_clean=True,
            secret=self.show == "secret",
            keep_output=True,
        )

    def examine(
        self, planned: PlannedTest, case: Case, effects: Sequence[Effect], support: Support
    ) -> Mismatch | None:
        expected, actual = case.expected_effects()[0], effects[0]
        about: About | None = None
        refusal = None
        if actual.halted or actual.raised:
            about = "halted" if actual.halted else "raised"
        elif fault := self._fault(case, script_run(expected), script_run(actual)):
            about = "output" if fault.about == "output" else "value"
        elif self.check:
            refusal = self._refusal(case, expected, actual, support)
            about = None if refusal is None else "refused"
        if about is None:
            return None
        return Mismatch(case, 0, about, expected, actual, "", bool(self.check), True, refusal or "")

    def is_fit(self, planned: PlannedTest, effects: Sequence[Effect]) -> bool:
        effect = effects[0]
        ended_well = not (effect.halted or effect.raised)
        return ended_well and (script_run(effect).met_end or not self.asks_again)

    def given_to_check(self, expected: Effect, actual: Effect) -> dict[str, Any]:
        run = script_run(actual)
        texts = {"result": run.output, "output": run.output, "expected": expected.output}
        return texts | {"exit_code": run.exit_code, "files": run.files}

    def explain(self, planned: PlannedTest, miss: Mismatch, work: PartUnderTest) -> Failure:
        if unwritten := work.explainer.readiness.unwritten_script():
            return unwritten
        file = self.file if self.is_provided else posixpath.basename(work.program.path)
        failure = ScriptFailure(work.program, file, miss)
        if miss.about in ("halted", "raised"):
            return failure.stopped()
        if fault := self._fault(miss.case, script_run(miss.expected), script_run(miss.actual)):
            return failure.wrong(fault, self._of_files if fault.file else self.matching(miss.case))
        return failure.refused()

    def for_handout(self, planned: PlannedTest) -> PlannedTest:
        public = super().for_handout(planned)
        cases = [
            replace(case, variables=encode({}), expected=self._public_outcome(whole))
            for case, whole in zip(public.cases, planned.cases, strict=True)
        ]
        if self.check:  # which may read them
            pairs = zip(cases, public.cases, strict=True)
            cases = [replace(case, variables=sent.variables) for case, sent in pairs]
        statement = Statement(f"run(file={self.file!r})", self._statement.compare)
        return replace(public, statements=(statement,), cases=tuple(cases))

    def cautions(self, planned: PlannedTest, planning: Planning) -> Iterable[str]:
        yield from super().cautions(planned, planning)
        for case in planned.cases if "output" in self.compare else ():
            run = script_run(case.expected_effects()[0])
            if run.printed.strip() and not run.output.strip():
                yield (
                    "All that the reference prints counts as a prompt, since it leaves each line "
                    "unfinished before a read. If that is its answer, have it end the line."
                )
                return

    @property
    def _inputs(self) -> dict[str, str]:
        inputs = {"args": self.args, "files": self.files, "input": self.input}
        return {key: source for key, source in inputs.items() if source}

    @property
    def _statement(self) -> Statement:
        """It is never run. It names a case in messages to the author."""
        inputs = "".join(f", {key}={_as_argument(source)}" for key, source in self._inputs.items())
        compare: Compare = "output" if "output" in self.compare or self.check else "value"
        return Statement(f"run(file={self.file!r}{inputs})", compare)

    @property
    def _compared_files(self) -> tuple[str, ...]:
        files = (item for item in self.compare if item.startswith(run_keys.FILE))
        return tuple(item.removeprefix(run_keys.FILE) for item in files)

    @property
    def _of_files(self) -> Matching:
        return Matching(self.match, self.line_order, self.tolerance)

    def _shown(self, case: Case) -> str:
        return clipped(call_text(self._statement.source, case))

    def _fault(self, case: Case, expected: ScriptRun, actual: ScriptRun) -> RunFault | None:
        if self.asks_again and not actual.met_end:
            return RunFault("not asking")
        if "output" in self.compare:
            matching = self.matching(case)
            difference = matching.difference(expected.output, actual.output)
            if difference and not _matches_with_prompts(matching, expected, actual):
                return RunFault("output", difference=difference)
        for name in self._compared_files:
            if fault := self._fault_in_file(name, expected.files.get(name), actual.files.get(name)):
                return fault
        if "exit" in self.compare and expected.exit_code != actual.exit_code:
            return RunFault("exit")
        return None

    def _fault_in_file(self, name: str, expected: object, actual: object) -> RunFault | None:
        if isinstance(expected, str) and isinstance(actual, str):
            difference = self._of_files.difference(expected, actual)
            return RunFault("file", name, difference) if difference else None
        if expected == actual:
            return None
        return RunFault("no file" if actual is None else "file", name)

    def _refusal(
        self, case: Case, expected: Effect, actual: Effect, support: Support
    ) -> str | None:
        scope = case.scope() | self.given_to_check(expected, actual)
        try:
            reply = support.check(self, self.check, scope)
        except BrokenValidator as error:
            if actual == expected or not error.crash.startswith(_UNREADABLE):
                raise
            missing = sorted(script_run(expected).files.keys() - scope["files"].keys())
            return f"Your program wrote no file named `{missing[0]}`." if missing else ""
        return None if reply.accepted else reply.refusal

    def _check_inputs(self, cases: tuple[Case, ...], planning: Planning) -> None:
        own = planning.problem.files
        if self.file not in (*own, *planning.materials.provided):
            cause = (
                f"`run` names `{self.file}`, but this problem's `file` is `{own[0]}`. "
                "Run that or a provided file, or give the other script a problem of its own."
            )
            raise Refused(cause, mismatch=False)
        for case in cases:
            try:
                if clash := script_inputs(case.given).files.keys() & {*own, self.file}:
                    raise ValueError(f"`files` would replace the program itself, `{min(clash)}`")
            except ValueError as error:
                raise Refused(f"For `{self._shown(case)}`, {error}.", mismatch=False) from None

    def _unfit(self, planned: PlannedTest, case: Case, effect: Effect, support: Support) -> str:
        """Why the reference's run cannot serve as the expected one."""
        if effect.halted:
            return f"the reference was stopped ({effect.halted.reason})"
        if raised := effect.raised:
            if "EOFError" in raised.types:
                return (
                    "the reference asks for more input. Add to `input`, or add `asks_again: true`"
                )
            where = f" at {raised.sites[-1][0]}:{raised.sites[-1][1]}" if raised.sites else ""
            return f"the reference raises {raised.types[0]}{where}: {raised.message}"
        if not self.is_fit(planned, [effect]):
            return "the reference ends without asking again"
        if not self.check:
            return self.matching(case).unfit(effect.output)
        try:
            refusal = self._refusal(case, effect, effect, support)
        except BrokenValidator as error:
            cause = f"`check` is broken: {error.crash}" if error.crash else str(error)
            raise Refused(cause, mismatch=False) from error
        if refusal is None:
            return ""
        return f"`check` does not give True for the reference. {refusal}".rstrip(". ")

    def _public_outcome(self, case: Case) -> str:
        """Only as much of the reference's run as is compared."""
        run = script_run(case.expected_effects()[0])
        shows_output = "output" in self.compare or "expected" in self._read_by_check
        fields = {
            "exit_code": run.exit_code if "exit" in self.compare else None,
            "met_end": run.met_end,
            "unread": run.unread,
            "files": {} if self.check else run.files,
            "printed": run.printed if "output" in self.compare else "",
        }
        output = json.dumps(run.output if shows_output else "")
        # With spaces, so that no worker's line is equal to it and passes unexamined.
        return f'=[[{encode(fields)}, {output}, "", null, null]]'


def _matches_with_prompts(matching: Matching, expected: ScriptRun, actual: ScriptRun) -> bool:
    """What was taken for a prompt may have been an answer, printed as the input came in."""
    if matching.holds or matching.pattern:
        return False  # a prompt such as "Yes or No? " would hold every answer
    wanted = {expected.output, expected.printed}
    return any(matching.difference(text, actual.printed) is None for text in wanted)


def _as_argument(source: str) -> str:
    """An expression as an argument, although it may be a bare tuple or end in a comment."""
    return ast.unparse(ast.parse(source, mode="eval"))
