"""Compiles a suite's code so that the worker sees what each of its assertions compares."""

import ast
import marshal
import warnings
from functools import lru_cache

from grader.feedback.assertions import operands_of
from grader.worker.suites import ASSERTED, COMPARED, OPERAND

_BY_EQUALITY = (ast.Eq, ast.NotEq, ast.In, ast.NotIn)


@lru_cache(maxsize=4096)
def compiled(source: str | bytes, path: str, *, at_prompt: bool = False) -> bytes:
    """Marshalled. At the prompt, an expression that stands alone shows its value."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = ast.parse(source, path)
        _Marker().visit(tree)
        ast.fix_missing_locations(tree)
        if at_prompt and tree.body:
            code = compile(ast.Interactive(tree.body), path, "single", dont_inherit=True)
        else:
            code = compile(tree, path, "exec", dont_inherit=True, optimize=0)
    return marshal.dumps(code)


class _Marker(ast.NodeTransformer):
    def __init__(self) -> None:
        self._operands: dict[ast.AST, tuple[int, int]] = {}
        self._compared: set[ast.AST] = set()

    def visit(self, node: ast.AST) -> ast.AST | list[ast.AST]:
        operands = operands_of(node) if isinstance(node, ast.stmt) else []
        for position, operand in enumerate(operands):
            self._operands[operand] = getattr(node, "lineno", 0), position
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], _BY_EQUALITY):
            self._compared.update([node.left, *node.comparators])
        self.generic_visit(node)
        if isinstance(node, ast.stmt) and operands:
            release = ast.Expr(_hook(ASSERTED, node, ast.Constant(node.lineno)))
            return [node, ast.copy_location(release, node)]
        if isinstance(node, ast.expr) and node in self._operands:
            return _hook(OPERAND, node, node, *map(ast.Constant, self._operands[node]))
        if isinstance(node, ast.expr) and node in self._compared:
            return node if isinstance(node, ast.Constant) else _hook(COMPARED, node, node)
        return node


def _hook(name: str, place: ast.AST, *arguments: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), list(arguments), []), place)
