"""Reads the Python inside a spec. Nothing is run; a faulty snippet raises SyntaxError."""

import ast
import re
import warnings
from functools import lru_cache
from types import CodeType
from typing import Any

from grader.spec.model import Loop
from grader.spec.wording import quoted


def refusal(cause: str, line: int = 1) -> SyntaxError:
    return SyntaxError(cause, (None, line, None, None))


def compiled(source: str, mode: str = "exec") -> CodeType:
    code: CodeType = _compile(source, mode, flags=0)
    return code


def parse(source: str, mode: str = "exec") -> ast.AST:
    compiled(source, mode)  # the parser alone lets through a stray `yield` or `return`
    tree: ast.AST = _compile(source, mode, ast.PyCF_ONLY_AST)
    return tree


def _compile(source: str, mode: str, flags: int) -> Any:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return compile(source, "<spec>", mode, flags, dont_inherit=True)
    except SyntaxError as error:
        cause, line = error.msg, error.lineno or 1
    except ValueError as error:
        cause, line = str(error), 1
    except (RecursionError, MemoryError):
        cause, line = "it is nested too deeply", 1
    lines = source.split("\n")
    line = min(line, len(lines))
    if "unterminated string" in cause and mode == "eval":
        cause = "a string is left open. YAML drops all after ` #` unless the value is in quotes"
    stop = "" if cause.endswith("?") else "."
    raise refusal(f"{quoted(lines[line - 1].strip())} is not valid Python: {cause}{stop}", line)


def expression(text: str) -> str:
    compiled(text.strip(), "eval")
    return text.strip()


def statements(text: str) -> str:
    compiled(text)
    return text


def validator(text: str) -> str:
    """An expression that is able to refuse."""
    if re.match(r"(assert|def|for|if|return)\b", text.strip()):
        raise refusal(
            "Write one expression, like `result > 0`. Put statements in a function of "
            "support.py, and call it: `is_right(result)`."
        )
    match _body(text):
        case ast.Lambda():
            raise refusal("Leave out the `lambda`: `result`, `output` and `expected` are given.")
        case ast.Tuple():
            raise refusal(
                "A tuple counts as true, so any answer would pass. "
                "To give a reason, write `CONDITION or 'The reason.'`"
            )
        case ast.List() | ast.ListComp() | ast.GeneratorExp() | ast.Set() | ast.SetComp():
            raise refusal(
                "This counts as true even if its items are false, so wrong answers would pass. "
                "Put it inside `all(...)`."
            )
    return text.strip()


def typed_input(text: str) -> str:
    """An expression for a string or a list of lines."""
    advice = "Write what is typed as a list of strings: `['Jo', '12']`."
    try:
        tree = _body(text)
    except SyntaxError as error:
        raise refusal(f"{error.msg} {advice}", error.lineno or 1) from None
    for line in tree.elts if isinstance(tree, ast.List | ast.Tuple) else [tree]:
        if isinstance(line, ast.Constant) and not isinstance(line.value, str):
            raise refusal(f"{quoted(ast.unparse(line))} is not a string. {advice}")
    return text.strip()


def loop(text: str) -> Loop:
    """`NAMES in EXPRESSION`, split where Python's own `for` would split it."""
    text = text.strip()
    words = f" {text} ".replace("\n", " ").replace("\t", " ")
    target = text[: max(words.find(" in "), 0)].strip()
    source = text[len(target) :].strip().removeprefix("in").strip()
    names = _target_names(target)
    if not names or not source:
        raise refusal(f"{quoted(text)} must read `NAMES in EXPRESSION`, like `n in range(10)`.")
    if len(set(names) - {"_"}) < len(names) - names.count("_"):
        raise refusal(f"{quoted(target)} repeats a name. Give each value its own.")
    return Loop(target, tuple(dict.fromkeys(names)), expression(source))


def helper_call(text: str) -> tuple[str, str]:
    """A helper's name, and source for a list of the argument tuples that it must be given."""
    try:
        tree = _body(f"[{text.strip()}\n]")
    except SyntaxError:
        tree = _body(text)  # so that the message quotes what the author wrote
    match tree:
        case ast.List(elts=[ast.Name(id=name)]):
            return name, ""
        case ast.List(elts=[ast.Call(func=ast.Name(id=name), args=arguments, keywords=[])]):
            return name, ast.unparse(ast.List([ast.Tuple(arguments, ast.Load())], ast.Load()))
        case ast.ListComp(elt=ast.Call(func=ast.Name(id=name), args=arguments, keywords=[])):
            calls = ast.ListComp(ast.Tuple(arguments, ast.Load()), tree.generators)
            return name, ast.unparse(calls)
    raise refusal(
        f"{quoted(text)} must be a function's name or one call without keywords: "
        "`area`, `area(shape)` or `area(shape) for shape in shapes`."
    )


def signature(text: str) -> tuple[str, tuple[str, ...]]:
    """A function's name and the type of each parameter."""
    match _body(text):
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
            types = tuple(node.id for node in arguments if isinstance(node, ast.Name))
            if len(types) == len(arguments):
                return name, types
    raise refusal(f"{quoted(text)} must name each parameter's type, like `scale(point, int)`.")


@lru_cache
def free_names(source: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The names that `source` uses without binding them, and those of them that it calls."""
    nodes = list(ast.walk(_compile(source, "exec", ast.PyCF_ONLY_AST)))
    bound = set(map(_bound_name, nodes))
    callees = {id(node.func) for node in nodes if isinstance(node, ast.Call)}
    free = [node for node in nodes if isinstance(node, ast.Name) and node.id not in bound]
    free.sort(key=lambda node: (node.lineno, node.col_offset))
    called = (node for node in free if id(node) in callees)
    return tuple(node.id for node in free), tuple(node.id for node in called)


def _body(text: str) -> ast.expr:
    tree = parse(text.strip(), "eval")
    assert isinstance(tree, ast.Expression)
    return tree.body


@lru_cache
def _target_names(target: str) -> tuple[str, ...]:
    try:
        tree = parse(f"for {target} in (): pass")
    except SyntaxError:
        return ()
    match tree:
        case ast.Module(body=[ast.For(target=pattern)]):
            nodes = [node for node in ast.walk(pattern) if isinstance(node, ast.expr)]
            if all(
                isinstance(node, ast.Name | ast.Tuple | ast.List | ast.Starred) for node in nodes
            ):
                nodes.sort(key=lambda node: (node.lineno, node.col_offset))
                return tuple(node.id for node in nodes if isinstance(node, ast.Name))
    return ()


def _bound_name(node: ast.AST) -> str | None:
    match node:
        case ast.Name(ctx=ast.Store()):
            return node.id
        case ast.arg():
            return node.arg
        case ast.alias():
            return node.asname or node.name.partition(".")[0]
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() | ast.ExceptHandler():
            return node.name
    return None
