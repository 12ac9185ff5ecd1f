"""Takes from a module only the statements that some names depend on, without running it."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from grader.spec.names import globals_bound, names_read

_Function = ast.FunctionDef | ast.AsyncFunctionDef
_Definition = _Function | ast.ClassDef
_Import = ast.Import | ast.ImportFrom


@dataclass(frozen=True)
class Excerpt:
    source: str  # without comments and docstrings
    names: tuple[str, ...]  # all that it defines, imports aside


def excerpt(source: str, needed: Iterable[str]) -> Excerpt:
    module = [piece for statement in ast.parse(source).body for piece in _pieces(statement)]
    imported = {name for piece in module if isinstance(piece, _Import) for name in _bound(piece)}
    functions = {piece.name: piece for piece in module if isinstance(piece, _Function)}
    effects = {piece: _bound(piece) | _changed(piece, imported, functions) for piece in module}
    needed, kept = set(needed), set[ast.stmt]()
    if needed:
        kept = set(filter(_is_always_needed, module))
    while more := [piece for piece in module if piece not in kept and effects[piece] & needed]:
        kept.update(more)
        needed.update(*(names_read(ast.unparse(piece)) for piece in more))
    chosen = [piece for piece in module if piece in kept]
    names = (name for piece in chosen for name in sorted(_bound(piece) - imported))
    return Excerpt("".join(f"{bare(piece)}\n" for piece in chosen), tuple(dict.fromkeys(names)))


def bare(statement: ast.stmt) -> str:
    """A statement's code, without its comments and docstrings."""
    tree = ast.parse(ast.unparse(statement))
    for node in ast.walk(tree):
        if isinstance(node, _Definition):
            node.body = [piece for piece in node.body if not _is_remark(piece)] or [ast.Pass()]
    return ast.unparse(tree)


def _is_remark(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _pieces(statement: ast.stmt) -> list[ast.stmt]:
    """An import for each imported name, and nothing for code that runs only in a script."""
    match statement:
        case ast.Import(names):
            return [ast.Import([name]) for name in names]
        case ast.ImportFrom(module, names, level):
            return [ast.ImportFrom(module, [name], level) for name in names]
        case ast.If(test, _, []) if ast.unparse(test) == "__name__ == '__main__'":
            return []
    return [statement]


def _is_always_needed(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and (
        statement.module == "__future__" or statement.names[0].name == "*"
    )


def _bound(statement: ast.stmt) -> set[str]:
    return globals_bound(ast.unparse(statement), nested=False)


def _changed(statement: ast.stmt, imported: set[str], functions: dict[str, _Function]) -> set[str]:
    """The names whose values a top-level statement alters in place."""
    if isinstance(statement, _Definition):
        return set()
    changed = set(_altered(statement, imported))
    for node in ast.walk(statement):
        match node:
            case ast.Expr(ast.Call(ast.Name(called))) if called in functions:
                source = ast.unparse(functions[called])
                changed |= set(_altered(functions[called], imported)) & names_read(source)
                changed |= globals_bound(source, nested=True)
    return changed - imported


def _altered(statement: ast.stmt, imported: set[str]) -> Iterator[str]:
    for node in ast.walk(statement):
        match node:
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
                yield _root(node)
            case ast.Expr(ast.Call(ast.Attribute() as method)) if _root(method) not in imported:
                yield _root(method)
            case ast.Expr(ast.Call(_, [ast.Name(first), *_])):  # as in `shuffle(items)`
                yield first


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""
