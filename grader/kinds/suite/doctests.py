"""Reads examples in doctest's syntax, from a session or from a starter's docstrings."""

import ast
import doctest
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.kinds.suite.examples import PromptCase, SuiteExample, UnreadableSuite

_DOCUMENTED = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_LINE_IN_MESSAGE = re.compile(r"line (\d+) of the (?:docstring|doctest) for \S+ ")


def examples_in(session: str, line: int, flags: int = 0) -> tuple[SuiteExample, ...]:
    """`line` is where the session starts in its file."""
    try:
        found = doctest.DocTestParser().get_examples(textwrap.dedent(session), "test")
    except ValueError as error:
        within = _LINE_IN_MESSAGE.match(str(error))
        cause = _LINE_IN_MESSAGE.sub("This line of the test ", str(error))
        raise UnreadableSuite(f"{cause}.", line + (int(within[1]) - 1 if within else 0)) from None
    examples = []
    for each in found:
        own = flags
        for flag, is_on in each.options.items():
            own = own | flag if is_on else own & ~flag
        if not own & doctest.SKIP:
            examples.append(SuiteExample(each.source, each.want, each.exc_msg or "", own))
    return tuple(examples)


def docstring_cases(tree: ast.Module, functions: Sequence[str]) -> list[PromptCase]:
    """A case for each docstring with examples: of those functions and classes, or else of all."""
    flags = _option_flags(tree)
    cases: dict[str, PromptCase] = {}
    for name, node in [("module", tree), *_documented(tree, "")]:
        docstring = ast.get_docstring(node, clean=False)
        if docstring and (not functions or name.partition(".")[0] in functions):
            line = node.body[0].lineno
            if examples := examples_in(docstring, line, flags):
                # A property's setter has its getter's name.
                earlier = cases.get(name, PromptCase(name, (), line=line))
                cases[name] = replace(earlier, examples=earlier.examples + examples)
    return list(cases.values())


def _documented(
    owner: ast.Module | ast.ClassDef, prefix: str
) -> Iterator[tuple[str, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef]]:
    for node in owner.body:
        if isinstance(node, _DOCUMENTED):
            yield prefix + node.name, node
        if isinstance(node, ast.ClassDef):
            yield from _documented(node, f"{prefix}{node.name}.")


def _option_flags(tree: ast.Module) -> int:
    """Those with which the file runs its own doctests."""
    flags = 0
    for node in ast.walk(tree):
        if isinstance(node, ast.keyword) and node.arg == "optionflags":
            for word in re.findall(r"\w+", ast.unparse(node.value)):
                flags |= doctest.OPTIONFLAGS_BY_NAME.get(word, 0)
    return flags
