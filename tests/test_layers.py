"""Imports point one way: up the table of packages in docs/architecture.md."""

import ast
import re
from collections import Counter


def layers(repository):
    text = (repository / "docs/architecture.md").read_text("utf-8")
    table = text.partition("## Packages")[2].partition("\n## ")[0]
    rows = [line.split("|")[1] for line in table.splitlines() if line.startswith("| `")]
    return {name: rank for rank, row in enumerate(rows) for name in re.findall(r"`(\w+)`", row)}


def imports(repository):
    for path in (repository / "grader").rglob("*.py"):
        package = path.relative_to(repository / "grader").parts[0].removesuffix(".py")
        if package not in ("__init__", "__main__", "template"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("grader."):
                    yield package, node.module.split(".")[1]


def test_a_package_imports_only_from_rows_above_its_own(repository):
    rank = layers(repository)
    upward = {
        (package, imported)
        for package, imported in imports(repository)
        if package != imported and rank[imported] >= rank[package]
    }
    assert upward == set()


def test_one_name_means_one_class(repository):
    names = Counter(
        name
        for path in (repository / "grader").rglob("*.py")
        for name in re.findall(r"^class (\w+)", path.read_text("utf-8"), re.MULTILINE)
    )
    assert [name for name, count in names.items() if count > 1] == []
