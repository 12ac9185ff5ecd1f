"""Reads OK and Otter tests, from a file or from a dictionary. None of their code is run."""

import ast
import re
import textwrap
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from grader.kinds.suite.doctests import examples_in
from grader.kinds.suite.examples import PromptCase, PromptCases, SuiteExample, UnreadableSuite

_TRACEBACK = ("Traceback (most recent call last):", "Traceback (innermost last):")
_LOCKED = re.compile(r"^\s*#\s*locked\b", re.MULTILINE)
_REMARK = re.compile(r"#\s*(explanation|choice):")
_QUESTIONS = ("concept", "wwpp")


def read_ok_file(tree: ast.Module) -> PromptCases | None:
    """None for a file in neither format. Raises Unreadable."""
    assigned: dict[str, ast.expr] = {}
    for statement in tree.body:
        match statement:
            case ast.Assign([ast.Name(name)], value):
                assigned[name] = value
    if any(map(_decorator, tree.body)):
        return _read_functions(tree, assigned)
    test = assigned.get("test")
    keys = [ast.unparse(key) for key in test.keys if key] if isinstance(test, ast.Dict) else []
    if test is None or "'suites'" not in keys:
        return None
    lines = {
        node.value: node.lineno
        for node in ast.walk(test)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }
    return read_ok_test(_literal(test), lines, is_otter="OK_FORMAT" in assigned)


def read_ok_test(
    test: Any, lines: Mapping[str, int] | None = None, *, is_otter: bool = False
) -> PromptCases:
    """`test` is the dictionary with `suites`. `lines` says where each text in it stands."""
    try:
        return _read_suites(test, lines or {}, is_otter)
    except (AttributeError, KeyError, TypeError, ValueError):
        raise UnreadableSuite(
            "This is not in OK's format: `suites` lists dictionaries with `cases`, and each case "
            "is a dictionary with `code`."
        ) from None


def _read_suites(test: Any, lines: Mapping[str, int], is_otter: bool) -> PromptCases:
    cases, left_out = [], Counter[str]()
    for suite_number, suite in enumerate(test["suites"], 1):
        kind = suite.get("type", "doctest")
        if kind != "doctest":
            why = "run none of the student's code" if kind in _QUESTIONS else "are not in Python"
            left_out[f"Cases of type `{kind}`, which {why}"] += len(suite["cases"])
            continue
        setup = _ok_examples(suite.get("setup") or "", compared=False)
        teardown = _ok_examples(suite.get("teardown") or "", compared=False)
        for number, case in enumerate(suite["cases"], 1):
            code = case["code"]
            line = lines.get(code, 1)
            if _LOCKED.search(code):
                left_out["Locked cases, which have no answer to compare"] += 1
                continue
            own = examples_in(code, line) if is_otter else _ok_examples(code, compared=True)
            place = f"suite {suite_number} case {number}"
            weight = 1 if case.get("points") is None else case["points"]
            cases.append(
                PromptCase(
                    str(
                        case.get("name") or (place if len(test["suites"]) > 1 else f"case {number}")
                    ),
                    (*setup, *own, *teardown),
                    "doctest" if is_otter else "ok",
                    line,
                    hidden=bool(case.get("hidden")),
                    weight=_fraction(weight if suite.get("scored", True) else 0),
                    hint=str(case.get("failure_message") or ""),
                )
            )
    given = [case.get("points") for suite in test["suites"] for case in suite["cases"]]
    return _weighted(cases, test.get("points"), given, left_out)


def _ok_examples(code: str, *, compared: bool) -> tuple[SuiteExample, ...]:
    """OK is less strict than doctest about indentation, and has remarks among the answers."""
    entries: list[tuple[list[str], list[str]]] = []  # the lines of each source and of its answer
    is_open = False
    for line in textwrap.dedent(code).splitlines():
        if line.startswith(">>>"):
            entries.append(([line[4:]], []))
            is_open = True
        elif not line.strip():
            is_open = False
        elif is_open and not entries[-1][1] and (line.startswith("... ") or line == "..."):
            entries[-1][0].append(line[4:])
        elif is_open and not _REMARK.match(line):
            entries[-1][1].append(line)
    return tuple(_ok_example(source, answer, compared) for source, answer in entries)


