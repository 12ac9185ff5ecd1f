"""Rewrites a syntax tree so that the work done inside built-ins is counted."""

import ast
from typing import Any

from grader.source.construct_marks import LEFT_ALONE
from grader.source.hooks import hook
from grader.worker import work_counter


def mark_work(node: ast.AST) -> Any:
    for field, content in ast.iter_fields(node):
        if field in LEFT_ALONE:
            continue
        if isinstance(content, list):
            content[:] = [mark_work(n) if isinstance(n, ast.AST) else n for n in content]
        elif isinstance(content, ast.AST):
            setattr(node, field, mark_work(content))
    return _marked(node)


def _marked(node: ast.AST) -> ast.AST:
    match node:
        case ast.Call():
            node.func = hook(work_counter.COSTED, node.func, node.func)
        case ast.Compare(left, [ast.In()], [right]):
            return hook(work_counter.CONTAINS, node, left, right)
        case ast.Compare(left, [ast.NotIn()], [right]):
            found = hook(work_counter.CONTAINS, node, left, right)
            return ast.copy_location(ast.UnaryOp(ast.Not(), found), node)
        case ast.Compare(left, [ast.Eq()], [right]) if not isinstance(right, ast.Constant):
            return hook(work_counter.EQUAL, node, left, right)
        case ast.Compare(_, [*_, ast.In() | ast.NotIn()], [*_, last]):
            node.comparators[-1] = hook(work_counter.SEARCHED_IN, node, last)
        case ast.Subscript(ctx=ast.Load()) if _calls_slice(node.slice):
            return hook(work_counter.BUILT, node, node)
        case ast.BinOp() if _may_build(node):
            return hook(work_counter.BUILT, node, node)
        case ast.Subscript(slice=ast.Slice(), ctx=ast.Load()):
            return hook(work_counter.BUILT, node, node)
        case ast.Subscript(slice=ast.Slice()) | ast.Subscript(ctx=ast.Del()):
            node.value = hook(work_counter.EDITED, node, node.value)
        case ast.Starred(ctx=ast.Load()):
            node.value = hook(work_counter.CONSUMED, node, node.value)
        case ast.Dict(keys, values):
            for index in [index for index, key in enumerate(keys) if key is None]:
                values[index] = hook(work_counter.CONSUMED, node, values[index])
        case ast.AugAssign(target, _, value) if not isinstance(value, ast.Constant):
            old = [_read(target)] if isinstance(target, ast.Name) else []
            node.value = hook(work_counter.ADDED, value, value, *old)
        case ast.Assign([ast.Tuple(targets) | ast.List(targets)], value):
            if any(isinstance(target, ast.Starred) for target in targets):
                node.value = hook(work_counter.CONSUMED, value, value)
        case ast.Assign(
            [ast.Name(name)],
            ast.Call(
                ast.Name(work_counter.BUILT),
                [ast.BinOp(ast.Name(same) as old_value, ast.Add(), more)],
            ),
        ) if name == same:
            node.value = hook(work_counter.EXTENDED, node.value, old_value, more)
    return node


def _may_build(node: ast.BinOp) -> bool:
    """Whether the result may be a collection, going by the operator and any number beside it."""
    if isinstance(node.op, ast.Mult):
        return True
    with_number = any(
        isinstance(side, ast.Constant) and isinstance(side.value, int | float)
        for side in (node.left, node.right)
    )
    joins = isinstance(node.op, ast.Add | ast.Sub | ast.BitOr | ast.BitAnd | ast.BitXor)
    return joins and not with_number


def _calls_slice(index: ast.expr) -> bool:
    match index:
        case ast.Call(ast.Call(ast.Name(work_counter.COSTED), [ast.Name("slice")])):
            return True
    return False


def _read(name: ast.Name) -> ast.expr:
    return ast.copy_location(ast.Name(name.id, ast.Load()), name)
