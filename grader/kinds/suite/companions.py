"""Finds what a suite's code needs: the course's files beside it, modules, and the student's names.

Only files that it mentions go with it, since the spec's folder may hold other tests and answers.
"""

import ast
import builtins
import posixpath
import re
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator
from fnmatch import fnmatchcase

_SETTINGS = ("conftest.py", "__init__.py")
_DOTTED_NAME = re.compile(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)*")
_LONGEST_PATH = 200


def parse(source: str | bytes) -> ast.Module:
    """An empty module for code that is not Python."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source)
    except (SyntaxError, ValueError):
        return ast.Module([], [])


def with_settings(paths: Iterable[str], available: Collection[str]) -> list[str]:
    """These test files, and the files that pytest reads on its way to them."""
    found = [*paths, "pytest.ini"]
    for folder in list(found):
        while folder:
            folder = posixpath.dirname(folder)
            found += [posixpath.join(folder, name) for name in _SETTINGS]
    return [path for path in dict.fromkeys(found) if path in available and path != "__init__.py"]


def companions(
    sources: dict[str, bytes], available: Collection[str], read: Callable[[str], bytes]
) -> dict[str, bytes]:
    """The files that these sources mention, directly or not."""
    found: dict[str, bytes] = {}
    pending = [(path, source) for path, source in sources.items() if path.endswith(".py")]
    for path, source in pending:
        for needed in _mentioned(path, parse(source), available):
            if needed not in found and needed not in sources:
                found[needed] = read(needed)
                if needed.endswith(".py"):
                    pending.append((needed, found[needed]))
    return found


def imported(tree: ast.AST) -> list[str]:
    """`from a import b` gives both `a` and `a.b`, since `b` may be a module."""
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            start = f"{node.module}." if node.module else ""
            names += [node.module or "", *(start + alias.name for alias in node.names)]
    return [name for name in dict.fromkeys(names) if name and not name.endswith("*")]


def named_in_strings(tree: ast.AST, stems: Collection[str]) -> list[str]:
    """The student's modules as `importlib` and `mock.patch` are given them."""
    names = [text for text in strings_in(tree) if _DOTTED_NAME.fullmatch(text)]
    return [name for name in names if not set(name.split(".")).isdisjoint(stems)]


def students_names(tree: ast.AST, stems: Collection[str], *, among_them: bool) -> list[str]:
    """The names that some code takes from the student's module, or finds as it runs among them."""
    names, aliases, bound = [], set(), set(vars(builtins))
    for node in ast.walk(tree):
        match node:
            case ast.ImportFrom(str(module), taken) if module.rpartition(".")[2] in stems:
                # `from src import work` takes a module, unless `work` is in `work`.
                modules = {"*", *stems} - {module.rpartition(".")[2]}
                names += [alias.name for alias in taken if alias.name not in modules]
                among_them |= taken[0].name == "*"
            case ast.alias(name, alias):
                bound.add(alias or name.partition(".")[0])
                if name.rpartition(".")[2] in stems:
                    aliases.add(alias or name)
            case ast.Name(name, ast.Store()) | ast.arg(name):
                bound.add(name)
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.ExceptHandler(_, str(name)):
                bound.add(name)
    aliases.difference_update(names)
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(ast.Name() | ast.Attribute() as owner, name) if aliases:
                if ast.unparse(owner) in aliases:
                    names.append(name)
            case ast.Name(name) if among_them and name not in bound:
                names.append(name)
    return [name for name in dict.fromkeys(names) if not name.startswith("_")]


def _mentioned(path: str, tree: ast.AST, available: Collection[str]) -> Iterator[str]:
    folders = dict.fromkeys(["", posixpath.dirname(path)])
    texts = [text for text in dict.fromkeys(strings_in(tree)) if len(text) < _LONGEST_PATH]
    for name in [*imported(tree), *_plugins(tree)]:
        for folder in folders:
            stem = folder
            for word in name.split("."):
                stem = posixpath.join(stem, word)
                yield from (
                    file for file in (f"{stem}.py", f"{stem}/__init__.py") if file in available
                )
    patterns = [re.sub(r"^(\.\.?/)+", "", text).strip("/") for text in texts]
    patterns = [pattern for pattern in patterns if len(pattern.replace("*", "").strip("/")) > 1]
    for file in available:
        if not file.endswith(".py") and any(_matches(file, pattern) for pattern in patterns):
            yield file


def _matches(file: str, pattern: str) -> bool:
    """Whether it names the file, or a folder that holds it."""
    if "*" not in pattern:
        return f"/{pattern}/" in f"/{file}/"
    return fnmatchcase(f"/{file}", f"*/{pattern}")


def _plugins(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.Assign([ast.Name("pytest_plugins")], value):
                yield from strings_in(value)


def strings_in(tree: ast.AST) -> Iterator[str]:
    """An f-string comes with `*` for each of its fields."""
    for node in ast.walk(tree):
        match node:
            case ast.Constant(str(text)):
                yield text
            case ast.JoinedStr(pieces):
                yield "".join(str(p.value) if isinstance(p, ast.Constant) else "*" for p in pieces)
