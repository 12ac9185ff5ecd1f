"""Makes the mutants of one file: copies with one small mistake each, in the author's layout."""

import ast
import copy
import difflib
import warnings
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass

from grader.verify.operators import mistakes

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)

# What no test can be expected to see.
_UNSEEN_FIELDS = ("annotation", "returns", "decorator_list", "exc", "cause", "pattern")


@dataclass(frozen=True)
class Mutation:
    """What tells one mutant from all others, whatever the layout of the file."""

    file: str
    function: str
    before: str  # a simple statement, or an expression in the head of a compound one
    after: str
    occurrence: int = 1  # among the function's changes that read the same


@dataclass(frozen=True)
class Mutant:
    change: Mutation
    line: int
    text: str  # of the whole file
    tripwire: str  # the file, made to raise where the mistake is


def mutate(
    file: str, text: str, function: str, root: ast.stmt, spared: Container[ast.AST] = ()
) -> Iterator[Mutant]:
    """`root` is the statement of `text` that defines `function`. `spared` is left alone."""
    occurrences = Counter[tuple[str, str]]()
    made = {ast.dump(ast.parse(text))}
    for node, unit in _sites(root, None):
        for old, new in mistakes(node):
            if old in spared:
                continue
            whole = unit or old
            edited = copy.deepcopy(whole, {id(old): new})
            shape, mutated = _rewritten(text, whole, edited, old, new)
            if shape and shape not in made:
                made.add(shape)
                wording = normal(ast.unparse(whole)), normal(ast.unparse(edited))
                occurrences[wording] += 1
                change = Mutation(file, function, *wording, occurrences[wording])
                yield Mutant(change, _span(old)[0], mutated, _spliced(text, whole, "(1 // 0)"))


def normal(code: str) -> str:
    """The same text for the same code, however it was laid out."""
    return ast.unparse(ast.parse(code.strip()))


def difference(text: str, mutant: Mutant) -> str:
    """The lines that change, between their neighbours."""
    lines = difflib.unified_diff(text.split("\n"), mutant.text.split("\n"), n=1, lineterm="")
    return "\n".join(line for line in list(lines)[2:] if not line.startswith("@@"))


def is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _sites(node: ast.AST, unit: ast.AST | None) -> Iterator[tuple[ast.AST, ast.AST | None]]:
    """Each node, with the simple statement or the outermost expression that holds it."""
    if is_docstring(node) or isinstance(node, ast.Assert):
        return
    if isinstance(node, ast.keyword) and node.arg == "strict":
        return  # an assertion too
    compound = hasattr(node, "body") or hasattr(node, "cases")
    if unit is None and (
        isinstance(node, ast.expr) or (isinstance(node, ast.stmt) and not compound)
    ):
        unit = node
    yield node, unit
    if isinstance(node, ast.Call) and ast.unparse(node.func) == "input":
        return  # prompts are not compared
    if isinstance(node, ast.JoinedStr):
        return  # before Python 3.12, its pieces do not know where they stand
    for field, content in ast.iter_fields(node):
        if field not in _UNSEEN_FIELDS:
            for child in content if isinstance(content, list) else [content]:
                if isinstance(child, ast.AST):
                    yield from _sites(child, unit)


def _rewritten(
    text: str, whole: ast.AST, edited: ast.AST, old: ast.AST, new: ast.AST
) -> tuple[str, str]:
    """The mutant's shape and its text, with no more retyped and no more brackets than need be."""
    brackets = "{}" if isinstance(edited, ast.stmt) else "({})"
    safest = _spliced(text, whole, brackets.format(ast.unparse(edited)))
    shape = _shape(safest)
    neater = (_spliced(text, old, form.format(ast.unparse(new))) for form in ("{}", "({})"))
    return shape, next((neat for neat in neater if _shape(neat) == shape), safest)


def _shape(text: str) -> str:
    """Empty for what is not Python."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.dump(ast.parse(text))
    except SyntaxError:
        return ""


def _spliced(text: str, node: ast.AST, code: str) -> str:
    line, column, end_line, end_column = _span(node)
    lines = text.encode().split(b"\n")  # columns count bytes
    joined = lines[line - 1][:column] + code.encode() + lines[end_line - 1][end_column:]
    return b"\n".join([*lines[: line - 1], joined, *lines[end_line:]]).decode()


def _span(node: ast.AST) -> tuple[int, int, int, int]:
    fields = vars(node)
    return fields["lineno"], fields["col_offset"], fields["end_lineno"], fields["end_col_offset"]
