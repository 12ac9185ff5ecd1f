"""The small changes that can be made within one line."""

import ast
import builtins
import re
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from grader.repair.drafts import DEFINING, is_bare_string, words
from grader.repair.line_syntax_tree import (
    PRIMARY,
    Site,
    Splice,
    children,
    precedence,
    replacing,
    sites_of,
    span,
    tree_of,
)
from grader.verify.operators import mistakes

# Each token may have been meant as any other of its group.
_CONFUSED = (
    ("==", "!=", "<", "<=", ">", ">="),
    ("==", "is", "in"),
    ("+", "-", "*"),
    ("/", "//", "%"),
    ("=", "+=", "-="),
    ("=", "=="),
    ("if", "elif"),
    ("if", "while"),
    ("break", "continue", "pass"),
    ("append", "extend"),
    ("append", "add"),
    ("remove", "pop"),
    ("sort", "reverse"),
    ("lower", "upper"),
    ("list", "tuple", "set", "sorted"),
    ("int", "float", "str"),
    ("True", "False", "None"),
)
_ANY_VALUE = ("list({})", "len({})", "[{}]", "{}[0]", "{}[1]", "{} + 1", "{} - 1")
_ANSWER = ("tuple({})", "sorted({})", "list(set({}))", "{}[::-1]", "bool({})", "''.join({})")
_WRAPPERS = {
    "iter": ("{}[:]", "{}[1:]", "set({})", "range({})", "range(len({}))", "reversed({})"),
    "test": ("not {}",),
    "values": ("not {}",),
    "value": (*_ANSWER, "{}[:]", "set({})", "not {}", "str({})", "int({})"),
    "args": ("set({})", "str({})", "int({})", "{}[:]"),
}
_NEVER_WRAPPED = (ast.Constant, ast.Slice, ast.Starred, ast.Lambda)
LIKELY_CONSTANTS = ("0", "1", "[]", "[[]]", "True", "False")
_PRINT = re.compile(r"print\s*\((.+)\)\Z", re.DOTALL)


class UsableNames(NamedTuple):
    """The names that a change may bring into a line."""

    variables: tuple[str, ...]
    parameters: tuple[str, ...]
    functions: tuple[tuple[str, int], ...]  # the file's own, each with its number of parameters
    constants: tuple[str, ...]  # the file's top-level variables

    @property
    def converters(self) -> list[str]:
        return [name for name, parameters in self.functions if parameters == 1]


@lru_cache(maxsize=1 << 10)
def line_edits(code: str, scope: UsableNames) -> tuple[str, ...]:
    """Other codes for the line, the likeliest kinds first. Some will not compile."""
    if is_bare_string(code):
        return ()
    if tree_of(code) is None:
        found = [*_syntax_edits(code), *_token_edits(code)]
    elif words(code)[0] in DEFINING:
        found = []
    else:
        found = [*_token_edits(code), *_statement_edits(code, scope)]
        other_names, wrapped = partial(_other_names, scope), partial(_wrapped, scope)
        for edit in (_mutations, other_names, _unwrapped, wrapped):
            for site in sites_of(code):
                found += [splice.applied(code) for splice in edit(code, site)]
        found += [converted(code, name, scope.parameters, scope) for name in scope.converters]
    return tuple(other for other in dict.fromkeys(found) if other != code and words(other))


@lru_cache(maxsize=1 << 10)
def one_token_edits(code: str) -> tuple[str, ...]:
    """The few that change only an operator or a number."""
    if is_bare_string(code) or words(code)[0] in DEFINING:
        return ()
    found = list(_token_edits(code))
    for site in sites_of(code):
        if isinstance(site.node, ast.Constant | ast.BoolOp):
            found += [splice.applied(code) for splice in _mutations(code, site)]
    return tuple(other for other in dict.fromkeys(found) if other != code)


def converted(code: str, function: str, names: tuple[str, ...], scope: UsableNames) -> str:
    """With `function` around each use of these names, unless the file's own function gets it."""
    own = dict(scope.functions)
    for site in sorted(sites_of(code), key=lambda site: -site.start):
        if _is_read(site) and isinstance(site.node, ast.Name) and site.node.id in names:
            callee = getattr(getattr(site.parent, "func", None), "id", "")
            if site.field != "args" or callee not in own:
                code = Splice(site.start, site.end, f"{function}({site.node.id})").applied(code)
    return code


def _token_places(code: str) -> Iterator[tuple[str, int, int]]:
    end = 0
    for word in words(code):
        start = code.index(word, end)
        end = start + len(word)
        yield word, start, end


def _token_edits(code: str) -> Iterator[str]:
    for word, start, end in _token_places(code):
        for group in _CONFUSED:
            for other in group if word in group else ():
                if other.isalpha() and not word.isalpha():
                    yield f"{code[:start].rstrip()} {other} {code[end:].lstrip()}"
                else:
                    yield Splice(start, end, other).applied(code)


def _syntax_edits(code: str) -> Iterator[str]:
    yield f"{code}:"
    yield re.sub(r"\Aelse\s+if\b", "elif", code)
    yield re.sub(r"\Aprint\s+(.+)", r"print(\1)", code)
    for _, start, end in _token_places(code):
        yield Splice(start, end, "").applied(code).strip()
        for missing in ")],:":
            yield Splice(end, end, missing).applied(code)


