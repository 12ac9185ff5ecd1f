"""Values and calls written as Python, the same on every run."""

import ast
import math
from collections.abc import Container
from typing import Any

from grader.plan.case import Case
from grader.worker.values import decode

# Enough to choose between the branches of a conditional in a call.
_HARMLESS = {kind.__name__: kind for kind in (type, isinstance, len, str, list, tuple, int, dict)}


def literal(value: Any) -> str:
    """Like `repr`, but sets are sorted, and no number is too long or has no literal."""
    kind = type(value)
    if kind is list:
        return f"[{', '.join(map(literal, value))}]"
    if kind is tuple:
        return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
    if kind is dict:
        return f"{{{', '.join(f'{literal(key)}: {literal(held)}' for key, held in value.items())}}}"
    if kind in (set, frozenset) and value:
        items = f"{{{', '.join(sorted(map(literal, value), key=lambda text: (len(text), text)))}}}"
        return items if kind is set else f"frozenset({items})"
    if kind is float and not math.isfinite(value):
        return f"float('{value}')"
    return hex(value) if kind is int and value.bit_length() > 10_000 else repr(value)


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
