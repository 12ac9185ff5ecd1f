"""The parser's process. It reads students' files under limits, and never runs them."""

import __future__

import ast
import copy
import gc
import marshal
import sys
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from types import CodeType

from grader.records import to_json
from grader.source.cell_parsing import cell_starts, parse_cells
from grader.source.compiled import Compiled
from grader.source.instrument import Instrumenter
from grader.source.model import Outline, Parsed, SyntaxFault
from grader.source.nesting import inner_statements
from grader.source.outline import outline
from grader.source.parse import parse
from grader.source.statement_roles import DEFINITIONS, is_bare_string, may_build, role_of
from grader.source.traceless import is_traceless
from grader.source.versions import readings, with_python2_marked
from grader.spec.model import Python
from grader.worker.channel import Channel
from grader.worker.top_level import TopLevelStatement, names_of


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
    notebook: bool = False,
) -> Compiled:
    """Read `text` as `python`, or else its likeliest version. Without `uses`, only outline it."""
    parsed = parse_cells(text) if notebook else parse(text, 3)
    worth: tuple[Python, ...] = (3,) if notebook else readings(text, parsed, allowed)
    python = python or worth[0]
    if python != 3:
        parsed = parse(text, python)
    elif parsed.faults and not notebook:
        parsed = with_python2_marked(text, parsed)
    found = outline(text, parsed, python)
    if uses is None:
        return Compiled(found, worth)

    statements, errors = _compile_each(path, parsed, found, uses)
    found = _with_globals(_with_faults(found, errors), statements)
    if notebook:
        statements = _in_cells(statements, cell_starts(text))
    statements[:0] = _raising_first_fault(path, found)
    codes = (code for statement in statements for code in statement.attempts)
    traceless = not notebook and is_traceless(codes, found.imports)
    return Compiled(found, worth, marshal.dumps(list(map(tuple, statements))), traceless)


def _compile_each(
    path: str, parsed: Parsed, found: Outline, uses: tuple[str, ...]
) -> tuple[list[TopLevelStatement], list[SyntaxFault]]:
    """The statements that compile, and the errors in those that the parser let through."""
    instrumenter = Instrumenter(parsed.statements, uses)
    flags = _future_flags(parsed.statements)
    statements, errors = [], []
    for node in _one_import_each(parsed.statements):
        if is_bare_string(node) and node is not parsed.statements[0]:
            continue  # compiled alone, it would replace the module's docstring
        try:
            builds = may_build(node)
            node = instrumenter.visit(node)
            for spare_for, piece in [("", node), *_spares(node, found)]:
                role = role_of(piece)
                attempts = tuple(_compile(form, path, flags) for form in _forms(piece))
                statements.append(
                    TopLevelStatement(piece.lineno, role, builds, spare_for, attempts)
                )
        except SyntaxError as error:
            errors.append(SyntaxFault(error.lineno or node.lineno, error.msg))
        except (RecursionError, MemoryError, ValueError):
            errors.append(SyntaxFault(node.lineno, "this is too complex for Python to read"))
    return statements, errors


def _in_cells(statements: list[TopLevelStatement], starts: list[int]) -> list[TopLevelStatement]:
    """Where an export does not mark its cells, each statement counts as one."""
    placed = []
    for statement in statements:
        if not statement.spare_for:
            cell = bisect_right(starts, statement.line) + 1 if starts else statement.line
            placed.append(statement._replace(cell=cell))
    return placed


def _raising_first_fault(path: str, found: Outline) -> list[TopLevelStatement]:
    """A statement that only a script runs, since a script is not salvaged."""
    if not found.faults:
        return []
    fault = min(found.faults, key=lambda fault: fault.line)
    source = f"raise SyntaxError({fault.message!r}, {(path, fault.line, 0, '')!r})"
    return [TopLevelStatement(0, "fault", False, "", (compile(source, "<fault>", "exec"),))]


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
    if isinstance(statement, DEFINITIONS):
        return
    for inner in _one_import_each(inner_statements(statement)):
        if isinstance(inner, DEFINITIONS):
            yield inner.name, inner
        elif isinstance(inner, ast.Import | ast.ImportFrom):
            name = inner.names[0].asname or inner.names[0].name.partition(".")[0]
            if name in found.names_used:
                yield name, inner
        else:
            yield from _spares(inner, found)


def _forms(statement: ast.stmt) -> Iterator[ast.stmt]:
    """A statement, then a plainer one for when its decorators or annotations cannot be found."""
    yield statement
    if isinstance(statement, ast.FunctionDef):
        arguments = statement.args
        parameters = [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs]
        parameters += filter(None, (arguments.vararg, arguments.kwarg))
        annotated = any(parameter.annotation for parameter in parameters)
        if statement.decorator_list or statement.returns or annotated:
            statement.decorator_list, statement.returns = [], None
            for parameter in parameters:
                parameter.annotation = None
            yield statement
    elif isinstance(statement, ast.AnnAssign) and statement.value:
        yield ast.copy_location(ast.Assign([statement.target], statement.value), statement)


def _future_flags(statements: list[ast.stmt]) -> int:
    for statement in statements:
        match statement:
            case ast.ImportFrom("__future__", names) if "annotations" in [n.name for n in names]:
                return __future__.annotations.compiler_flag
    return 0


def _with_faults(found: Outline, errors: list[SyntaxFault]) -> Outline:
    """Add the faults that the parser lets through, such as `break` outside a loop."""
    if not errors:
        return found
    faults = list(found.faults)
    for error in errors:
        name = found.function_at(error.line)
        faults.append(replace(error, names=(name,) if name else ()))
    lines = sorted(error.line for error in errors)
    definitions = []
    for definition in found.definitions:
        has_error = bisect_left(lines, definition.line) < bisect_right(lines, definition.end_line)
        definitions.append(replace(definition, broken=True) if has_error else definition)
    return replace(found, faults=tuple(faults), definitions=tuple(definitions))


def _with_globals(found: Outline, statements: list[TopLevelStatement]) -> Outline:
    """The compiler knows which of a definition's names are only its local variables."""
    by_line: dict[int, set[str]] = {}
    for statement in statements:
        by_line.setdefault(statement.line, set()).update(names_of(statement.attempts[0]))
    definitions = []
    for definition in found.definitions:
        if not definition.owner and definition.line in by_line:
            definition = replace(definition, outer_names=tuple(sorted(by_line[definition.line])))
        definitions.append(definition)
    return replace(found, definitions=tuple(definitions))
