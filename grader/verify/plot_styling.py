"""Finds the code that only sets how a plot looks. No test sees that, so it is not mutated."""

import ast

from grader.spec.model import Part

_CALLS = frozenset(
    {"figure", "show", "savefig", "close", "grid", "tight_layout", "subplots_adjust", "margins"}
    | {"xlim", "ylim", "set_xlim", "set_ylim", "tick_params", "annotate", "text", "set_theme"}
)
_KEYWORDS = frozenset(
    {"figsize", "dpi", "color", "colors", "c", "cmap", "palette", "alpha", "edgecolor", "s", "loc"}
    | {"facecolor", "linewidth", "lw", "marker", "markersize", "fontsize", "rotation", "rot"}
    | {"autopct", "startangle", "rwidth", "grid"}
)


def compares_plots(part: Part) -> bool:
    return any("matplotlib" in test.packages and not test.is_suite for test in part.tests)


def nodes_about_looks(root: ast.AST) -> set[ast.AST]:
    found: set[ast.AST] = set()
    for node in ast.walk(root):
        call = node.value if isinstance(node, ast.Expr) else None
        sets_looks = isinstance(call, ast.Call) and getattr(call.func, "attr", "") in _CALLS
        if sets_looks or (isinstance(node, ast.keyword) and node.arg in _KEYWORDS):
            found.update(ast.walk(node))
    return found
