"""Cuts out of a pytest suite's files the tests that stay with the staff."""

import ast
from collections.abc import Iterator, Mapping, Sequence

from grader.kinds.suite.companions import companions, parse, with_settings
from grader.source.text import decode

_Function = ast.FunctionDef | ast.AsyncFunctionDef


def files_for(
    files: Mapping[str, bytes], paths: Sequence[str], public: Sequence[tuple[str, int]]
) -> tuple[tuple[str, ...], dict[str, bytes]]:
    """The test files, and all the files, that these tests need. Each is given by id and line."""
    kept = tuple(path for path in paths if any(id.startswith(f"{path}::") for id, _ in public))

    def read(path: str) -> bytes:
        return _without_others(path, files[path], public) if path in paths else files[path]

    sources = {path: read(path) for path in with_settings(kept, files)}
    return kept, sources | companions(sources, files, read)


def _without_others(path: str, source: bytes, public: Sequence[tuple[str, int]]) -> bytes:
    lines = decode(source).split("\n")
    is_cut = False
    for id, function in _tests(parse(source), path):
        first = min(node.lineno for node in (function, *function.decorator_list))
        last = function.end_lineno or first
        # A class may have inherited it, and then only its line tells.
        own_name = f"::{function.name}"
        if any(
            id == other or (other.endswith(own_name) and first <= line <= last)
            for other, line in public
        ):
            continue
        while first > 1 and lines[first - 2].lstrip().startswith("#"):
            first -= 1
        indent = lines[function.lineno - 1][: function.col_offset]
        lines[first - 1 : last] = [f"{indent}pass", *[""] * (last - first)]
        is_cut = True
    # The byte order mark overrules any coding line.
    return "\n".join(lines).encode("utf-8-sig") if is_cut else source


def _tests(node: ast.AST, id: str) -> Iterator[tuple[str, _Function]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, _Function):
            is_fixture = any("fixture" in ast.unparse(each) for each in child.decorator_list)
            if child.name.startswith("test") and not is_fixture:
                yield f"{id}::{child.name}", child
        elif isinstance(child, ast.ClassDef):
            yield from _tests(child, f"{id}::{child.name}")
        elif isinstance(child, ast.stmt):
            yield from _tests(child, id)
