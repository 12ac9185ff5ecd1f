"""Turns a syntax tree's statements into steps, of which there are fewer kinds."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from grader.similar import normal_expressions
from grader.similar.expressions import bound_names, parameter_names, term_of
from grader.similar.normal_expressions import NONE, Term, make

Kind = Literal[
    "assign",
    "effect",  # a call, an assertion, or a store that outlasts the function
    "return",
    "raise",
    "break",
    "continue",
    "if",
    "for",
    "while",
    "with",
    "try",  # its handlers are its `orelse`
    "except",
    "function",
]

Function = ast.FunctionDef | ast.AsyncFunctionDef

_MOST_TARGETS = 20  # of one assignment, since each gets a copy of the value
_NEW_CONTAINERS = frozenset({"List", "Dict", "Set", "comprehension", "Add", "Mult"})
_CONTAINER_CALLS = ("list", "dict", "set", "sorted")
_CHANGING_METHODS = frozenset(
    {"append", "extend", "insert", "remove", "pop", "sort", "reverse", "clear"}
    | {"add", "discard", "update", "setdefault"}
)


@dataclass(eq=False, slots=True)
class Step:
    kind: Kind
    term: Term
    lines: frozenset[int]  # its own, and those of any steps that were folded into it
    binds: tuple[str, ...] = ()
    body: list["Step"] = field(default_factory=list)
    orelse: list["Step"] = field(default_factory=list)
    parameters: tuple[str, ...] = ()


def walk(block: Iterable[Step]) -> Iterator[Step]:
    """Every step at any depth, in the order written."""
    waiting = list(block)[::-1]
    while waiting:
        step = waiting.pop()
        yield step
        if step.body or step.orelse:
            waiting += reversed(step.body + step.orelse)


def steps_of(statements: Sequence[ast.stmt]) -> list[Step]:
    return _StatementReader().block(statements)


class _StatementReader:
    """Reads the statements of one function, or of the top level."""

    def __init__(self) -> None:
        self._outer: dict[str, Term] = {}  # for the names declared `global` or `nonlocal`
        self._containers: set[str] = set()  # the names of lists, sets and dicts made here
        self._tuples: dict[str, Term] = {}  # those written out, by the name that each was given

    def block(self, statements: Sequence[ast.stmt]) -> list[Step]:
        steps: list[Step] = []
        for node in statements:
            steps += self._simple(node) if not hasattr(node, "body") else self._compound(node)
        return steps

    def _term(self, node: ast.AST | None) -> Term:
        term = term_of(node)
        return normal_expressions.substitute(term, self._outer) if self._outer else term

    def _simple(self, node: ast.stmt) -> list[Step]:
        lines = _lines(node, node)
        match node:
            case ast.Assign(targets, value):
                steps = []
                for target in targets[:_MOST_TARGETS]:
                    steps += self._assignment(target, self._term(value), lines)
                return steps
            case ast.AnnAssign(target, _, ast.expr() as value):
                return self._assignment(target, self._term(value), lines)
            case ast.AugAssign(target, operator, value):
                result = make(type(operator).__name__, self._term(target), self._term(value))
                return self._assignment(target, result, lines)
            case ast.Expr(value):
                return [self._effect(self._term(value), lines)]
            case ast.Return(value):
                return [Step("return", self._term(value), lines)]
            case ast.Raise(error):
                return [Step("raise", self._term(error), lines)]
            case ast.Break():
                return [Step("break", NONE, lines)]
            case ast.Continue():
                return [Step("continue", NONE, lines)]
            case ast.Assert(test):
                return [Step("effect", make("assert", self._term(test)), lines)]
            case ast.Delete(targets):
                items = [target for target in targets if not isinstance(target, ast.Name)]
                return [Step("effect", make("delete", self._term(item)), lines) for item in items]
            case ast.Global(names) | ast.Nonlocal(names):
                self._outer |= dict.fromkeys(names, Term("outer"))
            case ast.Match(subject, cases):
                return [self._case(self._term(subject), case) for case in cases]
        return []

    def _compound(self, node: ast.stmt) -> list[Step]:
        match node:
            case ast.If(test, body, orelse):
                branches = self.block(body), self.block(orelse)
                return [Step("if", self._term(test), _lines(node, test), (), *branches)]
            case ast.For(target, source, body, orelse) | ast.AsyncFor(target, source, body, orelse):
                return [self._for(target, source, body, _lines(node, source)), *self.block(orelse)]
            case ast.While(test, body, orelse):
                loop = Step("while", self._term(test), _lines(node, test), (), self.block(body))
                return [loop, *self.block(orelse)]
            case ast.With(items, body) | ast.AsyncWith(items, body):
                steps = self.block(body)
                for item in reversed(items):
                    opened, names = item.context_expr, bound_names(item.optional_vars)
                    steps = [Step("with", self._term(opened), _lines(node, opened), names, steps)]
                return steps
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                function = Step("function", NONE, frozenset({node.lineno}), (node.name,))
                function.body = steps_of(node.body)
                function.parameters = parameter_names(node.args)
                return [function]
            case ast.Try(body, handlers, orelse, finalbody):
                attempt = Step("try", NONE, frozenset({node.lineno}), (), self.block(body + orelse))
                attempt.orelse = [self._handler(handler) for handler in handlers]
                return [attempt, *self.block(finalbody)]
        return self.block(getattr(node, "body", []))

    def _for(
        self, target: ast.expr, source: ast.expr, body: Sequence[ast.stmt], lines: frozenset[int]
    ) -> Step:
        """A loop binds one name. If it unpacks its items, that is done in its body."""
        if isinstance(target, ast.Name):
            item, unpacking = target.id, []
        else:
            item = f"item at {target.lineno}:{target.col_offset}"
            unpacking = self._assignment(target, normal_expressions.name(item), frozenset())
        return Step("for", self._term(source), lines, (item,), unpacking + self.block(body))

    def _handler(self, node: ast.ExceptHandler) -> Step:
        names = (node.name,) if node.name else ()
        lines = frozenset({node.lineno})
        return Step("except", self._term(node.type), lines, names, self.block(node.body))

    def _case(self, subject: Term, case: ast.match_case) -> Step:
        test = make("Eq", subject, self._term(getattr(case.pattern, "value", case.pattern)))
        return Step("if", test, frozenset({case.pattern.lineno}), (), self.block(case.body))

    def _assignment(self, target: ast.expr, value: Term, lines: frozenset[int]) -> list[Step]:
        match target:
            case ast.Name(name) if name not in self._outer:
                if self._is_new_container(value):
                    self._containers.add(name)
                if value.kind == "Tuple":
                    self._tuples[name] = value
                return [Step("assign", value, lines, (name,))]
            case ast.Tuple(targets) | ast.List(targets):
                steps = []
                for index, inner in enumerate(targets[:_MOST_TARGETS]):
                    part = make("Subscript", value, normal_expressions.integer(index))
                    steps += self._assignment(inner, part, lines)
                return steps
            case ast.Starred(inner):
                return self._assignment(inner, value, lines)
        store = make("store", self._term(target), value)
        match target:
            case ast.Subscript(ast.Name(name)) if name in self._containers:
                return [Step("assign", store, lines, (name,))]
        return [Step("effect", store, lines)]

    def _is_new_container(self, value: Term) -> bool:
        if value.kind == "name":
            return value.text in self._containers
        if value.kind == "Subscript":  # as in `pair = [], []` and then `a, b = pair`
            return normal_expressions.substitute(value, self._tuples).kind in _NEW_CONTAINERS
        return value.kind in _NEW_CONTAINERS or normal_expressions.is_call(value, *_CONTAINER_CALLS)

    def _effect(self, call: Term, lines: frozenset[int]) -> Step:
        """A change to a container that was made here counts as a new value for its name."""
        if call.kind != "Call" or call.parts[0].kind != "Attribute":
            return Step("effect", call, lines)
        method, *arguments = call.parts
        owner = method.parts[0]
        is_ours = owner.kind == "name" and owner.text in self._containers
        if not is_ours or method.text not in _CHANGING_METHODS:
            return Step("effect", call, lines)
        if method.text == "append":
            call = make("Add", owner, make("List", *arguments))
        elif method.text == "extend":
            call = make("Add", owner, *arguments)
        return Step("assign", call, lines, (owner.text,))


def _lines(first: ast.stmt, last: ast.stmt | ast.expr) -> frozenset[int]:
    return frozenset(range(first.lineno, (last.end_lineno or last.lineno) + 1))
