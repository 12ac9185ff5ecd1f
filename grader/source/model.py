"""What can be told about a file without running it."""

import ast
from dataclasses import dataclass
from functools import cached_property

from grader.source.bare_code import bare_code, names_used
from grader.spec.model import Python


@dataclass(frozen=True)
class SyntaxFault:
    line: int
    message: str
    names: tuple[str, ...] = ()  # the top-level functions and classes that it takes out
    python2: bool = False  # Python 2 would accept it

    @property
    def sentence(self) -> str:
        sentence = self.message if self.message.endswith((".", "?")) else f"{self.message}."
        return f"{sentence} That is Python 2's way, not Python 3's." if self.python2 else sentence


@dataclass(frozen=True)
class LostDefinition:
    """A function, class or method that a syntax fault takes out."""

    name: str
    first_line: int  # of its decorators, if it has any
    line: int
    end_line: int
    owner: str = ""  # the class of a method


@dataclass(frozen=True)
class Parsed:
    statements: list[ast.stmt]  # the sound ones of the top level, with the student's line numbers
    faults: tuple[SyntaxFault, ...] = ()
    lost_definitions: tuple[LostDefinition, ...] = ()


@dataclass(frozen=True)
class Definition:
    """A function or class. A name bound to a lambda, or to another definition, counts too."""

    name: str
    line: int  # of `def` or `class`, below any decorators
    end_line: int
    owner: str = ""  # the top-level definition that it stands in; empty if it is one itself
    parameters: tuple[str, ...] = ()
    started: bool = True  # False for only strings, `pass`, `...` or NotImplementedError
    broken: bool = False  # by a syntax fault
    comment: str = ""  # the lines directly above it, without their `#`
    inner_comment: str = ""  # its docstring, and the comments before its first statement
    text: str = ""  # with its decorators
    outer_names: tuple[str, ...] | None = None  # its globals and attributes, if it was compiled

    @cached_property
    def shape(self) -> tuple[str, ...]:
        """Its code, whatever the layout, comments and bare strings."""
        # Only code that has parsed is sure to be read in linear time, and this has no limit.
        return (self.text,) if self.broken else bare_code(self.text)

    @cached_property
    def uses(self) -> tuple[str, ...]:
        """The names that it may read from outside itself."""
        written = names_used(self.shape, self.name)
        if self.outer_names is None:
            return written
        return tuple(sorted(set(written).intersection(self.outer_names)))


@dataclass(frozen=True)
class Variable:
    """A name that top-level code sets."""

    name: str
    line: int
    statement_line: int  # of the top-level statement in which that happens
    guarded: bool = False  # under `if __name__ == "__main__"`


@dataclass(frozen=True)
class Outline:
    python: Python
    definitions: tuple[Definition, ...] = ()  # in the file's order, repeats included
    faults: tuple[SyntaxFault, ...] = ()
    header: str = ""  # the comments and bare strings above the first definition
    imports: tuple[str, ...] = ()  # the modules that it names, anywhere
    from_imports: tuple[str, ...] = ()  # `from .a import b` gives ".a.b"
    variables: tuple[Variable, ...] = ()

    def find(self, name: str) -> Definition | None:
        """The top-level definition in force: the last that compiles, or else the last."""
        return self._in_force.get(name)

    @cached_property
    def _in_force(self) -> dict[str, Definition]:
        ranked = sorted(self.definitions, key=lambda found: (not found.broken, found.line))
        return {found.name: found for found in ranked if not found.owner}

    @cached_property
    def names_used(self) -> frozenset[str]:
        return frozenset().union(*(found.uses for found in self.definitions))

    def function_at(self, line: int) -> str:
        """The top-level definition that holds a line, or "" for top-level code."""
        return self._names_by_line.get(line, "")

    @cached_property
    def _names_by_line(self) -> dict[int, str]:
        names: dict[int, str] = {}
        for found in reversed(self.definitions):
            if not found.owner:
                names |= dict.fromkeys(range(found.line, found.end_line + 1), found.name)
        return names
