"""Code with which a student can see a failure for themselves."""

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
    *earlier, last = (call_text(source, miss.case, drawn) for source in sources)
    is_expression = isinstance(ast.parse(sources[-1].strip()).body[-1], ast.Expr)
    if is_expression and not prints and not last.startswith("print("):
        last = f"print(repr({last}))"
    code = "\n".join([*imports, *lines, *earlier, last])
    return code if len(code) < _LONGEST else ""
