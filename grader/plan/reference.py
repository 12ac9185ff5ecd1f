"""The reference solutions, in confined workers of their own."""

from dataclasses import replace

from grader.plan.case import Case
from grader.plan.model import PlannedTest
from grader.runner.messages import Result
from grader.runner.program import Program, Sources
from grader.runner.runner import Runner
from grader.runner.session import Batch, Call, Session, Setup
from grader.spec.model import Assignment, Limits, Materials, Problem
from grader.values.codec import encode

_STEPS = 50_000_000  # enough for any reference, and yet an end to one that loops
_REMEMBERED_CHARACTERS, _ENTRY_OVERHEAD = 10_000_000, 200


class Reference:
    def __init__(self, runner: Runner, assignment: Assignment, materials: Materials) -> None:
        self._runner = runner
        self._sources = Sources(runner, assignment, materials.reference, materials.provided)
        self._provided = materials.provided
        self._sessions: dict[str, Session] = {}
        self._answers: dict[tuple[str, str, str], str] = {}
        self._remembered = 0

    def close(self) -> None:
        for session in self._sessions.values():
            session.close()

    def program(self, problem: Problem) -> Program:
        path = next(name for name in problem.files if name in self._sources.files)
        program = self._sources.program(path)
        # Its code is sent to its worker. A copy on disk is one more for unconfined code to find.
        program.scratch = {
            name: data
            for name, data in program.scratch.items()
            if name in self._provided or not name.endswith(".py")
        }
        return program

    def start_afresh(self, problem: Problem) -> None:
        self._session(problem).turn_to(self.program(problem), _setup(problem))

    def solve(
        self, problem: Problem, planned: PlannedTest, batch: Batch, *, steps: int = _STEPS
    ) -> list[tuple[Case, Result]]:
        """Each case with its expected outcome filled in, up to one that is halted."""
        budget = max(steps, planned.test.limits.steps)
        calls = [Call(case.variables, case.typed, budget) for case in planned.cases]
        results = list(self._session(problem).run(replace(batch, count=True), calls))
        return [
            (replace(case, expected=result.line.decode("ascii"), steps=_steps(result)), result)
            for case, result in zip(planned.cases, results, strict=False)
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

    def _session(self, problem: Problem) -> Session:
        if problem.name not in self._sessions:
            program = self.program(problem)
            self._sessions[problem.name] = Session(self._runner, program, _setup(problem))
        return self._sessions[problem.name]

    def _ask(self, problem: Problem, helper: str, arguments: str) -> str:
        limits = Limits()
        call = Call(f'{{"dict":["arguments",{arguments}]}}', "", limits.steps)
        batch = Batch((f"{helper}(*arguments)",), limits, helper)
        (result,) = self._session(problem).run(batch, [call])
        effect = result.effects[0]
        if effect.halted or effect.raised:
            return encode([effect.raised.types[0] if effect.raised else "RuntimeError", None])
        return encode(["", effect.value])


def _setup(problem: Problem) -> Setup:
    limits = max((part.limits for part in problem.parts), key=lambda held: held.memory)
    return Setup(replace(limits, load_steps=_STEPS), problem.functions)


def _steps(result: Result) -> int:
    return next((event[1] for event in result.events if event[0] == "steps"), 0)
