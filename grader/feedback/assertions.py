"""Reads a suite's failed assertion: what it called, and which of its values was the student's."""

import ast
import copy
import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from grader.feedback.setup_statements import Function, fixture_statements
from grader.source.nesting import inner_statements

_EQUALITY = re.compile(r"assert(Is|(?!Not)\w*Equals?|_\w*equal|_allclose)")
_NAMED_AS_EXPECTED = re.compile(r"expect|want|correct|approx|^exp$", re.I)
_IMPLIED = {"assertTrue": "True", "assertFalse": "False", "assertIsNone": "None"}
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_SIMPLE = (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Expr)
_MOST_STEPS = 12


def operands_of(statement: ast.stmt) -> list[ast.expr]:
    """The one or two values that an assertion is about. None, for any other statement."""
    match statement:
        case ast.Assert(ast.Compare(left, [_], [right])):
            return [left, right]
        case ast.Assert(ast.UnaryOp(ast.Not(), operand)) | ast.Assert(operand):
            return [operand]
        case ast.Expr(ast.Call(args=arguments)) if _method(statement).startswith("assert"):
            operands = arguments[: 1 if _method(statement) in _IMPLIED else 2]
            return [] if any(isinstance(each, ast.Starred) for each in operands) else operands
    return []


@dataclass(frozen=True)
class SuiteStep:
    """A statement of a suite, with those that come before it in its function."""

    statement: ast.stmt
    earlier: tuple[ast.stmt, ...]
    function: Function | None = None
    scope: tuple[ast.stmt, ...] = ()  # the statements around the function, outermost first

    @property
    def operands(self) -> list[ast.expr]:
        return operands_of(self.statement)

    @property
    def wants_equal(self) -> bool:
        match self.statement:
            case ast.Assert(ast.Compare(_, [ast.Eq() | ast.Is()])):
                return True
        return len(self.operands) == 2 and bool(_EQUALITY.fullmatch(_method(self.statement)))

    @property
    def implied(self) -> str:
        """The value that an assertion of one operand wants, if it says."""
        match self.statement:
            case ast.Assert(ast.UnaryOp(ast.Not())):
                return "False"
            case ast.Assert(ast.Call() | ast.Name() | ast.Attribute()):
                return "True"
        return _IMPLIED.get(_method(self.statement), "")

    @cached_property
    def students_side(self) -> int:
        """Suites put the two values in either order."""
        ranks = [self._likeness_to_an_answer(operand) for operand in self.operands]
        return ranks.index(max(ranks)) if ranks else 0

    @property
    def own_words(self) -> bool:
        """Whether the author gave the assertion a message."""
        match self.statement:
            case ast.Assert(msg=message):
                return message is not None
            case ast.Expr(ast.Call(args=arguments, keywords=keywords)):
                is_last = len(arguments) == len(self.operands) + 1 and (
                    self.implied or _method(self.statement) in ("assertEqual", "assertIs")
                )
                return bool(is_last) or any(keyword.arg == "msg" for keyword in keywords)
        return False

    def origin(self, operand: ast.expr) -> ast.expr:
        """The expression whose value a variable was last given."""
        for statement in reversed(self.earlier) if isinstance(operand, ast.Name) else ():
            match statement:
                case ast.Assign([ast.Name(name)], value) if name == ast.unparse(operand):
                    return value
        return operand

    def call_text(self, variables: Mapping[str, str], *, answer_only: bool) -> str:
        """The statements that lead to this one, with the values of the test's parameters."""
        return _call_text(self, tuple(variables.items()), answer_only)

    def write_call(self, variables: Mapping[str, str], answer_only: bool) -> str:
        last: list[ast.stmt] = [self.statement]
        if isinstance(self.statement, ast.With):
            last = self.statement.body
        elif isinstance(self.statement, ast.Assign):
            last = [ast.Expr(self.statement.value)]
        elif answer_only and self.operands:
            last = [ast.Expr(self.operands[self.students_side])]
        earlier = list(self.earlier)
        if self.function:
            earlier[:0] = fixture_statements(self.function, self.scope, known=variables)
        steps = [*_needed_by(last, earlier)[-_MOST_STEPS:], *last]
        match steps[-2:]:
            case [ast.Assign([ast.Name(name)], value), ast.Expr(ast.Name(read))] if name == read:
                steps[-2:] = [ast.Expr(value)]
        assigned = {name for step in steps for name in _names(step, ast.Store)}
        filler = _OperandFiller(
            {name: text for name, text in variables.items() if name not in assigned}
        )
        return "\n".join(_unparsed(filler.visit(copy.deepcopy(step))) for step in steps)

    def _likeness_to_an_answer(self, operand: ast.expr) -> tuple[bool, bool, bool]:
        named = operand.func if isinstance(operand, ast.Call) else operand
        is_name = isinstance(named, ast.Name | ast.Attribute)
        is_named_expected = is_name and _NAMED_AS_EXPECTED.search(ast.unparse(named))
        origin = self.origin(operand)
        reads_names = bool(_names(origin, ast.Load))
        calls = any(isinstance(node, ast.Call) for node in ast.walk(origin))
        return not is_named_expected, reads_names, calls


@lru_cache(maxsize=4096)
def step_at(
    source: str | bytes, line: int, conftests: tuple[str | bytes, ...] = ()
) -> SuiteStep | None:
    """The innermost statement that holds the line. `conftests` are sources, outermost first."""
    found, function, earlier = None, None, list[ast.stmt]()
    scope = [statement for conftest in conftests for statement in _parsed(conftest).body]
    statements = _parsed(source).body
    while holder := next((each for each in statements if _holds(each, line)), None):
        before = statements[: statements.index(holder)]
        earlier += [statement for statement in before if isinstance(statement, _SIMPLE)]
        if function is None:
            scope += statements
        if isinstance(holder, _FUNCTIONS):
            function, earlier = holder, []
        found, statements = holder, list(inner_statements(holder))
    return SuiteStep(found, tuple(earlier), function, tuple(scope)) if found else None


def _needed_by(last: list[ast.stmt], earlier: list[ast.stmt]) -> list[ast.stmt]:
    wanted = {name for statement in last for name in _names(statement, ast.Load)}
    needed = []
    for statement in reversed(earlier):
        stored, read = _names(statement, ast.Store), _names(statement, ast.Load)
        if operands_of(statement):
            continue
        is_action = isinstance(statement, ast.Expr) and bool(read)
        if is_action or stored & wanted or (not stored and read & wanted):
            needed.append(statement)
            wanted |= read
    return needed[::-1]


@lru_cache(maxsize=1024)
def _call_text(step: SuiteStep, variables: tuple[tuple[str, str], ...], answer_only: bool) -> str:
    """A class makes the same mistakes many times."""
    return step.write_call(dict(variables), answer_only)


@lru_cache(maxsize=16)
def _parsed(source: str | bytes) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(source)


def _holds(statement: ast.stmt, line: int) -> bool:
    return statement.lineno <= line <= (statement.end_lineno or 0)


def _method(statement: ast.stmt) -> str:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(attr=name) | ast.Name(name))):
            return name
    return ""


def _names(node: ast.AST, context: type) -> set[str]:
    names = [inner for inner in ast.walk(node) if isinstance(inner, ast.Name)]
    return {name.id for name in names if isinstance(name.ctx, context)}


def _unparsed(statement: ast.stmt) -> str:
    return ast.unparse(ast.fix_missing_locations(statement))


class _OperandFiller(ast.NodeTransformer):
    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts = texts

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Name(self._texts.get(node.id, node.id))
