"""Finds the names through which a file reaches what a rule watches."""

import ast
import importlib
import sys
from collections.abc import Collection, Iterable, Iterator

from grader.spec.constructs import constructs_of

_LITERALS = (ast.List, ast.Tuple, ast.Set, ast.Dict, ast.Constant)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_WAYS_TO_A_MODULE = ("importlib", "import_module", "__import__", "modules")


def imports(statements: Iterable[ast.AST]) -> Iterator[tuple[str, str, str]]:
    """Each import's module, the attribute taken from it, and the name that it binds."""
    for node in statements:
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield alias.name, "", alias.asname or alias.name.partition(".")[0]
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                yield node.module or "", alias.name, alias.asname or alias.name
        else:
            for block in ("body", "orelse", "finalbody", "handlers"):
                yield from imports(getattr(node, block, ()))


def exports(module: str) -> dict[str, str]:
    if module not in sys.stdlib_module_names:
        return {}
    return {name: name for name in dir(importlib.import_module(module)) if name[0] != "_"}


def made_at_top_level(
    statements: Iterable[ast.stmt], watched: Collection[str]
) -> dict[str, list[str]]:
    """For each name of a class, a decorated function or a literal: the constructs that it is."""
    made: dict[str, list[str]] = {}
    for statement in statements:
        maker: ast.AST = statement
        if isinstance(statement, _DEFINITIONS):
            names = [statement.name]
        elif isinstance(statement, ast.Assign) and isinstance(statement.value, _LITERALS):
            names = [target.id for target in statement.targets if isinstance(target, ast.Name)]
            maker = statement.value
        else:
            continue
        constructs = [use for use in constructs_of(maker) if use in watched and use != "def"]
        made |= dict.fromkeys(names, constructs)
    return {name: uses for name, uses in made.items() if uses}


def finds_modules_itself(statements: Iterable[ast.stmt]) -> bool:
    """Whether the file may get hold of a module other than by an `import` statement."""
    for statement in statements:
        for node in ast.walk(statement):
            name = getattr(node, "id", None) or getattr(node, "attr", None)
            if name in _WAYS_TO_A_MODULE:
                return True
    return False
