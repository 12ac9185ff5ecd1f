"""The names that a piece of the author's code mentions, reads or binds."""

import ast
import dis
from collections.abc import Iterator
from functools import cache
from types import CodeType


@cache
def names_in(source: str) -> tuple[str, ...]:
    """The names in some code, in the order in which they are written."""
    names = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)]
    names.sort(key=lambda node: (node.lineno, node.col_offset))
    return tuple(dict.fromkeys(node.id for node in names))


def names_read(source: str) -> set[str]:
    """The global names that some code reads. The compiler knows best which names are local."""
    return set(_operands(_compiled(source), ("LOAD_NAME", "LOAD_GLOBAL"), nested=True))


def globals_bound(source: str, *, nested: bool) -> set[str]:
    """The global names that some code binds: at its top level, or else inside its functions."""
    operations = ("STORE_GLOBAL",) if nested else ("STORE_NAME", "STORE_GLOBAL")
    return set(_operands(_compiled(source), operations, nested=nested))


def _compiled(source: str) -> CodeType:
    return compile(source, "<spec>", "exec", dont_inherit=True)


def _operands(code: CodeType, operations: tuple[str, ...], *, nested: bool) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname in operations)
    for constant in code.co_consts if nested else ():
        if isinstance(constant, CodeType):
            yield from _operands(constant, operations, nested=True)
