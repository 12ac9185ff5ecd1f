"""The reference solutions, in confined workers of their own."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from operator import attrgetter
from pathlib import Path

from grader.plan.case import Case
from grader.runner.messages import Result
from grader.runner.program import Program, Sources
from grader.runner.requests import Batch, Setup, statement_batch
from grader.runner.runner import Runner
from grader.runner.session import Session
from grader.spec.course import VARIANTS_FOLDER
from grader.spec.model import AssignmentSpec, Limits, Materials, Problem
from grader.spec.variants import Variant, read_variants
from grader.values.codec import encode
from grader.worker.requests import Call

_STEPS = 50_000_000  # enough for any reference, and yet an end to one that loops
_MOST_LOADED_VERSIONS = 24
_REMEMBERED_CHARACTERS, _ENTRY_OVERHEAD = 10_000_000, 200


class Reference:
    def __init__(self, runner: Runner, assignment: AssignmentSpec, materials: Materials) -> None:
        self._runner = runner
        self._assignment = assignment
        self._starter = materials.starter
        self._sources = Sources(runner, assignment, materials.reference, materials.provided)
        self._provided = materials.provided
        self.session = Session(runner)
        self._files, self._variant_files = materials.reference, materials.variants
        self._versions: dict[tuple[str, Variant | None], Program] = {}
        self._version_sessions: dict[Program, Session] = {}
        self._helper_sessions: dict[str, Session] = {}  # by problem
        self._answers: dict[tuple[str, str, str], str] = {}
        self._remembered = 0

    def close(self) -> None:
        others = (*self._version_sessions.values(), *self._helper_sessions.values())
        for session in (self.session, *others):
            session.close()

    def has(self, problem: Problem) -> bool:
        """A problem whose tests hold their own answers may have no reference."""
        return any(name in self._sources.files for name in problem.files)

    def stand_in(self, problem: Problem, text: str) -> Program:
        """For a problem with no reference: the starter, with this text for its file."""
        files = self._starter | {problem.files[0]: text.encode()}
        sources = Sources(self._runner, self._assignment, files, self._provided)
        return sources.program(problem.files[0])

    def program(self, problem: Problem) -> Program:
        if not self.has(problem):
            return self.stand_in(problem, "")
        path = next(name for name in problem.files if name in self._sources.files)
        return self._off_the_disk(self._sources.program(path))

    @cached_property
    def variants(self) -> list[Variant]:
        folder = Path("reference", self._assignment.name, VARIANTS_FOLDER)
        return read_variants(self._variant_files, self._assignment, folder)

    def version(self, file: str, variant: Variant | None) -> Program:
        """One of the reference's files as it stands, or with a variant laid over it."""
        key = file, variant
        if key not in self._versions:
            files = dict(self._files)
            provided = {name: data for name, data in self._provided.items() if name != file}
            if variant:
                whole = Sources(self._runner, self._assignment, files, provided).text(file)
                text = variant.laid_over(whole, self._assignment)
                files[file] = text.encode("utf-8-sig")
            program = Sources(self._runner, self._assignment, files, provided).program(file)
            self._versions[key] = self._off_the_disk(program)
        return self._versions[key]

    def session_for(self, version: Program) -> Session:
        """Each has its own, so that it stays loaded from one student to the next."""
        if version not in self._version_sessions:
            if len(self._version_sessions) >= _MOST_LOADED_VERSIONS:
                self._version_sessions.popitem()[1].close()
            self._version_sessions[version] = Session(self._runner)
        return self._version_sessions[version]

    def _off_the_disk(self, program: Program) -> Program:
        # Its code is sent to its worker. A copy on disk is one more for unconfined code to find.
        program.scratch = {
            name: data
            for name, data in program.scratch.items()
            if name in self._provided or not name.endswith((".py", ".ipynb"))
        }
        return program

    def solve(
        self,
        problem: Problem,
        cases: Sequence[Case],
        batch: Batch,
        *,
        steps: int = _STEPS,
        seed: int = 0,
    ) -> list[tuple[Case, Result]]:
        """Each case with its expected outcome filled in, up to one that is halted."""
        budget = max(steps, batch.limits.steps)
        calls = [Call(case.variables, case.typed, budget, case.given) for case in cases]
        setup = replace(self.setup(problem), seed=seed)
        results = list(self.session.run(setup, replace(batch, count=True), calls))
        return [
            (replace(case, expected=result.line.decode("ascii"), steps=result.steps), result)
            for case, result in zip(cases, results, strict=False)
        ]

    def answer(self, problem: Problem, helper: str, arguments: str) -> str:
        """What a helper gives for a student's arguments: the name of its error, and its value."""
        key = problem.name, helper, arguments
        if key not in self._answers:
            if self._remembered > _REMEMBERED_CHARACTERS:
                self._answers, self._remembered = {}, 0
            self._answers[key] = self._ask(problem, helper, arguments)
            self._remembered += len(arguments) + len(self._answers[key]) + _ENTRY_OVERHEAD
        return self._answers[key]

    def setup(self, problem: Problem) -> Setup:
        limits = max((part.limits for part in problem.parts), key=attrgetter("memory"))
        limits = replace(limits, load_steps=_STEPS)
        return Setup(self.program(problem), limits, problem.functions, trusted=True)

    def _ask(self, problem: Problem, helper: str, arguments: str) -> str:
        limits = Limits()
        call = Call(f'{{"dict":["arguments",{arguments}]}}', "", limits.steps)
        batch = statement_batch(helper, limits, [f"{helper}(*arguments)"])
        session = self._helper_sessions.setdefault(problem.name, Session(self._runner))
        (result,) = session.run(self.setup(problem), replace(batch, continues=True), [call])
        effect = result.effects[0]
        if effect.halted or effect.raised:
            return encode([effect.raised.types[0] if effect.raised else "RuntimeError", None])
        return encode(["", effect.value])
