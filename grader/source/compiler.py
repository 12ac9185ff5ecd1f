"""The parser's process. It reads students' files under limits, and never runs them."""

import __future__

import ast
import copy
import gc
import marshal
import sys
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from types import CodeType
from typing import Any

from grader.records import to_json
from grader.source.compiled import Compiled
from grader.source.instrument import Instrumenter
from grader.source.model import Outline, SyntaxFault
from grader.source.outline import outline
from grader.source.parse import parse
from grader.source.traceless import is_traceless
from grader.source.versions import readings
from grader.spec.model import Python
from grader.worker.channel import Channel

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def serve(channel: Channel) -> None:
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(4000)
    gc.set_threshold(20_000)  # a syntax tree has many nodes, and no cycles
    while True:
        channel.write(to_json(compile_file(**channel.read())).encode("ascii"))


def compile_file(
    path: str,
    text: str,
    allowed: tuple[Python, ...],
    python: Python | None,
    uses: tuple[str, ...] | None,
) -> Compiled:
    """Read `text` as `python`, or else its likeliest version. Without `uses`, only outline it."""
    parsed = parse(text, 3)
    worth = readings(text, parsed, allowed)
    python = python or worth[0]
    if python != 3:
        parsed = parse(text, python)
    found = outline(text, parsed, python)
    if uses is None:
        return Compiled(found, worth)

    instrumenter = Instrumenter(parsed.statements, uses)
    flags = _future_flags(parsed.statements)
    statements: list[tuple[Any, ...]] = []  # each: line, role, the name it is a spare for, codes
    for statement in _one_import_each(parsed.statements):
        try:
            statement = instrumenter.visit(statement)
            for name, held in [("", statement), *_spares(statement, found)]:
                role, codes = _role(held), [_compile(form, path, flags) for form in _forms(held)]
                statements.append((held.lineno, role, name, *codes))
        except SyntaxError as error:
            found = _with_fault(found, error.lineno or statement.lineno, error.msg)
        except (RecursionError, MemoryError, ValueError):
            found = _with_fault(found, statement.lineno, "this is too complex for Python to read")
    traceless = is_traceless((code for held in statements for code in held[3:]), found.imports)
    return Compiled(found, worth, marshal.dumps(statements), traceless)


def _compile(statement: ast.stmt, path: str, flags: int) -> CodeType:
    module = ast.Module([statement], [])
    code: CodeType = compile(module, path, "exec", flags, dont_inherit=True, optimize=0)
    return code


def _one_import_each(statements: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    """In `import missing, math`, the first must not cost the second."""
    for statement in statements:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for alias in statement.names:
                single = copy.copy(statement)
                single.names = [alias]
                yield single
        else:
            yield statement


def _spares(statement: ast.stmt, found: Outline) -> Iterator[tuple[str, ast.stmt]]:
    """The definitions and imports in a block, with their names, for when it does not reach them."""
    if isinstance(statement, _DEFINITIONS):
        return
    for inner in _one_import_each(_inner_statements(statement)):
        if isinstance(inner, _DEFINITIONS):
            yield inner.name, inner
        elif isinstance(inner, ast.Import | ast.ImportFrom):
            name = inner.names[0].asname or inner.names[0].name.partition(".")[0]
            if any(name in definition.uses for definition in found.definitions):
                yield name, inner
        else:
            yield from _spares(inner, found)


def _inner_statements(node: ast.AST) -> Iterator[ast.stmt]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt):
            yield child
        elif isinstance(child, ast.ExceptHandler | ast.match_case):
            yield from child.body


def _forms(statement: ast.stmt) -> Iterator[ast.stmt]:
    """A statement, then a plainer one for when its decorators or annotations cannot be found."""
    yield statement
    if isinstance(statement, ast.FunctionDef):
        arguments = statement.args
        annotated = any(argument.annotation for argument in arguments.args)
        if statement.decorator_list or statement.returns or annotated:
            statement.decorator_list, statement.returns = [], None
            for argument in (*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs):
                argument.annotation = None
            yield statement
    elif isinstance(statement, ast.AnnAssign) and statement.value:
        yield ast.copy_location(ast.Assign([statement.target], statement.value), statement)


def _role(statement: ast.stmt) -> str:
    """A "function" runs nothing as it is defined, and a "guard" is `if __name__ == "__main__"`."""
    match statement:
        case ast.FunctionDef(decorator_list=[], args=arguments) if all(
            isinstance(default, ast.Constant | None)
            for default in (*arguments.defaults, *arguments.kw_defaults)
        ):
            return "function"
        case ast.Assert() | ast.Expr():
            return "check"
        case ast.If(
            ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])
            | ast.Compare(ast.Constant("__main__"), [ast.Eq()], [ast.Name("__name__")])
        ):
            return "guard"
    binds = isinstance(statement, (*_DEFINITIONS, ast.Import, ast.ImportFrom))
    return "definition" if binds else "other"


def _future_flags(statements: list[ast.stmt]) -> int:
    for statement in statements:
        match statement:
            case ast.ImportFrom("__future__", names) if "annotations" in [n.name for n in names]:
                return __future__.annotations.compiler_flag
    return 0


def _with_fault(found: Outline, line: int, message: str) -> Outline:
    """Add a fault that the parser lets through, such as `break` outside a loop."""
    name = found.function_at(line)
    return replace(
        found,
        faults=(*found.faults, SyntaxFault(line, message, (name,) if name else ())),
        definitions=tuple(
            replace(held, broken=True) if held.line <= line <= held.end_line else held
            for held in found.definitions
        ),
    )
