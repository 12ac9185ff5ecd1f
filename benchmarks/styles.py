"""The solutions that generated hand-ins are made from, and ways to vary their text."""

import ast
import re
from functools import cache
from pathlib import Path
from random import Random

from benchmarks import REPOSITORY

_RIGHT_SAMPLE = REPOSITORY / "submissions" / "hw6" / "ada_quill"
_RIGHT_IN_A_SINGLE_CALL = {"mastermind_returns_one_shared_list"}  # which is all that a case makes
_PREFIXES = ("my", "the", "cur", "this", "new", "our", "next", "some")


@cache
def reference(assignment: str, file: str) -> str:
    return body(REPOSITORY / "reference" / assignment / file)


@cache
def variant(assignment: str, name: str) -> str:
    return body(REPOSITORY / "reference" / assignment / "variants" / "right" / f"{name}.py")


@cache
def right_styles(file: str) -> list[str]:
    """Whole versions of one of hw6's files."""
    variants = [body(path) for path in _variants("right", file)]
    return [reference("hw6", file), body(_RIGHT_SAMPLE / file), *filter(_is_python3, variants)]


@cache
def wrong_styles(file: str) -> list[str]:
    """Versions with wrong answers. Those that only break a design rule are left out."""
    paths = [path for path in _variants("wrong", file) if "# fails:" in path.read_text("utf-8")]
    paths = [path for path in paths if path.stem not in _RIGHT_IN_A_SINGLE_CALL]
    return [overlay(reference("hw6", file), body(path)) for path in paths]


@cache
def hw4_styles() -> list[str]:
    """Each way to represent a word, with each way to write the rest."""
    folder = REPOSITORY / "reference" / "hw4" / "variants" / "right"
    words = sorted(path.stem for path in folder.glob("words_*.py"))
    rest = sorted(path.stem for path in folder.glob("*.py") if path.stem not in words)
    base = reference("hw4", "hw4.py")
    return [
        overlay(overlay(base, variant("hw4", word)), variant("hw4", other))
        for word in words
        for other in rest
    ]


def overlay(base: str, patch: str) -> str:
    """`base` without the functions that `patch` defines, and then `patch`."""
    patched = functions_in(patch)
    lines = base.splitlines(keepends=True)
    for node in reversed(ast.parse(base).body):
        if isinstance(node, ast.FunctionDef) and node.name in patched:
            del lines[node.lineno - 1 : node.end_lineno]
    return re.sub(r"\n{4,}", "\n\n\n", "".join(lines).strip() + "\n\n\n" + patch)


def overlay_in_place(base: str, patch: str) -> str:
    """The same, but with `patch` above the game, where a student writes their answers."""
    without, _, _ = overlay(base, patch).rpartition(patch)
    answers, mark, game = without.partition("# The game.")
    return f"{answers}{patch}\n\n{mark}{game}"


def functions_in(text: str) -> set[str]:
    return {node.name for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)}


def rename_variables(text: str, random: Random) -> str:
    uses = _variable_uses(text)
    names = {name: f"{random.choice(_PREFIXES)}_{name}" for _, _, name in uses}
    lines = text.encode().splitlines(keepends=True)  # the parser counts columns in bytes
    for row, column, name in uses:
        line = lines[row - 1]
        lines[row - 1] = line[:column] + names[name].encode() + line[column + len(name) :]
    return b"".join(lines).decode()


@cache
def _variable_uses(text: str) -> list[tuple[int, int, str]]:
    """The places of names that only ever stand for functions' own variables, last first."""
    tree = ast.parse(text)
    local, fixed = set[str](), set[str]()
    for statement in tree.body:
        stored = {name.id for name in _names(statement) if isinstance(name.ctx, ast.Store)}
        (local if isinstance(statement, ast.FunctionDef) else fixed).update(stored)
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            fixed.add(node.arg)
        elif isinstance(node, ast.FunctionDef | ast.ClassDef | ast.alias):
            fixed.add(node.name)
        elif isinstance(node, ast.Global | ast.Nonlocal):
            fixed.update(node.names)
        elif isinstance(node, ast.JoinedStr):  # places in f-strings are unreliable before 3.12
            fixed.update(name.id for name in _names(node))
    free = local - fixed
    uses = [(name.lineno, name.col_offset, name.id) for name in _names(tree) if name.id in free]
    return sorted(uses, reverse=True)


def _names(tree: ast.AST) -> list[ast.Name]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.Name)]


def _variants(kind: str, file: str) -> list[Path]:
    paths = sorted((REPOSITORY / "reference" / "hw6" / "variants" / kind).glob("*.py"))
    return [path for path in paths if path.read_text("utf-8").startswith(f"# file: {file}\n")]


def body(path: Path) -> str:
    """The file without its opening comment, which names its author or its purpose."""
    return re.sub(r"\A(#.*\n)*\s*", "", path.read_text("utf-8"))


def _is_python3(text: str) -> bool:
    try:
        ast.parse(text)
    except SyntaxError:
        return False
    return "xrange" not in text
