"""The calls with which a student can see a failure. `reports.script` loads their file first."""

import ast

from grader.plan.display import call_text
from grader.plan.verdict import Mismatch
from grader.values.codec import decode
from grader.values.display import imports_for, literal

_LONGEST = 100_000


def snippet(sources: list[str], miss: Mismatch, drawn: list[str], prints: bool) -> str:
    scope = miss.case.scope()
    imports = imports_for(decode(miss.case.variables))
    if imports is None:
        return ""
    lines = []
    for name in drawn:
        lines += [f"{name} = [", *(f"    {literal(row)}," for row in scope[name]), "]"]
    lines += [call_text(source, miss.case, drawn) for source in sources]
    if not prints:
        lines[-1] = _printing_its_value(lines[-1])
    code = "\n".join(lines)
    return code if len(code) < _LONGEST else ""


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