def _statement_edits(code: str, scope: UsableNames) -> Iterator[str]:
    if printed := _PRINT.match(code):
        yield f"return {printed[1]}"
    if code == "return":
        yield from (f"return {value}" for value in (*scope.variables, *LIKELY_CONSTANTS))
    if words(code)[0] == "elif" and code.endswith(":"):
        yield "else:"
    for site in sites_of(code):
        if isinstance(site.node, ast.Expr):  # a value that was thrown away
            for start in ("return", *(f"{name} =" for name in scope.variables)):
                yield Splice(site.start, site.start, f"{start} ").applied(code)
        elif isinstance(site.node, ast.Assign | ast.AugAssign | ast.Return) and site.node.value:
            value = code[slice(*span(code, site.node.value))]
            if isinstance(site.node.value, ast.Call):  # such as `items = items.sort()`
                yield Splice(site.start, site.end, value).applied(code)
            yield Splice(site.start, site.end, f"return {value}").applied(code)


def _mutations(code: str, site: Site) -> Iterator[Splice]:
    """A mistake that `verify` would make is often one that undoes the student's."""
    by_node = {id(other.node): other for other in sites_of(code)}
    for old, new in mistakes(site.node):
        place = by_node.get(id(old))
        # `if False:` would pass for a small change, and teach nothing.
        is_switch = isinstance(new, ast.Constant) and not isinstance(old, ast.Constant)
        if place and not is_switch and not isinstance(new, ast.Pass):
            yield replacing(code, place, ast.unparse(new), precedence(new))


def _other_names(scope: UsableNames, code: str, site: Site) -> Iterator[Splice]:
    node = site.node
    others: tuple[str, ...] = ()
    if isinstance(node, ast.Name) and site.field == "func" and isinstance(site.parent, ast.Call):
        if not hasattr(builtins, node.id):
            given = len(site.parent.args)
            others = tuple(name for name, parameters in scope.functions if parameters == given)
    elif isinstance(node, ast.Name):
        others = (
            scope.variables if node.id in scope.variables else scope.variables + scope.constants
        )
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        others = scope.variables + scope.constants
    elif isinstance(node, ast.Constant):
        others = scope.variables
    if isinstance(site.parent, ast.Return | ast.Assign) and site.field == "value":
        others += LIKELY_CONSTANTS + scope.variables
    yield from (Splice(site.start, site.end, other) for other in others)


def _unwrapped(code: str, site: Site) -> Iterator[Splice]:
    node, text = site.node, code[site.start : site.end]
    if isinstance(node, ast.Call | ast.Subscript | ast.BinOp | ast.List | ast.Tuple | ast.IfExp):
        for field, inner in children(node):
            if isinstance(inner, ast.expr) and field not in ("func", "slice", "test"):
                yield replacing(code, site, code[slice(*span(code, inner))], precedence(inner))
    if isinstance(node, ast.Tuple | ast.GeneratorExp) and text.startswith("("):
        yield Splice(site.start, site.end, f"[{text[1:-1].rstrip(', ')}]")
    if isinstance(node, ast.Tuple) and len(node.elts) == 2:
        first, second = (code[slice(*span(code, item))] for item in node.elts)
        yield Splice(site.start, site.end, f"({second}, {first})")
    if isinstance(node, ast.Attribute) and site.field != "func":
        yield Splice(site.end, site.end, "()")
    if isinstance(node, ast.Call) and re.search(r"\bsort", text) and "reverse" not in text:
        comma = ", " if node.args or node.keywords else ""
        yield Splice(site.end - 1, site.end - 1, f"{comma}reverse=True")


def _wrapped(scope: UsableNames, code: str, site: Site) -> Iterator[Splice]:
    node, text = site.node, code[site.start : site.end]
    if not _is_read(site) or isinstance(node, _NEVER_WRAPPED) or isinstance(site.parent, ast.Expr):
        return
    is_base = isinstance(site.parent, ast.Attribute | ast.Subscript) and site.field == "value"
    forms = [] if is_base else list(_WRAPPERS.get(site.field, ()))
    if site.field == "test":
        forms += [f"not {name} or {{}}" for name in scope.parameters]
        forms += [f"{name} and {{}}" for name in scope.parameters]
    elif site.field != "values":
        forms += [f"{name}({{}})" for name in scope.converters]
        forms += _ANY_VALUE
    for form in forms:
        is_enclosed = "({})" in form or "[{}]" in form
        binds = _binds(form)
        is_bare_tuple = isinstance(node, ast.Tuple) and not text.startswith("(")
        needs_brackets = not is_enclosed and precedence(node) < min(binds, PRIMARY)
        inner = f"({text})" if needs_brackets or is_bare_tuple else text
        yield replacing(code, site, form.replace("{}", inner), binds)


def _is_read(site: Site) -> bool:
    is_stored = isinstance(getattr(site.node, "ctx", None), ast.Store | ast.Del)
    return isinstance(site.node, ast.expr) and not is_stored and site.field != "func"


@lru_cache(maxsize=1 << 10)
def _binds(form: str) -> int:
    return precedence(ast.parse(form.replace("{}", "x"), mode="eval").body)