def _ok_example(source: list[str], answer: list[str], compared: bool) -> SuiteExample:
    text, want = "\n".join(source) + "\n", "".join(f"{line}\n" for line in answer)
    if not compared:
        return SuiteExample(text, None)
    error = ""
    if answer and answer[0] in _TRACEBACK:
        start = next((i for i, line in enumerate(answer) if i and line[0].isalnum()), len(answer))
        error = "".join(f"{line}\n" for line in answer[start:])
    flags = 0
    if "doctest:" in text:
        prompted = ">>> " + "\n... ".join(source)
        directed = examples_in(prompted, 1)
        if not directed:
            return SuiteExample("pass\n")
        flags = directed[0].flags
    return SuiteExample(text, want, error, flags)


def _read_functions(tree: ast.Module, assigned: Mapping[str, ast.expr]) -> PromptCases:
    """Otter calls each function with the student's variables that its parameters name."""
    shared = [
        ast.unparse(statement)
        for statement in tree.body
        if not _decorator(statement) and not _is_about_otter(statement)
    ]
    cases, given = [], []
    for function in tree.body:
        decorator = _decorator(function)
        if decorator is None or not isinstance(function, ast.FunctionDef):
            continue
        options = {keyword.arg: _literal(keyword.value) for keyword in decorator.keywords}
        names = [parameter.arg for parameter in function.args.args]
        arguments = ", ".join("dict(globals())" if name == "env" else name for name in names)
        function.decorator_list = []
        source = "\n".join([*shared, ast.unparse(function), f"{function.name}({arguments})\n"])
        given.append(options.get("points"))
        cases.append(
            PromptCase(
                str(options.get("name") or function.name),
                (SuiteExample(source, None),),
                "function",
                function.lineno,
                hidden=bool(options.get("hidden")),
                weight=_fraction(1 if given[-1] is None else given[-1]),
                hint=str(options.get("failure_message") or ""),
            )
        )
    points = _literal(assigned["points"]) if "points" in assigned else None
    return _weighted(cases, points, given, {})


def _weighted(
    cases: list[PromptCase], points: Any, given: list[Any], left_out: dict[str, int]
) -> PromptCases:
    """Cases with no points of their own share what the others leave of the file's."""
    if isinstance(points, list):
        given, points = points, None
    total = None if points is None else _fraction(points)
    stated = [_fraction(each) for each in given if each is not None]
    if stated and len(given) == len(cases):
        spare = (
            Fraction(not sum(stated)) if total is None else max(total - sum(stated), Fraction(0))
        )
        share = spare / max(len(given) - len(stated), 1)
        weights = [share if each is None else _fraction(each) for each in given]
        cases = [replace(case, weight=weight) for case, weight in zip(cases, weights, strict=True)]
        total = sum(weights, Fraction(0)) if total is None else total
    if not any(case.weight for case in cases):
        cases = [replace(case, weight=Fraction(1)) for case in cases]
    return PromptCases(tuple(cases), left_out, total)


def _decorator(statement: ast.stmt) -> ast.Call | None:
    for decorator in statement.decorator_list if isinstance(statement, ast.FunctionDef) else ():
        if isinstance(decorator, ast.Call) and ast.unparse(decorator.func).endswith("test_case"):
            return decorator
    return None


def _is_about_otter(statement: ast.stmt) -> bool:
    match statement:
        case ast.ImportFrom(str(module)) | ast.Import([ast.alias(module)]):
            return module.partition(".")[0] == "otter"
        case ast.Assign([ast.Name("OK_FORMAT" | "name" | "points" | "all_or_nothing")]):
            return True
    return False


def _literal(node: ast.expr) -> Any:
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError):
        cause = "This must be written as plain values, since a test file's own code is not run."
        raise UnreadableSuite(cause, node.lineno) from None


def _fraction(number: Any) -> Fraction:
    if not isinstance(number, int | float) or not 0 <= number < 1e12:
        raise UnreadableSuite(
            f"`points` must be a number that is not negative, and not {number!r}."
        )
    return Fraction(number).limit_denominator(10**6)
