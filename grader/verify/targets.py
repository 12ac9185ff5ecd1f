"""Finds the reference's code that students must write, and the parts whose tests reach it."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass, field

from grader.source.notebook import source_of
from grader.source.statement_roles import is_guard
from grader.verify.context import VerifyContext
from grader.verify.mutation import DEFINITIONS, is_docstring

TOP_LEVEL = "__main__"  # stands for a function's name, in a script's top-level code


@dataclass
class MutationTarget:
    file: str
    function: str  # or Class.method, or the name of a constant
    node: ast.stmt
    parts: list[str] = field(default_factory=list)  # the cheapest to judge first


def find_targets(context: VerifyContext) -> list[MutationTarget]:
    materials = context.plan.materials
    trees = {
        file: parsed(file, data)
        for file, data in materials.reference.items()
        if file.endswith((".py", ".ipynb"))
    }
    targets: dict[ast.stmt, MutationTarget] = {}
    for id in sorted(context.parts, key=lambda id: _cost(context, id)):
        problem, part = context.parts[id]
        program = context.reference.program(problem)
        statements = {node: file for file in program.outlines for node in trees.get(file) or ()}
        starters = materials.starter.keys() & {*problem.files, *program.outlines}
        given = {
            (name, _code(piece))
            for file in starters
            for node in parsed(file, materials.starter[file]) or ()
            for name, piece in _script_pieces(node)
        }
        sources = (source for test in part.tests for source in test.sources)
        named = {name for source in sources for name in _uses(ast.parse(source))}
        pieces = _script_pieces if part.runs_script else _pieces
        for node in statements if part.runs_script else _reached(named, list(statements)):
            for name, piece in pieces(node):
                if (name, _code(piece)) not in given:
                    target = MutationTarget(statements[node], name, piece)
                    targets.setdefault(piece, target).parts.append(id)
    return sorted(targets.values(), key=lambda target: (target.file, target.node.lineno))


def parsed(file: str, data: bytes) -> list[ast.stmt] | None:
    """None for a file that is not Python 3."""
    try:
        return ast.parse(source_of(file, data)).body
    except (SyntaxError, ValueError):
        return None


def _cost(context: VerifyContext, id: str) -> tuple[bool, int]:
    """A part whose tests a rule decides comes last, since it lets wrong answers pass."""
    cases = [case for planned in context.planned(id).tests for case in planned.cases]
    work = sum(case.steps + len(case.variables) for case in cases)
    return context.parts[id][1].design.decides_tests, work


def _reached(names: set[str], statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    left = list(statements)
    while found := [node for node in left if names.intersection(_binds(node))]:
        yield from found
        left = [node for node in left if node not in found]
        names = {name for node in found for name in _uses(node)}


def _binds(node: ast.stmt) -> list[str]:
    if isinstance(node, DEFINITIONS):
        return [node.name]
    if isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        return [name for target in targets for name in _uses(target)]
    return []


def _uses(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            yield node.id
        elif isinstance(node, ast.Attribute):  # which may be a function of another module
            yield node.attr
        elif isinstance(node, ast.alias):
            yield node.name


def _pieces(node: ast.stmt) -> Iterator[tuple[str, ast.stmt]]:
    """A class is taken method by method, since the starter may give some of them."""
    if isinstance(node, ast.ClassDef):
        for member in node.body:
            yield from ((f"{node.name}.{name}", piece) for name, piece in _pieces(member))
    elif names := _binds(node):
        yield names[0], node


def _script_pieces(node: ast.stmt) -> Iterator[tuple[str, ast.stmt]]:
    """All of a script's statements count, and not only those that define something."""
    if isinstance(node, DEFINITIONS) or _binds(node):
        yield from _pieces(node)
    elif isinstance(node, ast.If) and is_guard(node):
        for inner in node.body:
            yield from _script_pieces(inner)
    elif not isinstance(node, ast.Import | ast.ImportFrom):
        yield TOP_LEVEL, node


def _code(node: ast.stmt) -> str:
    if isinstance(node, DEFINITIONS):
        node = copy.copy(node)
        node.body = [statement for statement in node.body if not is_docstring(statement)]
    return ast.dump(node)
