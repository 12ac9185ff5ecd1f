"""The syntax tree of one logical line, and how to put other code in the place of a node."""

import ast
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from grader.repair.drafts import opens_block, words

PRIMARY = 12  # the precedence of a name, a call, a subscript or anything in brackets
_LONGEST_PARSED = 3000  # characters; this process has no limits to stop a hostile line
_PRECEDENCE: dict[type[ast.AST], int] = {
    **dict.fromkeys((ast.Lambda, ast.IfExp, ast.NamedExpr, ast.Yield), 1),
    ast.Or: 2,
    ast.And: 3,
    ast.Not: 4,
    ast.Compare: 5,
    **dict.fromkeys((ast.BitOr, ast.BitXor, ast.BitAnd, ast.LShift, ast.RShift), 6),
    **dict.fromkeys((ast.Add, ast.Sub), 7),
    **dict.fromkeys((ast.Mult, ast.MatMult, ast.Div, ast.FloorDiv, ast.Mod), 8),
    **dict.fromkeys((ast.UAdd, ast.USub, ast.Invert), 9),
    ast.Pow: 10,
}


class Site(NamedTuple):
    """A node, and where it stands in its line's code."""

    node: ast.AST
    parent: ast.AST
    field: str  # of the parent, that holds it
    start: int
    end: int


class Splice(NamedTuple):
    start: int
    end: int
    text: str

    def applied(self, code: str) -> str:
        return code[: self.start] + self.text + code[self.end :]


def parsed(text: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


@lru_cache(maxsize=1 << 14)
def tree_of(code: str) -> ast.Module | None:
    """A clause is read as an `if`, spelt so that every column stays the same."""
    if len(code) > _LONGEST_PARSED:
        return None
    keyword = words(code)[0]
    text = {"elif": "if  " + code[4:], "else": "if 1" + code[4:]}.get(keyword, code)
    tree = parsed(f"{text} pass" if opens_block(code) else text)
    if tree and keyword == "else" and isinstance(tree.body[0], ast.If):
        return ast.Module(tree.body[0].body, [])
    return tree


@lru_cache(maxsize=1 << 14)
def sites_of(code: str) -> tuple[Site, ...]:
    """Every expression and statement of a line, outermost first."""
    tree = tree_of(code)
    pending: list[ast.AST] = [tree] if tree else []
    sites = []
    for parent in pending:
        for field, node in children(parent):
            if not isinstance(node, ast.JoinedStr):  # before 3.12, its pieces have no true places
                pending.append(node)
            if isinstance(node, ast.expr | ast.stmt):
                sites.append(Site(node, parent, field, *span(code, node)))
    return tuple(site for site in sites if site.end <= len(code))


def children(parent: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    for field, content in ast.iter_fields(parent):
        for node in content if isinstance(content, list) else [content]:
            if isinstance(node, ast.AST):
                yield field, node


@lru_cache(maxsize=1 << 14)
def names_bound(code: str) -> tuple[str, ...]:
    """In the order of writing, so that a definition's name is followed by its parameters."""
    tree = tree_of(code)
    names = []
    for node in ast.walk(tree) if tree else ():
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.append(node.name)
        elif isinstance(node, ast.arg):
            names.append(node.arg)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.append(node.id)
        elif isinstance(node, ast.alias):
            names.append(node.asname or node.name.partition(".")[0])
    return tuple(dict.fromkeys(names))


@lru_cache(maxsize=1 << 14)
def names_read(code: str) -> frozenset[str]:
    tree = tree_of(code)
    nodes = ast.walk(tree) if tree else ()
    return frozenset(node.id for node in nodes if isinstance(node, ast.Name))


def span(code: str, node: ast.expr | ast.stmt) -> tuple[int, int]:
    start = _offset(code, node.lineno, node.col_offset)
    return start, _offset(code, node.end_lineno or 1, node.end_col_offset or 0)


def _offset(code: str, row: int, column: int) -> int:
    """A tree's columns count bytes."""
    if row == 1 and code.isascii():
        return column
    *above, last = code.split("\n")[:row]
    before = (last + " pass").encode("utf-8", "replace")[:column]
    return sum(map(len, above)) + len(above) + len(before.decode("utf-8", "replace"))


def precedence(node: ast.AST) -> int:
    return _PRECEDENCE.get(type(getattr(node, "op", node)), PRIMARY)


def replacing(code: str, site: Site, text: str, binds: int = PRIMARY) -> Splice:
    """`text`, whose precedence is `binds`, in brackets if its new place needs them."""
    is_base = site.field == "value" and isinstance(site.parent, ast.Attribute | ast.Subscript)
    around = precedence(site.parent)
    needs_brackets = binds < precedence(site.node) and (is_base or binds <= around < PRIMARY)
    has_brackets = code[: site.start].endswith("(") and code[site.end :].startswith(")")
    return Splice(
        site.start, site.end, f"({text})" if needs_brackets and not has_brackets else text
    )
