"""Builds the calls through which instrumented code tells the worker what it does."""

import ast
from typing import Any

from grader.worker.watch import WATCH

_LOAD = ast.Load()


def hook(name: str, at: Any, *arguments: ast.expr | str) -> ast.Call:
    place = {
        "lineno": at.lineno,
        "col_offset": at.col_offset,
        "end_lineno": at.end_lineno if isinstance(at, ast.expr) else at.lineno,
        "end_col_offset": at.end_col_offset if isinstance(at, ast.expr) else at.col_offset,
    }
    given = [ast.Constant(each, **place) if isinstance(each, str) else each for each in arguments]
    return ast.Call(ast.Name(name, _LOAD, **place), given, [], **place)


def as_statement(call: ast.expr) -> ast.stmt:
    return ast.copy_location(ast.Expr(call), call)


def as_watch(node: ast.expr) -> ast.Call | None:
    if type(node) is ast.Call and type(node.func) is ast.Name and node.func.id == WATCH:
        return node
    return None


def after(marks: list[ast.expr], node: ast.expr) -> ast.expr:
    """An expression that runs the marks, which are all true, and then gives the node's value."""
    return ast.copy_location(ast.BoolOp(ast.And(), [*marks, node]), node) if marks else node
