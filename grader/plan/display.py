"""Calls written as Python, the same on every run."""

import ast
from collections.abc import Container
from typing import Any

from grader.plan.case import Case
from grader.values.codec import decode
from grader.values.display import literal

# Enough to choose between the branches of a conditional in a call.
_HARMLESS = {kind.__name__: kind for kind in (type, isinstance, len, str, list, tuple, int, dict)}
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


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
        if isinstance(node.ctx, ast.Store):  # from here on, the name means something else
            self._variables = self._without([node.id])._variables
        if node.id not in self._variables or node.id in self._named:
            return node
        return ast.Name(literal(self._variables[node.id]))

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        own = [inner.arg for inner in ast.walk(node.args) if isinstance(inner, ast.arg)]
        return self._without(own).generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        node.value = self.visit(node.value)
        node.targets = [self.visit(target) for target in node.targets]
        return node

    def visit_NamedExpr(self, node: ast.NamedExpr) -> ast.AST:
        node.value = self.visit(node.value)
        self.visit(node.target)
        return node

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        node.args = self.visit(node.args)  # its defaults are read outside it
        own = [inner.arg for inner in ast.walk(node.args) if isinstance(inner, ast.arg)]
        node.body = self._without(own).visit(node.body)
        return node

    def _comprehension(self, node: _Comprehension) -> ast.AST:
        first = node.generators[0]
        source = self.visit(first.iter)  # which alone is read outside it
        first.iter = ast.Constant(None)
        targets = [inner for loop in node.generators for inner in ast.walk(loop.target)]
        own = [target.id for target in targets if isinstance(target, ast.Name)]
        self._without(own).generic_visit(node)
        first.iter = source
        return node

    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp = _comprehension

    def _without(self, names: Container[str]) -> "_Filler":
        variables = {name: value for name, value in self._variables.items() if name not in names}
        return _Filler(variables, self._named)

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        """Show only the branch that this case takes."""
        condition = compile(ast.Expression(node.test), "<call>", "eval")
        try:
            taken = eval(condition, {"__builtins__": _HARMLESS} | self._variables)
        except Exception:
            return self.generic_visit(node)
        return self.visit(node.body if taken else node.orelse)
