"""Takes from a module only the statements that some names depend on, without running it."""

import ast
import dis
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from types import CodeType

_Function = ast.FunctionDef | ast.AsyncFunctionDef
_Definition = _Function | ast.ClassDef
_Import = ast.Import | ast.ImportFrom


@dataclass(frozen=True)
class Excerpt:
    source: str  # without comments and docstrings
    names: tuple[str, ...]  # all that it defines, imports aside


def excerpt(source: str, needed: Iterable[str]) -> Excerpt:
    module = [piece for statement in ast.parse(source).body for piece in _pieces(statement)]
    imported = {name for held in module if isinstance(held, _Import) for name in _bound(held)}
    functions = {held.name: held for held in module if isinstance(held, _Function)}
    effects = {held: _bound(held) | _changed(held, imported, functions) for held in module}
    needed, kept = set(needed), set[ast.stmt]()
    if needed:
        kept = set(filter(_is_always_needed, module))
    while more := [held for held in module if held not in kept and effects[held] & needed]:
        kept.update(more)
        needed.update(*(names_read(ast.unparse(held)) for held in more))
    chosen = [held for held in module if held in kept]
    names = (name for held in chosen for name in sorted(_bound(held) - imported))
    return Excerpt("".join(f"{bare(held)}\n" for held in chosen), tuple(dict.fromkeys(names)))


def names_read(source: str) -> set[str]:
    """The global names that some code reads. The compiler knows best which names are local."""
    return set(_operands(_compiled(source), ("LOAD_NAME", "LOAD_GLOBAL"), nested=True))


def bare(statement: ast.stmt) -> str:
    """A statement's code, without its comments and docstrings."""
    tree = ast.parse(ast.unparse(statement))
    for node in ast.walk(tree):
        if isinstance(node, _Definition):
            node.body = [held for held in node.body if not _is_remark(held)] or [ast.Pass()]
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
    code = _compiled(ast.unparse(statement))
    return set(_operands(code, ("STORE_NAME", "STORE_GLOBAL"), nested=False))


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
                changed |= set(_operands(_compiled(source), ("STORE_GLOBAL",), nested=True))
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


def _compiled(source: str) -> CodeType:
    return compile(source, "<excerpt>", "exec", dont_inherit=True)


def _operands(code: CodeType, operations: tuple[str, ...], *, nested: bool) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname in operations)
    for constant in code.co_consts if nested else ():
        if isinstance(constant, CodeType):
            yield from _operands(constant, operations, nested=True)
