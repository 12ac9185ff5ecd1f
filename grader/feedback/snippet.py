"""The calls with which a student can see a failure. `reports.script` loads their file first."""

import ast
from collections import Counter

from grader.plan.case import Case
from grader.plan.display import call_text
from grader.plan.verdict import Mismatch
from grader.values.codec import decode
from grader.values.display import imports_for, literal

_LONGEST = 100_000
_UNCHANGING = (type(None), int, float, complex, str, bytes, range)


def snippet(sources: list[str], miss: Mismatch, drawn: list[str], prints: bool) -> str:
    scope = miss.case.scope()
    imports = imports_for(decode(miss.case.variables))
    if imports is None:
        return ""
    lines = list(imports)
    for name in drawn:
        lines += [f"{name} = [", *(f"    {literal(row)}," for row in scope[name]), "]"]
    assigned = assignments(sources, miss.case, drawn)
    lines += assigned.values()
    lines += [call_text(source, miss.case, [*drawn, *assigned]) for source in sources]
    if not prints:
        lines[-1] = _printing_its_value(lines[-1])
    code = "\n".join(lines)
    return code if len(code) < _LONGEST else ""


def assignments(sources: list[str], case: Case, drawn: list[str]) -> dict[str, str]:
    """A line for each variable that may change between its uses, so that no literal will do."""
    names = [name for source in sources for name in _names(ast.parse(source.strip()))]
    mentions = Counter(name.id for name in names)
    rebound = {name.id for name in names if not isinstance(name.ctx, ast.Load)}
    lines = {}
    for name, value in decode(case.variables).items():
        may_change = name in rebound or (mentions[name] > 1 and not isinstance(value, _UNCHANGING))
        if may_change and name not in drawn:
            lines[name] = f"{name} = {literal(value)}"
    return lines


def _names(node: ast.AST) -> list[ast.Name]:
    """All the names in it, but for those that mean a function's parameter."""
    if isinstance(node, ast.Name):
        return [node]
    names = [name for child in ast.iter_child_nodes(node) for name in _names(child)]
    if not isinstance(node, ast.FunctionDef | ast.Lambda):
        return names
    parameters = {inner.arg for inner in ast.walk(node.args) if isinstance(inner, ast.arg)}
    return [name for name in names if name.id not in parameters]


def _printing_its_value(code: str) -> str:
    """Of its last statement, if that is an expression that does not print already."""
    try:
        *earlier, last = ast.parse(code).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return code  # it holds a value that has no literal, or too deep a one
    expression = ast.get_source_segment(code, last) or ""
    if not isinstance(last, ast.Expr) or expression.startswith("print("):
        return code
    if isinstance(last.value, ast.Tuple):
        expression = ast.unparse(last.value)  # which puts it in brackets
    return "\n".join([*map(ast.unparse, earlier), f"print(repr({expression}))"])
