"""Rewrites a tree so that Python 3 gives it the meaning that it has in Python 2.7.

The new code calls the helpers of `grader.worker.python2`, whose names no student can type. Design
rules watch this tree, so it keeps the student's loads, and gains no loop, `try` or comprehension.
"""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from grader.source.python2_syntax import HELPER, PATTERN
from grader.worker.python2_methods import CHANGED_METHODS, REMOVED_ATTRIBUTES

_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


def rewrite(statement: ast.stmt, futures: frozenset[str]) -> list[ast.stmt]:
    module = _Rewriter("division" in futures).visit(ast.Module([statement], []))
    return list(ast.fix_missing_locations(module).body)


@dataclass
class _Scope:
    leaks: bool = True  # whether a list comprehension here can bind its variables outside itself
    is_function: bool = False
    globals: list[str] = field(default_factory=list)


class _Rewriter(ast.NodeTransformer):
    def __init__(self, true_division: bool) -> None:
        self._true_division = true_division
        self._scope = _Scope()

    @contextmanager
    def _inside(self, scope: _Scope) -> Iterator[_Scope]:
        outer, self._scope = self._scope, scope
        yield scope
        self._scope = outer

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        match node:
            case ast.BinOp(op=ast.Div()) if not self._true_division:
                return _call("divide", node, node.left, node.right)
            case ast.BinOp(ast.Constant(str()), ast.Mod()):
                node.right = _call("formatted", node.right, node.right)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt | list[ast.stmt]:
        self.generic_visit(node)
        if not isinstance(node.op, ast.Div) or self._true_division:
            return node
        # The parts of the target are evaluated only once.
        target = node.target
        steps = []
        current: ast.expr
        if isinstance(target, ast.Name):
            current = _load(target.id)
        else:
            steps.append(_assign(_store("<owner>"), target.value, node))
            target.value = _load("<owner>")
            if isinstance(target, ast.Attribute):
                current = ast.Attribute(_load("<owner>"), target.attr, ast.Load())
            else:
                steps.append(_assign(_store("<key>"), target.slice, node))
                target.slice = _load("<key>")
                current = ast.Subscript(_load("<owner>"), _load("<key>"), ast.Load())
        return [*steps, _assign(target, _call("divide", node, current, node.value), node)]

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if any(isinstance(op, _ORDERINGS) for op in node.ops) and all(
            isinstance(op, (*_ORDERINGS, ast.Eq, ast.NotEq)) for op in node.ops
        ):
            node.left, *node.comparators = map(_ordered, [node.left, *node.comparators])
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Load):
            if node.attr in CHANGED_METHODS:
                return _call("method", node, node)
            if node.attr in REMOVED_ATTRIBUTES:
                return _call("attribute", node, node.value, ast.Constant(node.attr))
        return node

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id.startswith(HELPER):
            node.id = f"<{node.id.removeprefix(HELPER)}>"
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Name("str")):
                node.func = _call("str", node.func, node.func)
            case ast.Call(ast.Name("<print>"), [ast.Constant(ends_line), stream, *values]):
                # One call for each value, since each is written before the next is evaluated.
                chain = _call("print", node, _load("print"), stream)
                for arguments in [[value] for value in values] + ([[]] if ends_line else []):
                    chain = ast.copy_location(ast.Call(chain, arguments, []), node)
                return chain
        return node

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.ExceptHandler:
        self.generic_visit(node)
        if node.name:  # Python 3 would delete it after the block
            node.body.insert(0, _assign(_store(node.name), _load("<caught>"), node))
            node.name = "<caught>"
        return node

    def visit_Global(self, node: ast.Global) -> ast.stmt:
        """Python 2 takes `global` anywhere in a function, so it moves to the top."""
        self._scope.globals += node.names
        return ast.copy_location(ast.Pass(), node)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.stmt:
        if not self._scope.is_function or node.names[0].name != "*":
            return node
        call = _call("import all", node, ast.Constant(node.module))
        return ast.copy_location(ast.Expr(call), node)

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ast.stmt:
        unpacking = [
            _assign(_relocated(pattern, node), _load(name), node)
            for name, pattern in _tuple_parameters(node.args)
        ]
        self._visit_definition(node, _Scope(is_function=True), unpacking)
        return node

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.stmt:
        self._visit_definition(node, _Scope(leaks=False), [])
        node.decorator_list.append(ast.copy_location(_load("<class>"), node))
        return node

    def _visit_definition(
        self,
        node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef,
        scope: _Scope,
        opening: list[ast.stmt],
    ) -> None:
        body, node.body = ast.Module(node.body, []), []
        self._visit_sealed(node)
        with self._inside(scope):
            node.body = self.visit(body).body
        if scope.globals:
            opening = [ast.copy_location(ast.Global(scope.globals), node), *opening]
        start = ast.get_docstring(node, clean=False) is not None
        node.body[start:start] = opening

    def visit_Lambda(self, node: ast.Lambda) -> ast.expr:
        self._visit_sealed(node)
        for name, pattern in _tuple_parameters(node.args):
            node.body = _unpacked(pattern, name, node.body)
        return node

    def visit_ListComp(self, node: ast.ListComp) -> ast.expr:
        """Make `[... for x in xs]` into `[... for <x> in xs if [x := <x>]]`."""
        for clause in node.generators:
            with self._inside(_Scope(leaks=False)):  # Python 3 allows no := there
                clause.iter = self.visit(clause.iter)
            clause.ifs = [self.visit(condition) for condition in clause.ifs]
            bindings: list[ast.expr] = []
            for target in ast.walk(clause.target) if self._scope.leaks else ():
                if isinstance(target, ast.Name) and isinstance(target.ctx, ast.Store):
                    name, target.id = target.id, f"<item {target.id}>"
                    bindings.append(ast.NamedExpr(_store(name), _load(target.id)))
            if bindings:
                clause.ifs.insert(0, ast.List(bindings, ast.Load()))
        node.elt = self.visit(node.elt)
        return node

    def _visit_sealed(self, node: ast.AST) -> ast.AST:
        with self._inside(_Scope(leaks=False)):
            return self.generic_visit(node)

    visit_GeneratorExp = visit_SetComp = visit_DictComp = _visit_sealed


