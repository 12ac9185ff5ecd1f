"""Tells a student's own work from what the starter gave them."""

from grader.findings import Answer
from grader.judge.answers import Source, find_answer
from grader.plan.model import Plan
from grader.runner.program import Program, Sources
from grader.runner.runner import Runner
from grader.spec.model import Part, Problem


class Starter:
    def __init__(self, runner: Runner, plan: Plan) -> None:
        materials = plan.materials
        self._plan = plan
        self._sources = Sources(runner, plan.assignment, materials.starter, materials.provided)
        self._read: dict[str, Source | None] = {}

    def source(self, problem: Problem) -> Source | None:
        if problem.name not in self._read:
            paths = [name for name in problem.files if name in self._sources.files]
            self._read[problem.name] = _source(self._sources, paths[0]) if paths else None
        return self._read[problem.name]

    def file_for(self, problem: Problem, program: Program, path: str) -> Source | None:
        """The starter's version of a program's main file, or of a module that it imports."""
        if path == program.path:
            return self.source(problem)
        given = [name for name in self._sources.files if f"/{path}".endswith(f"/{name}")]
        return _source(self._sources, max(given, key=len)) if given else None

    def has(self, problem: Problem, name: str) -> bool:
        source = self.source(problem)
        return source is not None and source[1].find(name) is not None

    def is_unwritten(self, problem: Problem, part: Part, program: Program, name: str) -> bool:
        """Whether a function that is the student's to write is empty, or still the starter's.

        For a script, `name` is the program's path.
        """
        if name == program.path:
            return not self._has_own_code(problem, program.texts[name])
        found = program.find(name)
        if found is None or found[1].broken:
            return False
        if name not in self._plan.problems[problem.name].parts[part.id].to_write:
            return False
        if not found[1].started:
            return True
        source = self.source(problem)
        given = source[1].find(name) if source else None
        return given is not None and given.shape == found[1].shape

    def answer(self, problem: Problem, part: Part, sources: Sources, path: str) -> Answer:
        return find_answer(part, _source(sources, path), self.source(problem))

    def written(self, problem: Problem, part: Part, sources: Sources, path: str) -> int:
        """How many of a part's functions, or answers, a file has something of its own for."""
        if part.manual:
            return int(
                not part.manual.optional and bool(self.answer(problem, part, sources, path).text)
            )
        if part.runs_script or sources.is_notebook(path):
            return int(self._has_own_code(problem, sources.text(path)))
        program = sources.program(path)
        return sum(
            program.find(name) is not None and not self.is_unwritten(problem, part, program, name)
            for name in self._plan.problems[problem.name].parts[part.id].to_write
        )

    def _has_own_code(self, problem: Problem, text: str) -> bool:
        source = self.source(problem)
        return _code_lines(text) not in ([], _code_lines(source[0] if source else ""))


def _code_lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.split("\n") if line.strip()[:1] not in ("", "#")]


def _source(sources: Sources, path: str) -> Source:
    return sources.text(path), sources.outline(path)
