"""The small mistakes that can be made of one node of a syntax tree."""

import ast
import copy
from collections.abc import Iterator
from typing import Any, TypeVar

Node = TypeVar("Node", bound=ast.AST)

_OPERATORS: dict[type[ast.AST], tuple[type[ast.AST], ...]] = {
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Add,),
    ast.Div: (ast.FloorDiv, ast.Mult),
    ast.FloorDiv: (ast.Div, ast.Mod),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.BitXor: (ast.BitOr,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
}
_OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any"}
_FORGETTABLE = ("set", "sorted", "reversed", "abs", "round")
_SYMMETRIC = ("min", "max", "zip", "gcd", "lcm", "hypot", "isclose")
_DROPPABLE = (ast.Expr, ast.Assign, ast.AugAssign, ast.Delete, ast.Raise, ast.Break, ast.Continue)


def mistakes(node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Pairs of this node, or one of its children, and what to put in its place."""
    for make in (_operators, _constants, _calls, _statements):
        yield from ((node, replacement) for replacement in make(node))
    yield from _bounds(node)
    yield from _conditions(node)


def _operators(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Compare):
        for at, operator in enumerate(node.ops):
            for other in _OPERATORS[type(operator)]:
                yield _edited(node, ops=[*node.ops[:at], other(), *node.ops[at + 1 :]])
    if isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp):
        yield from (_edited(node, op=other()) for other in _OPERATORS.get(type(node.op), ()))
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub | ast.Div | ast.FloorDiv):
        yield _edited(node, left=node.right, right=node.left)
    if isinstance(node, ast.BoolOp):
        for dropped in node.values:
            kept = [value for value in node.values if value is not dropped]
            yield _edited(node, values=kept) if len(kept) > 1 else kept[0]
    if isinstance(node, ast.UnaryOp) and not isinstance(node.op, ast.UAdd):
        yield node.operand


def _constants(node: ast.AST) -> Iterator[ast.AST]:
    if not isinstance(node, ast.Constant):
        return
    value = node.value
    if isinstance(value, bool):
        yield ast.Constant(not value)
    elif isinstance(value, int | float):
        yield from (ast.parse(repr(value + step), mode="eval").body for step in (1, -1))
    elif isinstance(value, str):
        yield from map(ast.Constant, (value[1:], value[:-1]) if value else ("x",))


def _calls(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Subscript) and ast.unparse(node.slice) == ":":
        yield node.value  # a forgotten copy
    if not isinstance(node, ast.Call):
        return
    name, arguments = ast.unparse(node.func), node.args
    if name in _OPPOSITES:
        yield _edited(node, func=ast.Name(_OPPOSITES[name], ast.Load()))
    if name in _FORGETTABLE and arguments and not isinstance(arguments[0], ast.Starred):
        yield arguments[0]
    if isinstance(node.func, ast.Attribute) and not (arguments or node.keywords):
        yield node.func.value  # a forgotten method
    if name.rpartition(".")[2] not in _SYMMETRIC:
        for at in range(len(arguments) - 1):
            swapped = [*arguments[:at], arguments[at + 1], arguments[at], *arguments[at + 2 :]]
            yield _edited(node, args=swapped)


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, _DROPPABLE) or (isinstance(node, ast.Return) and node.value is None):
        yield ast.Pass()
    if isinstance(node, ast.Return) and node.value and not isinstance(node.value, ast.Constant):
        yield from (ast.Return(ast.Constant(value)) for value in (True, False, 0))


def _bounds(node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Off by one, where the bound is not a number that is changed anyway."""
    bounds: list[ast.expr | None] = []
    if isinstance(node, ast.Slice):
        bounds = [node.lower, node.upper]
    elif isinstance(node, ast.Call) and ast.unparse(node.func) == "range":
        bounds = [*node.args[:2]]
        if len(node.args) == 1:
            yield node, _edited(node, args=[ast.Constant(1), *node.args])
    for bound in bounds:
        if bound and not any(isinstance(inner, ast.Constant) for inner in ast.walk(bound)):
            yield from (
                (bound, ast.BinOp(bound, op, ast.Constant(1))) for op in (ast.Add(), ast.Sub())
            )


def _conditions(node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    if isinstance(node, ast.If | ast.IfExp):
        yield from ((node.test, ast.Constant(value)) for value in (True, False))
    if isinstance(node, ast.comprehension):
        yield from ((condition, ast.Constant(True)) for condition in node.ifs)


def _edited(node: Node, **fields: Any) -> Node:
    edited = copy.copy(node)
    vars(edited).update(fields)
    return edited
