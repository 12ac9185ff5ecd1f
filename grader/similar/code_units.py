"""Cuts code into pieces (functions, methods, top-level statements) and describes each."""

import ast
import contextlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from grader.similar.expressions import parameter_names
from grader.similar.features import StatementFeatures, Vocabulary, statements_of
from grader.similar.flow import names_read, simplified
from grader.similar.normal_expressions import ITEM, Term, is_literal
from grader.similar.normal_statements import Function, Step, steps_of, walk
from grader.similar.parsing import statements_in

_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Piece:
    file: str
    name: str  # what other code calls it, or its class, by; empty if it runs in any case
    title: str  # of a function or method; empty for top-level code
    lines: range
    reads: frozenset[str]
    statements: tuple[StatementFeatures, ...]

    @property
    def features(self) -> frozenset[int]:
        return frozenset().union(*[statement.features for statement in self.statements])


def pieces_of(texts: Mapping[str, str]) -> list[Piece]:
    """`texts` are the files of one hand-in, by path."""
    modules = {path: statements_in(text) for path, text in texts.items()}
    vocabulary = _vocabulary([node for module in modules.values() for node in module])
    pieces: list[Piece] = []
    for path, module in modules.items():
        pieces += _File(path, texts[path], module, vocabulary).pieces()
    return pieces


class _File:
    def __init__(
        self, path: str, text: str, module: Sequence[ast.stmt], vocabulary: Vocabulary
    ) -> None:
        self._path = path
        self._lines = text.split("\n")
        self._vocabulary = vocabulary
        self._functions: list[tuple[str, Function]] = []  # each with its class's name, if any
        self._top_level: list[Step] = []
        self._sort(module, owner="")
        self._constants = _constants(self._top_level, module)

    def pieces(self) -> list[Piece]:
        found: list[Piece] = []
        for owner, function in self._functions:
            with contextlib.suppress(RecursionError):
                found.append(self._function(owner, function))
        with contextlib.suppress(RecursionError):
            found += self._top_level_pieces()
        return [piece for piece in found if piece.statements]

    def _sort(self, statements: Sequence[ast.stmt], owner: str) -> None:
        for node in statements:
            function = _as_function(node)
            if function:
                self._functions.append((owner, function))
            elif isinstance(node, ast.ClassDef):
                self._sort(node.body, owner or node.name)
            else:
                with contextlib.suppress(RecursionError):
                    self._top_level += steps_of([node])

    def _function(self, owner: str, node: Function) -> Piece:
        lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
        text = "\n".join(self._lines[lines.start - 1 : lines.stop - 1])
        words = frozenset(_WORD.findall(text))
        constants = frozenset(
            (name, self._constants[name]) for name in words & self._constants.keys()
        )
        function = _FunctionText(node.name, text, constants, self._vocabulary.within(words), node)
        reads, statements = _described(function)
        return Piece(
            self._path,
            name="" if node.decorator_list and not owner else owner or node.name,
            title=f"{owner}.{node.name}" if owner else node.name,
            lines=lines,
            reads=reads,
            statements=tuple(statement.moved(node.lineno) for statement in statements),
        )

    def _top_level_pieces(self) -> Iterator[Piece]:
        block = simplified(self._top_level, (), top_level=True)
        statements = statements_of(block, "", (), self._vocabulary)
        for step in block:
            inside = list(walk([step]))
            lines = frozenset().union(*[inner.lines for inner in inside])
            assigned = [inner.binds[0] for inner in inside if inner.kind == "assign"]
            is_visible = not assigned or any(inner.kind == "effect" for inner in inside)
            yield Piece(
                self._path,
                name="" if is_visible else assigned[-1],
                title="",
                lines=range(min(lines), max(lines) + 1),
                reads=names_read([step]),
                statements=tuple(statements[inner] for inner in inside),
            )


@dataclass(frozen=True)
class _FunctionText:
    """A function, with all else that decides its features."""

    name: str
    text: str
    constants: frozenset[tuple[str, Term]]
    vocabulary: Vocabulary
    node: Function = field(compare=False)


@lru_cache(maxsize=256)  # most of a class has the starter's functions word for word
def _described(function: _FunctionText) -> tuple[frozenset[str], list[StatementFeatures]]:
    """The names that it reads, and its statements with lines counted from its own first."""
    node = function.node
    parameters = parameter_names(node.args)
    block = [
        Step("assign", value, frozenset(), (name,))
        for name, value in sorted(function.constants)
        if name not in parameters
    ]
    block = simplified(block + steps_of(node.body), parameters, top_level=False)
    statements = statements_of(block, node.name, parameters, function.vocabulary)
    return names_read(block), [each.moved(-node.lineno) for each in statements.values()]


def _as_function(node: ast.stmt) -> Function | None:
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            return node
        case ast.Assign([ast.Name(name)], ast.Lambda(parameters, body)):
            function = ast.parse("def function(): pass").body[0]
            assert isinstance(function, ast.FunctionDef)
            function.name, function.args = name, parameters
            function.body = [ast.copy_location(ast.Return(body), body)]
            return ast.copy_location(function, node)
    return None


def _constants(top_level: Sequence[Step], module: Sequence[ast.stmt]) -> dict[str, Term]:
    """The literals that are given a name once, at the top level."""
    values: dict[str, list[Term]] = {}
    for step in walk(top_level):
        for name in step.binds:
            values.setdefault(name, []).append(step.term if step.kind == "assign" else ITEM)
    for node in _statements_within(module):
        if isinstance(node, ast.Global):
            for name in node.names:
                values.pop(name, None)
    return {
        name: each[0] for name, each in values.items() if len(each) == 1 and is_literal(each[0])
    }


def _vocabulary(module: Sequence[ast.stmt]) -> Vocabulary:
    defined: set[str] = set()
    attributes: set[str] = set()
    imported: dict[str, str] = {}
    for node in module:
        match node:
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)]):
                defined.add(name)
    for inner in _statements_within(module):
        match inner:
            case ast.Import(aliases) | ast.ImportFrom(_, aliases):
                imported |= {alias.asname or alias.name: alias.name for alias in aliases}
            case ast.Assign([ast.Attribute(ast.Name(), name)]) | ast.FunctionDef(name):
                attributes.add(name)
    return Vocabulary(frozenset(defined), frozenset(attributes), frozenset(imported.items()))


def _statements_within(module: Sequence[ast.stmt]) -> Iterator[ast.AST]:
    """Much faster than `ast.walk`, since it does not enter expressions."""
    waiting: list[ast.AST] = list(module)
    while waiting:
        node = waiting.pop()
        yield node
        if hasattr(node, "body"):
            for block in ("body", "orelse", "handlers", "finalbody"):
                waiting += getattr(node, block, ())
