"""Writes a test's set-up out as plain statements, so that a student sees what the test had."""

import ast
import copy
from collections.abc import Collection, Mapping, Sequence

Function = ast.FunctionDef | ast.AsyncFunctionDef

# With a scope, parameters or another name, a fixture's text no longer says what the test got.
_PLAIN_DECORATORS = ("pytest.fixture", "pytest.fixture()", "fixture", "fixture()")
_SIMPLE = (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Expr)


def fixture_statements(
    test: Function, scope: Sequence[ast.stmt], known: Collection[str]
) -> list[ast.stmt]:
    """`scope` has the statements around the test, outermost first. `known` need no statements."""
    functions = {each.name: each for each in scope if isinstance(each, ast.FunctionDef)}
    writer = _SetupWriter(functions, {*known, *_parameters(test), *_assigned(test)})
    for name in _parameters(test):
        if name not in known:
            writer.add(name)
    set_up = functions.get("setUp") or functions.get("setup_method")
    return [*(_set_up_for(test, set_up) if set_up else ()), *writer.statements]


def _set_up_for(test: Function, set_up: ast.FunctionDef) -> list[ast.stmt]:
    """The statements about those attributes of `self` that the test reads."""
    if _assigned(set_up) or not all(isinstance(each, _SIMPLE) for each in set_up.body):
        return []
    made = _attributes(set_up, ast.Store)
    wanted = _attributes(test, ast.Load) & made
    needed = []
    for statement in reversed(set_up.body):
        used = _attributes(statement, ast.expr_context) & made
        if used & wanted:
            needed.append(statement)
            wanted |= used
    return needed[::-1]


def _attributes(node: ast.AST, context: type) -> set[str]:
    """Those of `self`."""
    names = set()
    for inner in ast.walk(node):
        match inner:
            case ast.Attribute(ast.Name("self"), name) if isinstance(inner.ctx, context):
                names.add(name)
    return names


class _SetupWriter:
    def __init__(self, functions: Mapping[str, ast.FunctionDef], taken: set[str]) -> None:
        self._unwritten = dict(functions)
        self._taken = taken
        self.statements: list[ast.stmt] = []

    def add(self, name: str) -> None:
        """Adds nothing for a fixture that is more than a straight run of statements."""
        fixture = self._unwritten.pop(name, None)
        if fixture is None or not _is_plain_fixture(fixture):
            return
        body = _as_assignment(copy.deepcopy(fixture))
        own_names = {each for statement in body for each in _assigned(statement)} - {name}
        if own_names & self._taken:
            return
        self._taken |= own_names
        for parameter in _parameters(fixture):
            self.add(parameter)
        self.statements += body


def _as_assignment(fixture: ast.FunctionDef) -> list[ast.stmt]:
    """Its statements up to the one that gives its value, which then has the fixture's name."""
    for index, statement in enumerate(fixture.body):
        before = fixture.body[:index]
        match statement:
            case ast.Return(ast.expr() as value) | ast.Expr(ast.Yield(ast.expr() as value)):
                return _named(fixture.name, value, before)
        if not isinstance(statement, _SIMPLE):
            break
    return []


def _named(name: str, value: ast.expr, before: list[ast.stmt]) -> list[ast.stmt]:
    assigned = {each for statement in before for each in _assigned(statement)}
    if not isinstance(value, ast.Name) or value.id not in assigned:
        return [*before, ast.Assign([ast.Name(name, ast.Store())], value)]
    for statement in before:
        for node in ast.walk(statement):
            if isinstance(node, ast.Name) and node.id == value.id:
                node.id = name
    return before


def _is_plain_fixture(function: ast.FunctionDef) -> bool:
    return any(ast.unparse(each) in _PLAIN_DECORATORS for each in function.decorator_list)


def _parameters(function: Function) -> list[str]:
    return [argument.arg for argument in function.args.args]


def _assigned(node: ast.AST) -> set[str]:
    names = [inner for inner in ast.walk(node) if isinstance(inner, ast.Name)]
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}
