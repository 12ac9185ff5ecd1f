"""A module's top-level statements, and which of them build what the tests will need."""

from collections.abc import Iterable, Sequence
from types import CodeType
from typing import NamedTuple

_DEFINING = ("function", "definition")


class TopLevelStatement(NamedTuple):
    line: int
    role: str  # see `grader.source.statement_roles`
    may_build: bool  # False for an assert, a `print`, or a loop with no way out
    spare_for: str  # the name that it defines, if it is to run only where its block did not
    attempts: tuple[CodeType, ...]  # its code, then any simpler form of it
    cell: int = 0  # the same for all those of one cell of a notebook; 0 in any other file


def names_of(code: CodeType) -> set[str]:
    """The global names and attributes that some code mentions, at any depth."""
    names: set[str] = set()
    pending = [code]
    for block in pending:
        names.update(block.co_names)
        pending += [constant for constant in block.co_consts if type(constant) is CodeType]
    return names


class Needs:
    """Tells the making of a table that functions use from a student's own trying out."""

    def __init__(self, statements: Sequence[TopLevelStatement], tested: Iterable[str]) -> None:
        self._bodies: dict[str, set[str]] = {}  # the names that each definition mentions
        variables: set[str] = set()
        builders: list[set[str]] = []
        for statement in statements:
            code = statement.attempts[0]
            variables |= _stored(code, "STORE_GLOBAL", nested=True)
            if statement.role in _DEFINING:
                self._bodies |= dict.fromkeys(_stored(code, "STORE_NAME"), names_of(code))
            elif statement.may_build and statement.role != "guard":
                variables |= _stored(code, "STORE_NAME")
                builders.append(names_of(code))
        self._needed = variables & set(tested).union(*self._bodies.values())
        for names in reversed(builders):
            if not self._needed.isdisjoint(names):
                self._needed |= names & variables

    def is_met_by(self, statement: TopLevelStatement) -> bool:
        """Whether it, or a function that it calls, works on a variable that is needed."""
        if statement.role in _DEFINING:
            return True
        reached = names_of(statement.attempts[0])
        pending = list(reached)
        for name in pending:
            further = self._bodies.get(name, set()) - reached
            reached |= further
            pending += further
        return statement.may_build and not self._needed.isdisjoint(reached)


def _stored(code: CodeType, operation: str, *, nested: bool = False) -> set[str]:
    import dis

    names = {step.argval for step in dis.get_instructions(code) if step.opname == operation}
    for constant in code.co_consts if nested else ():
        if type(constant) is CodeType:
            names |= _stored(constant, operation, nested=True)
    return names
