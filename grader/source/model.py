"""What can be told about a file without running it."""

import ast
from dataclasses import dataclass
from functools import cached_property

from grader.source.code import bare_code, names_used
from grader.spec.model import Python


@dataclass(frozen=True)
class SyntaxFault:
    line: int
    message: str
    names: tuple[str, ...] = ()  # the top-level functions and classes that it takes out

    @property
    def sentence(self) -> str:
        return self.message if self.message.endswith((".", "?")) else f"{self.message}."


@dataclass(frozen=True)
class Casualty:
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
    casualties: tuple[Casualty, ...] = ()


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

    @cached_property
    def shape(self) -> tuple[str, ...]:
        """Its code, whatever the layout, comments and bare strings."""
        # Only code that has parsed is sure to be read in linear time, and this has no limit.
        return (self.text,) if self.broken else bare_code(self.text)

    @cached_property
    def uses(self) -> tuple[str, ...]:
        """The names that it may read."""
        return names_used(self.shape, self.name)


@dataclass(frozen=True)
class Outline:
    python: Python
    definitions: tuple[Definition, ...] = ()  # in the file's order, repeats included
    faults: tuple[SyntaxFault, ...] = ()
    header: str = ""  # the comments and bare strings above the first definition
    imports: tuple[str, ...] = ()  # the modules that it names, anywhere

    def find(self, name: str) -> Definition | None:
        """The top-level definition in force: the last that compiles, or else the last."""
        return self._in_force.get(name)

    @cached_property
    def _in_force(self) -> dict[str, Definition]:
        ranked = sorted(self.definitions, key=lambda found: (not found.broken, found.line))
        return {found.name: found for found in ranked if not found.owner}

    def function_at(self, line: int) -> str:
        """The top-level definition that holds a line, or "" for top-level code."""
        for found in self.definitions:
            if not found.owner and found.line <= line <= found.end_line:
                return found.name
        return ""
