"""Puts step counters into a student's syntax tree, and a watch on what the spec's rules name."""

import ast
from collections.abc import Callable, Collection
from typing import Any

from grader.source.bindings import exports, finds_modules_itself, imports
from grader.source.construct_marks import LEFT_ALONE, ConstructMarker
from grader.source.hooks import after, as_statement, as_watch, hook
from grader.source.work_marks import mark_work
from grader.spec.constructs import ANY_IMPORT, CONSTRUCTS, functions_for
from grader.worker.meter import COPIED, STEP
from grader.worker.requests import COUNT_WORK
from grader.worker.watch import (
    BUILT_IN_CLASSES,
    CALLEE,
    ENTERED,
    IMPORTED,
    REFLECTORS,
    TO_CALL,
    WATCH,
)

_LEAVES = (ast.Constant, ast.Name, str, int, type(None))
# Library functions that call their first argument, and the keywords that name a function to call.
_CALLERS = frozenset(
    {"map", "filter", "filterfalse", "starmap", "takewhile", "dropwhile", "reduce", "partial"}
    | {"defaultdict", "apply", "agg", "transform", "vectorize", "call", "cache", "cmp_to_key"}
)
_CALLED_KEYWORDS = ("key", "func", "default_factory")


class Instrumenter:
    """Rewrites in place. `ast.NodeTransformer` would take three times as long."""

    def __init__(self, statements: list[ast.stmt], uses: Collection[str]) -> None:
        self._counts_work = COUNT_WORK in uses
        uses = set(uses) - {COUNT_WORK}
        modules = {use.removeprefix("import ") for use in uses if use.startswith("import ")}
        constructs = (uses & CONSTRUCTS) - {"recursion", ANY_IMPORT}
        self._marker = ConstructMarker(statements, constructs) if constructs else None
        self._recursion = "recursion" in uses
        self._names = {name.rpartition(".")[2] for use in uses for name in functions_for(use)}
        self._watches_class = not self._names.isdisjoint(BUILT_IN_CLASSES)
        self._callers = set(_CALLERS)  # with the names that this file gives them
        self._imported: dict[str, tuple[str, str]] = {}
        self._any_module = bool(modules or ANY_IMPORT in uses) and finds_modules_itself(statements)
        if uses:
            self._names.update(REFLECTORS)
            self._follow_imports(statements, modules, every=ANY_IMPORT in uses)
        self._rewriters: dict[type, Callable[[Any], ast.AST]] = {
            ast.FunctionDef: self._function,
            ast.AsyncFunctionDef: self._function,
            ast.For: self._loop,
            ast.AsyncFor: self._loop,
            ast.While: self._loop,
            ast.Assign: self._assign,
            ast.Lambda: self._lambda,
            ast.comprehension: self._comprehension,
        }
        if uses:
            self._rewriters |= {
                ast.Name: self._load,
                ast.Attribute: self._load,
                ast.Call: self._call,
                ast.Subscript: self._subscript,
                ast.Compare: self._compare,
            }

    def visit(self, statement: ast.stmt) -> ast.stmt:
        """Instrument one top-level statement."""
        if self._counts_work:
            statement = mark_work(statement)
        if self._marker:
            self._marker.mark(statement)
        rewritten: ast.stmt = self._visit(statement)
        return rewritten

    def _visit(self, node: Any) -> Any:
        kind = type(node)
        if kind not in _LEAVES:
            for field in node._fields:
                if field not in LEFT_ALONE:
                    content = getattr(node, field, None)
                    if type(content) is list:
                        content[:] = map(self._visit, content)
                    elif isinstance(content, ast.AST):
                        setattr(node, field, self._visit(content))
        rewrite = self._rewriters.get(kind)
        return rewrite(node) if rewrite else node

    def _follow_imports(self, statements: list[ast.stmt], modules: set[str], every: bool) -> None:
        for module, attribute, bound in imports(statements):
            if attribute in self._names:
                self._names.add(bound)
            if attribute in _CALLERS:
                self._callers.add(bound)
            if every or any(f"{module}.".startswith(f"{watched}.") for watched in modules):
                names = exports(module) if bound == "*" else {bound: attribute}
                self._imported |= {name: (module, source) for name, source in names.items()}

    def _on_entry(self, node: ast.AST) -> list[ast.expr]:
        return [hook(STEP, node), hook(ENTERED, node)] if self._recursion else [hook(STEP, node)]

    def _function(self, node: ast.FunctionDef) -> ast.AST:
        after_docstring = ast.get_docstring(node, clean=False) is not None
        node.body[after_docstring:after_docstring] = map(as_statement, self._on_entry(node))
        return node

    def _loop(self, node: ast.For | ast.While) -> ast.AST:
        node.body.insert(0, as_statement(hook(STEP, node)))
        return node

    def _assign(self, node: ast.Assign) -> ast.AST:
        if self._watches_class and _last_name(node.value) in self._callers:
            self._callers.update(filter(None, map(_last_name, node.targets)))
        if _may_copy_list(node):
            node.value = hook(COPIED, node.value, node.value)
        return node

    def _lambda(self, node: ast.Lambda) -> ast.AST:
        node.body = after(self._on_entry(node), node.body)
        return node

    def _comprehension(self, node: ast.comprehension) -> ast.AST:
        node.ifs.insert(0, hook(STEP, node.iter))
        return node

    def _load(self, node: ast.Name | ast.Attribute) -> ast.AST:
        if type(node.ctx) is not ast.Load:
            return node
        name = node.id if isinstance(node, ast.Name) else node.attr
        loaded: ast.expr = node
        if isinstance(node, ast.Name) and name in self._imported:
            loaded = hook(IMPORTED, node, node, *self._imported[name])
        elif isinstance(node, ast.Attribute) and self._any_module:
            node.value = hook(IMPORTED, node, node.value, "", "")
        return hook(WATCH, node, loaded) if name in self._names else loaded

    def _call(self, node: ast.Call) -> ast.AST:
        is_hook = getattr(node.func, "id", "").startswith("<")
        if self._watches_class and not is_hook:
            _mark_called(node, self._callers)
        if watched := as_watch(node.func):
            site = (
                f"{node.lineno}:{node.col_offset}:{node.func.end_lineno}:{node.func.end_col_offset}"
            )
            watched.args.append(ast.copy_location(ast.Constant(site), node))
        elif self._recursion and not is_hook:
            node.func = hook(CALLEE, node.func, node.func)
        return self._by_name(node, node.args)

    def _subscript(self, node: ast.Subscript) -> ast.AST:
        return self._by_name(node, [node.slice]) if type(node.ctx) is ast.Load else node

    def _by_name(self, node: ast.expr, keys: list[ast.expr]) -> ast.expr:
        """Watch what is looked up by a watched name, as in `vars(str)["lower"]`."""
        for key in keys:
            if type(key) is ast.Constant and type(key.value) is str and key.value in self._names:
                return hook(WATCH, node, node)
        return node

    def _compare(self, node: ast.Compare) -> ast.AST:
        """`type(x) is set` calls nothing, and needs the real class."""
        node.left, *node.comparators = (
            watched.args[0] if (watched := as_watch(operand)) else operand
            for operand in (node.left, *node.comparators)
        )
        return node