def _tuple_parameters(arguments: ast.arguments) -> list[tuple[str, ast.expr]]:
    """Name each tuple parameter as it was written, and list it with its pattern."""
    found: list[tuple[str, ast.expr]] = []
    for parameter in arguments.args:
        if parameter.arg.startswith(PATTERN):
            text = bytes.fromhex(parameter.arg.removeprefix(PATTERN)).decode()
            pattern = ast.parse(text, mode="eval").body
            parameter.arg = ast.unparse(pattern)
            if isinstance(pattern, ast.Tuple):
                found.append((parameter.arg, pattern))
    return found


def _relocated(pattern: ast.expr, where: ast.AST) -> ast.expr:
    """The pattern as the target of an assignment."""
    for node in ast.walk(pattern):
        if isinstance(node, ast.Name | ast.Tuple):
            ast.copy_location(node, where).ctx = ast.Store()
    return pattern


def _unpacked(pattern: ast.expr, name: str, body: ast.expr) -> ast.expr:
    """`body`, evaluated with the variable `name` unpacked into `pattern`."""
    if not isinstance(pattern, ast.Tuple):
        return body
    names = [ast.unparse(part) for part in pattern.elts]
    for part, part_name in zip(pattern.elts, names, strict=True):
        body = _unpacked(part, part_name, body)
    parameters = [ast.arg(part_name) for part_name in names]
    function = ast.Lambda(ast.arguments([], parameters, None, [], [], None, []), body)
    return ast.Call(function, [ast.Starred(_load(name), ast.Load())], [])


def _ordered(operand: ast.expr) -> ast.expr:
    if isinstance(operand, ast.Constant) and isinstance(operand.value, int | float):
        return operand
    return _call("ordered", operand, operand)


def _call(helper: str, where: ast.AST, *arguments: ast.expr) -> ast.Call:
    return ast.copy_location(ast.Call(_load(f"<{helper}>"), list(arguments), []), where)


def _assign(target: ast.expr, value: ast.expr, where: ast.AST) -> ast.stmt:
    return ast.copy_location(ast.Assign([target], value), where)


def _load(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def _store(name: str) -> ast.Name:
    return ast.Name(name, ast.Store())
