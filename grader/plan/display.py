"""Calls written as Python, the same on every run."""

import ast
from collections.abc import Container
from typing import Any

from grader.plan.case import Case
from grader.values.codec import decode
from grader.values.display import literal

# Enough to choose between the branches of a conditional in a call.
_HARMLESS = {kind.__name__: kind for kind in (type, isinstance, len, str, list, tuple, int, dict)}


def call_text(source: str, case: Case, named: Container[str] = ()) -> str:
    """A call with the case's values in place of its variables, but for those `named`."""
    variables = decode(case.variables)
    if not variables:
        return source.strip()
    tree = _Filler(variables, named).visit(ast.parse(source.strip()))
    return ast.unparse(tree)


def clipped(text: str, length: int = 200) -> str:
    return text if len(text) <= length else f"{text[:length]}..."


class _Filler(ast.NodeTransformer):
    def __init__(self, variables: dict[str, Any], named: Container[str]) -> None:
        self._variables = variables
        self._named = named

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id not in self._variables or node.id in self._named:
            return node
        return ast.Name(literal(self._variables[node.id]))

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        """Show only the branch that this case takes."""
        condition = compile(ast.Expression(node.test), "<call>", "eval")
        try:
            taken = eval(condition, {"__builtins__": _HARMLESS} | self._variables)
        except Exception:
            return self.generic_visit(node)
        return self.visit(node.body if taken else node.orelse)