def _last_name(node: ast.expr) -> str:
    """Of a variable or an attribute, which may have been instrumented already."""
    while isinstance(node, ast.Call) and getattr(node.func, "id", "") in (WATCH, IMPORTED):
        node = node.args[0]
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def _mark_called(node: ast.Call, callers: Collection[str]) -> None:
    """Mark its function, and any argument that the function will call."""
    calls_first = _last_name(node.func) in callers
    if calls_first and node.args and not isinstance(node.args[0], ast.Starred):
        node.args[0] = hook(TO_CALL, node, node.args[0])
    for keyword in node.keywords:
        if keyword.arg in _CALLED_KEYWORDS:
            keyword.value = hook(TO_CALL, node, keyword.value)
    if not as_watch(node.func):
        node.func = hook(TO_CALL, node.func, node.func)


def _may_copy_list(node: ast.Assign) -> bool:
    """The usual ways to copy a list over and over. To count in every sum would slow all code."""
    match node.targets[0], node.value:
        case _, ast.Subscript(slice=ast.Slice()):
            return True
        case _, ast.Call(ast.Name("list") | ast.Attribute(attr="copy")):
            return True
        case _, ast.BinOp(left, ast.Add(), right) if _is_list(left) or _is_list(right):
            return True
        case ast.Name(target), ast.BinOp(ast.Name(name), ast.Add(), ast.Name() | ast.Call()):
            return name == target
    return False


def _is_list(node: ast.expr) -> bool:
    is_slice = isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice)
    return is_slice or isinstance(node, ast.List | ast.ListComp)
