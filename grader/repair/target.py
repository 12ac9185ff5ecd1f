"""Decides which of a student's statements a repair may change."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache

from grader.findings import PartFindings
from grader.judge.starter import Starter
from grader.repair.drafts import Draft, DraftLine, is_bare_string, is_definition, words
from grader.repair.layout import SourceLayout, name_of
from grader.repair.line_syntax_tree import names_bound
from grader.runner.program import Program
from grader.spec.model import AssignmentSpec, Part, Problem
from grader.spec.names import names_in

# Beyond these a search would be slow, and parsing no longer safe outside the parser's process.
_MOST_LINES = 300
_LONGEST_LINE = 1000
LONGEST_FILE = 300_000


@dataclass(frozen=True)
class RepairTarget:
    layout: SourceLayout
    draft: Draft  # the statements that may change
    is_whole_program: bool  # they cannot be tried without loading the file again
    right_in: tuple[str, ...]  # the parts that a solution must get right, to be of help
    fixed: frozenset[str]  # the names that the assignment gives
    defined: frozenset[str]  # all of the file's top-level names
    left_alone: tuple[str, ...]


def is_searchable(lines: Draft) -> bool:
    code = [line.code for line in lines if not is_bare_string(line.code)]
    return 0 < len(code) <= _MOST_LINES and max(map(len, code)) <= _LONGEST_LINE


def names_tested(part: Part) -> tuple[str, ...]:
    names = list(part.functions)
    for test in part.tests:
        for code in test.sources:
            names += [name for name in sorted(names_in(code)) if name not in test.variables]
    return tuple(dict.fromkeys(names))


def names_reached(program: Program, names: tuple[str, ...]) -> set[str]:
    reached = set(names)
    for name in program.reachable(names):
        found = program.find(name)
        reached.update(found[1].uses if found else ())
    return reached


@lru_cache(maxsize=4)
def names_run_at_top_level(program: Program) -> tuple[str, ...]:
    """Those that may have a say in what the file's variables hold."""
    names: set[str] = set()
    for text in program.texts.values():
        for statement in SourceLayout(text).statements:
            first = words(statement[0].code)
            is_trial = first[0] in ("print", "assert") or "__name__" in first
            if not (is_definition(statement) or is_trial):
                names.update(*(words(line.code) for line in statement))
    return tuple(sorted(names))


class Targeting:
    """For one wrong part. What belongs to another part, or is still the starter's, stays."""

    def __init__(
        self,
        assignment: AssignmentSpec,
        problem: Problem,
        part: Part,
        program: Program,
        starter: Starter,
    ) -> None:
        self._assignment = assignment
        self._problem = problem
        self._part = part
        self._program = program
        self._starter = starter
        self._layout = SourceLayout(program.texts[program.path])
        self._owners = [each for each in assignment.tested_parts if not each.design.decides_tests]

    def is_started(self, found: PartFindings) -> bool:
        kinds = {test.failure.kind for test in found.tests if test.failure}
        if kinds & {"missing", "not started"}:
            return False
        where = self._problem, self._part, self._program
        return not any(self._starter.is_unwritten(*where, name) for name in self._part.functions)

    def for_tests(self) -> RepairTarget | None:
        functions = self._part.functions
        owned = {name for part in self._owners for name in part.functions}
        left_alone = owned.difference(functions).union(self._given())
        is_whole = not functions or not all(map(self._program.find, functions))
        if is_whole or self._part.runs_script:
            statements = [
                each for each in self._layout.statements if name_of(each) not in left_alone
            ]
            return self._target(statements, (self._part.id,), left_alone, is_whole_program=True)
        reached = self._reached(names_tested(self._part), left_alone)
        return self._target(reached, (self._part.id,), left_alone)

    def for_rule(self, function: str) -> RepairTarget | None:
        """One function that breaks the rule by which the part's tests are decided."""
        owners = tuple(part.id for part in self._owners if function in part.functions)
        statement = self._layout.named.get(function)
        return self._target([statement] if statement else [], owners, ())

    def _reached(self, names: tuple[str, ...], left_alone: Collection[str]) -> list[Draft]:
        wanted = set(names)
        own = tuple(name for name in names if name not in left_alone)
        for name in self._program.reachable(own, left_alone):
            found = self._program.find(name)
            wanted.update(found[1].uses if found else ())
        return [
            statement
            for name, statement in self._layout.named.items()
            if name in wanted and name not in left_alone and self._may_change(name, statement)
        ]

    def _may_change(self, name: str, statement: Draft) -> bool:
        """A definition that was started, or a variable that is set once and without a call."""
        found = self._program.find(name)
        if found:
            return found[1].started
        settings = sum(name in names_bound(line.code) for line in self._top_level_lines())
        return settings == 1 and "(" not in words(statement[0].code)

    def _top_level_lines(self) -> Iterator[DraftLine]:
        for statement in self._layout.statements:
            if not self._program.find(name_of(statement)) and is_searchable(statement):
                yield from statement

    def _given(self) -> Iterator[str]:
        """What is still as the starter has it, and the functions that it gives ready written.

        Another edition of the starter may word those differently.
        """
        source = self._starter.source(self._problem)
        for name, given in SourceLayout(source[0]).named.items() if source else ():
            own = self._layout.named.get(name, ())
            found = source[1].find(name) if source else None
            is_ready = found and found.started and name not in self._part.functions
            if is_ready or _code(own) == _code(given):
                yield name

    def _target(
        self,
        statements: list[Draft],
        right_in: tuple[str, ...],
        left_alone: Collection[str],
        *,
        is_whole_program: bool = False,
    ) -> RepairTarget | None:
        lines = sorted((line for each in statements for line in each), key=lambda line: line.number)
        if not is_searchable(tuple(lines)):
            return None
        defined = set(self._layout.named)
        for line in self._top_level_lines():
            defined.update(names_bound(line.code))
        source = self._starter.source(self._problem)
        fixed = {*self._assignment.functions, *(SourceLayout(source[0]).named if source else ())}
        return RepairTarget(
            self._layout,
            tuple(lines),
            is_whole_program,
            right_in,
            frozenset(fixed),
            frozenset(defined),
            tuple(sorted(left_alone)),
        )


def _code(statement: Draft) -> list[tuple[str, ...]]:
    return [words(line.code) for line in statement if not is_bare_string(line.code)]
