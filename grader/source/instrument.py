"""Puts step counters into a student's syntax tree, and a watch on what the spec's rules name."""

import ast
import importlib
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from grader.spec.model import CONSTRUCTS
from grader.worker.meter import STEP
from grader.worker.watch import IMPORTED, REFLECTORS, SAW, WATCH

_LOAD = ast.Load()
# Fields that hold no code that runs in a case, or that must stay as they are written.
_LEFT_ALONE = {"ctx", "op", "ops", "annotation", "returns", "pattern", "names", "type_params"}
_LEAVES = (ast.Constant, ast.Name, str, int, type(None))


class Instrumenter:
    """Rewrites in place. `ast.NodeTransformer` would take three times as long."""

    def __init__(self, statements: list[ast.stmt], uses: Iterable[str]) -> None:
        uses = set(uses)
        modules = {use.removeprefix("import ") for use in uses if use.startswith("import ")}
        self._constructs = uses & set(CONSTRUCTS)
        self._names = {use.rpartition(".")[2] for use in uses - self._constructs if " " not in use}
        self._imported: dict[str, tuple[str, str]] = {}
        if self._names:
            self._names.update(REFLECTORS)
        if self._names or modules:
            self._follow_imports(statements, modules)
        self._rewriters: dict[type, Callable[[Any], ast.AST]] = {
            ast.FunctionDef: self._function,
            ast.AsyncFunctionDef: self._function,
            ast.For: self._loop,
            ast.AsyncFor: self._loop,
            ast.While: self._loop,
            ast.Lambda: self._lambda,
            ast.comprehension: self._comprehension,
            ast.Try: self._try,
        }
        if self._names or self._imported:
            self._rewriters |= {
                ast.Name: self._load,
                ast.Attribute: self._load,
                ast.Call: self._call,
                ast.Subscript: self._subscript,
                ast.Compare: self._compare,
            }

    def visit(self, node: Any) -> Any:
        kind = type(node)
        if kind not in _LEAVES:
            for field in node._fields:
                if field not in _LEFT_ALONE:
                    held = getattr(node, field, None)
                    if type(held) is list:
                        held[:] = map(self.visit, held)
                    elif isinstance(held, ast.AST):
                        setattr(node, field, self.visit(held))
        rewrite = self._rewriters.get(kind)
        return rewrite(node) if rewrite else node

    def _follow_imports(self, statements: list[ast.stmt], modules: set[str]) -> None:
        for module, attribute, bound in _imports(statements):
            if attribute in self._names:
                self._names.add(bound)
            if any(f"{module}.".startswith(f"{watched}.") for watched in modules):
                names = _exports(module) if bound == "*" else {bound: attribute}
                self._imported |= {name: (module, source) for name, source in names.items()}

    def _marks(self, node: ast.AST, *constructs: str) -> list[ast.expr]:
        return [_hook(SAW, node, used) for used in constructs if used in self._constructs]

    def _function(self, node: ast.FunctionDef) -> ast.AST:
        marks = [_hook(STEP, node), *self._marks(node, "recursion")]
        for declared in node.body:
            if isinstance(declared, ast.Global):
                marks += self._marks(declared, "global")
        after_docstring = ast.get_docstring(node, clean=False) is not None
        node.body[after_docstring:after_docstring] = map(_statement, marks)
        return node

    def _loop(self, node: ast.For | ast.While) -> ast.AST:
        kind = "while" if isinstance(node, ast.While) else "for"
        node.body[:0] = map(_statement, [_hook(STEP, node), *self._marks(node, kind, "loops")])
        return node

    def _lambda(self, node: ast.Lambda) -> ast.AST:
        marks = [_hook(STEP, node), *self._marks(node, "lambda", "recursion")]
        node.body = ast.copy_location(ast.BoolOp(ast.And(), [*marks, node.body]), node.body)
        return node

    def _comprehension(self, node: ast.comprehension) -> ast.AST:
        node.ifs[:0] = [_hook(STEP, node.iter), *self._marks(node.iter, "comprehensions", "loops")]
        return node

    def _try(self, node: ast.Try) -> ast.AST:
        node.body[:0] = map(_statement, self._marks(node, "try"))
        return node

    def _load(self, node: ast.Name | ast.Attribute) -> ast.AST:
        if type(node.ctx) is not ast.Load:
            return node
        name = node.id if isinstance(node, ast.Name) else node.attr
        loaded: ast.expr = node
        if isinstance(node, ast.Name) and name in self._imported:
            loaded = _hook(IMPORTED, node, node, *self._imported[name])
        return _hook(WATCH, node, loaded) if name in self._names else loaded

    def _call(self, node: ast.Call) -> ast.AST:
        if watched := _as_watch(node.func):
            site = (
                f"{node.lineno}:{node.col_offset}:{node.func.end_lineno}:{node.func.end_col_offset}"
            )
            watched.args.append(ast.copy_location(ast.Constant(site), node))
        return self._by_name(node, node.args)

    def _subscript(self, node: ast.Subscript) -> ast.AST:
        return self._by_name(node, [node.slice]) if type(node.ctx) is ast.Load else node

    def _by_name(self, node: ast.expr, keys: list[ast.expr]) -> ast.expr:
        """Watch what is looked up by a watched name, as in `vars(str)["lower"]`."""
        for key in keys:
            if type(key) is ast.Constant and type(key.value) is str and key.value in self._names:
                return _hook(WATCH, node, node)
        return node

    def _compare(self, node: ast.Compare) -> ast.AST:
        """`type(x) is set` calls nothing, and needs the real class."""
        node.left, *node.comparators = (
            watched.args[0] if (watched := _as_watch(operand)) else operand
            for operand in (node.left, *node.comparators)
        )
        return node


def _hook(name: str, at: Any, *arguments: ast.expr | str) -> ast.Call:
    place = {
        "lineno": at.lineno,
        "col_offset": at.col_offset,
        "end_lineno": at.end_lineno if isinstance(at, ast.expr) else at.lineno,
        "end_col_offset": at.end_col_offset if isinstance(at, ast.expr) else at.col_offset,
    }
    given = [ast.Constant(held, **place) if isinstance(held, str) else held for held in arguments]
    return ast.Call(ast.Name(name, _LOAD, **place), given, [], **place)


def _statement(call: ast.expr) -> ast.stmt:
    return ast.copy_location(ast.Expr(call), call)


def _as_watch(node: ast.expr) -> ast.Call | None:
    if type(node) is ast.Call and type(node.func) is ast.Name and node.func.id == WATCH:
        return node
    return None


def _imports(statements: Iterable[ast.AST]) -> Iterator[tuple[str, str, str]]:
    """Each import's module, the attribute taken from it, and the name that it binds."""
    for node in statements:
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield alias.name, "", alias.asname or alias.name.partition(".")[0]
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                yield node.module or "", alias.name, alias.asname or alias.name
        else:
            for block in ("body", "orelse", "finalbody", "handlers"):
                yield from _imports(getattr(node, block, ()))


def _exports(module: str) -> dict[str, str]:
    if module not in sys.stdlib_module_names:
        return {}
    return {name: name for name in dir(importlib.import_module(module)) if name[0] != "_"}
