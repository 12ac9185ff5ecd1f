"""Tells which versions of Python a file may have been written for.

A doubt that is missed marks right work wrong, and a needless one only costs time. So there is
doubt wherever Python 2 could give another result, whatever the values turn out to be.
"""

import ast
from dataclasses import replace

from grader.source.model import Parsed
from grader.source.parse import parse
from grader.spec.model import Python
from grader.worker.python2 import BUILTINS
from grader.worker.python2_methods import CHANGED_METHODS, REMOVED_ATTRIBUTES
from grader.worker.python2_modules import CHANGED_MODULES

_CHANGED_NAMES = frozenset({*BUILTINS, "print", "str"})
_CHANGED_ATTRIBUTES = frozenset({*CHANGED_METHODS, *REMOVED_ATTRIBUTES})
_PYTHON2_WORDS = frozenset(
    {"xrange", "raw_input", "basestring", "unichr", "has_key", "iteritems", "iterkeys", "maxint"}
)
_CHANGED_NODES = frozenset(
    {ast.Div, ast.Lt, ast.LtE, ast.Gt, ast.GtE}
    | {ast.ListComp, ast.ClassDef, ast.Global, ast.ExceptHandler}
)
_PYTHON3_NODES = frozenset(
    {ast.JoinedStr, ast.NamedExpr, ast.Nonlocal, ast.AnnAssign, ast.YieldFrom, ast.Match}
    | {ast.AsyncFunctionDef, ast.MatMult}
)


def readings(text: str, parsed3: Parsed, allowed: tuple[Python, ...]) -> tuple[Python, ...]:
    """The versions worth judging, likeliest first."""
    if len(set(allowed)) < 2:
        return allowed[:1]
    signs = _Signs(parsed3.statements, print_function="print_function" in text)
    if parsed3.faults and parse(text, 2).faults != parsed3.faults:
        return (3, 2) if signs.python3 else (2, 3)
    if signs.python3 or not (signs.doubt or signs.python2):
        return (3,)
    return (2, 3) if signs.python2 else (3, 2)


def with_python2_marked(text: str, parsed3: Parsed) -> Parsed:
    """Mark the faults in the statements that Python 2 reads without one."""
    sound_lines: set[int] = set()
    parsed2 = parse(text, 2)
    for statement in parsed2.statements:
        sound_lines.update(range(statement.lineno, (statement.end_lineno or 0) + 1))
    sound_lines -= {fault.line for fault in parsed2.faults}
    faults = (replace(fault, python2=fault.line in sound_lines) for fault in parsed3.faults)
    return replace(parsed3, faults=tuple(faults))


class _Signs:
    """What one walk over the tree shows."""

    def __init__(self, statements: list[ast.stmt], print_function: bool) -> None:
        self.python3 = False  # syntax that Python 2 refuses
        self.python2 = False  # a name that Python 3 lacks
        self.doubt = False
        self._print_function = print_function
        for node in ast.walk(ast.Module(statements, [])):
            kind = type(node)
            if kind in _CHANGED_NODES:
                self.doubt = True
            elif kind in _PYTHON3_NODES or (kind is not ast.Load and self._look_at(node)):
                self.python3 = True
                return

    def _look_at(self, node: ast.AST) -> bool:
        """Note any doubt, and say whether the node is Python 3's alone."""
        match node:
            case ast.Name(name):
                self.doubt |= name in _CHANGED_NAMES
                self.python2 |= name in _PYTHON2_WORDS
            case ast.Constant(value):
                self.doubt |= isinstance(value, bytes)
            case ast.Attribute(attr=name):
                self.doubt |= name in _CHANGED_ATTRIBUTES
                self.python2 |= name in _PYTHON2_WORDS
            case ast.BinOp(ast.Constant(str()), ast.Mod()):
                self.doubt = True
            case ast.alias(name) | ast.ImportFrom(str(name)):
                self.doubt |= name in CHANGED_MODULES or name == "*"
            case ast.Call(ast.Name("print"), _, [_, *_]):
                return not self._print_function
            case ast.Starred(ctx=ast.Store()) | ast.Raise(cause=ast.expr()):
                return True
            case ast.arg(annotation=ast.expr()) | ast.FunctionDef(returns=ast.expr()):
                return True
            case ast.arguments():
                return bool(node.kwonlyargs or node.posonlyargs)
        return False
