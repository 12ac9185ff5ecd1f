"""The process that runs support.py and the author's expressions.

It is a process of its own for its fixed hash seed, so that support code may loop over a set, and
so that an expression that never ends is an error and not a hang.
"""

import random
import sys
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice
from types import CodeType, ModuleType
from typing import Any

from grader.plan.case import Case, CaseRecipe
from grader.plan.files_read import FileWatcher
from grader.records import from_json, to_json
from grader.source.text import decode as decode_text
from grader.spec.course import SUPPORT_FILE
from grader.spec.ready_made_inputs import READY_MADE
from grader.values.codec import Oversized, decode, encode
from grader.values.nested_values import form
from grader.worker.channel import Channel

MAX_CASES = 100_000
_CASES_PER_LINE = 500  # lines are capped in size
_ANSWERS = ("result", "expected")  # the names in them may not choose among support.py's classes


@dataclass(frozen=True)
class Reply:
    cases: tuple[Case, ...] = ()
    more: bool = False  # further cases follow
    accepted: bool = False
    refusal: str = ""
    cells: tuple[tuple[int, int], ...] = ()
    fault: str = ""  # what is wrong with the author's code
    error: str = ""  # the name of the exception, if that is what `fault` quotes
    support_line: int = 0  # where it arose, if in support.py
    files_read: dict[str, str] = field(default_factory=dict)  # since the last reply


def serve(channel: Channel) -> None:
    """Each request is the name of one of the evaluator's methods, then its arguments."""
    evaluator, watcher = Evaluator(), FileWatcher()
    sys.dont_write_bytecode = True  # Python would miss an edit of a module within the same second
    while True:
        method, *arguments = channel.read()
        try:
            reply: Reply = getattr(evaluator, method)(*arguments)
        except BaseException as error:
            reply = _crash(error)
        cases = reply.cases
        while len(cases) > _CASES_PER_LINE:
            channel.write(to_json(Reply(cases[:_CASES_PER_LINE], more=True)).encode("ascii"))
            cases = cases[_CASES_PER_LINE:]
        last = replace(reply, cases=cases, files_read=watcher.take_new())
        channel.write(to_json(last).encode("ascii"))


class Evaluator:
    def __init__(self) -> None:
        self._provided: Mapping[str, bytes] = {}
        self._names: dict[str, Any] = {}

    def load(self, source: str, provided: Mapping[str, bytes]) -> Reply:
        # Registered, since a dataclass looks its module up.
        module = sys.modules["<support>"] = ModuleType("<support>")
        self._provided, self._names = provided, vars(module)
        self._names.update(READY_MADE, provided=self._read_provided)
        random.seed(0)
        exec(_compiled_support(source), self._names)
        return Reply()

    def cases(self, recipe_json: str, seed: str) -> Reply:
        recipe = from_json(CaseRecipe, recipe_json)
        random.seed(seed)
        cases = tuple(self._case(recipe, variables) for variables in self._bindings(recipe))
        if not cases:
            return Reply(fault="`for` gives no cases, so the test could never fail")
        if len(cases) > MAX_CASES:
            return Reply(fault=f"`for` gives more than {MAX_CASES:,} cases")
        return Reply(cases)

    def case_within(self, recipe_json: str, domain: str, variables: str) -> Reply:
        if domain and not self._evaluate(domain, decode(variables, self._names)):
            return Reply()
        return Reply((self._case(_recipe(recipe_json), decode(variables, self._names)),))

    def cells(self, highlight: str, variables: str) -> Reply:
        cells = self._evaluate(highlight, decode(variables, self._names))
        return Reply(cells=tuple(sorted((int(row), int(column)) for row, column in cells)))

    def check(self, check: str, encoded: dict[str, str]) -> Reply:
        variables = {
            name: decode(text, self._names)
            for name, text in encoded.items()
            if name not in _ANSWERS
        }
        variables["expected"] = decode(encoded["expected"], {})
        try:
            variables["result"] = decode(encoded["result"], {})
        except (ValueError, ImportError):
            return Reply()  # it is forged, or needs a package that the reference does without
        try:
            verdict = self._evaluate(check, variables)
        except AssertionError as refusal:
            return Reply(refusal=str(refusal))
        except Exception as error:
            if _is_unforeseen(error, *(decode(encoded[name]) for name in _ANSWERS)):
                return Reply()
            raise
        if getattr(verdict, "ndim", 0):
            # `result == expected` on arrays or frames, which would stretch a result to fit.
            result, expected = (decode(encoded[name]) for name in _ANSWERS)
            return Reply(accepted=form(result) == form(expected) and bool(verdict.all(axis=None)))
        return _verdict(verdict)

    def _evaluate(self, expression: str, variables: Mapping[str, Any]) -> Any:
        return eval(_compiled(expression), self._names | dict(variables))

    def _bindings(self, recipe: CaseRecipe) -> Iterable[dict[str, Any]]:
        loop = recipe.loop
        if loop is None:
            return [{}]
        bound = ", ".join(f"{name!r}: {name}" for name in loop.names)
        each = f"({{{bound}}} for {loop.target} in ({loop.source}\n))"
        return islice(self._evaluate(each, {}), MAX_CASES + 1)

    def _case(self, recipe: CaseRecipe, variables: dict[str, Any]) -> Case:
        """A case with no expected outcome yet. Raises TypeError unless all of it can be sent."""
        named = {name: value for name, value in variables.items() if name in recipe.named}
        private = {name: value for name, value in variables.items() if name not in named}
        return Case(
            variables=_plain(named),
            private=_plain(private) if private else "",
            typed=_typed(self._evaluate(recipe.input, variables)) if recipe.input else "",
            wanted=self._values({source: source for source in recipe.wanted}, variables),
            given=self._values(recipe.given, variables),
            holds=self._values({"holds": recipe.holds} if recipe.holds else {}, variables),
        )

    def _values(self, expressions: dict[str, str], variables: dict[str, Any]) -> str:
        values = {name: self._evaluate(source, variables) for name, source in expressions.items()}
        return _plain(values) if values else ""

    def _read_provided(self, name: str) -> str:
        if name not in self._provided:
            raise FileNotFoundError(f"provided/{name}")
        return decode_text(self._provided[name])


def _crash(error: BaseException) -> Reply:
    from traceback import walk_tb

    frames = walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == SUPPORT_FILE]
    name = type(error).__name__
    return Reply(fault=f"{name}: {error}", error=name, support_line=lines[-1] if lines else 0)


def _is_unforeseen(error: Exception, result: Any, expected: Any) -> bool:
    """Whether a `check` crashed on an answer that is not even of the right form."""
    if form(result) != form(expected):
        return True
    is_sized = type(result) in (list, tuple, str, bytes, dict, set, frozenset, deque)
    other_length = is_sized and len(result) != len(expected)
    return other_length and isinstance(error, IndexError | ValueError)


def _verdict(verdict: object) -> Reply:
    if isinstance(verdict, str):
        return Reply(refusal=verdict)
    if callable(verdict):
        return Reply(fault="`check` must call its function, as in `is_sorted(result)`.")
    if isinstance(verdict, Iterable) and verdict:  # Python takes `(False, "why")` for true
        kind = type(verdict).__name__
        return Reply(fault=f"`check` gave a {kind}. It must give True, False or a sentence.")
    return Reply(accepted=bool(verdict))


@cache
def _recipe(text: str) -> CaseRecipe:
    return from_json(CaseRecipe, text)


@cache
def _compiled_support(source: str) -> CodeType:
    return compile(source, SUPPORT_FILE, "exec", dont_inherit=True)


@cache
def _compiled(expression: str) -> CodeType:
    return compile(f"({expression}\n)", "<spec>", "eval")


def _plain(variables: dict[str, Any]) -> str:
    try:
        text = encode(variables, stored=True)
    except Oversized:
        raise TypeError("a case is too large, or too deeply nested, to send") from None
    if '{"opaque":["' in text:
        kind = text.partition('{"opaque":["')[2].partition('"')[0]
        raise TypeError(
            f"a case holds a {kind}, which cannot be sent to the student's code. "
            "Turn it into a list, or build it in `setup`"
        )
    return text


def _typed(lines: Any) -> str:
    if isinstance(lines, str):
        return lines if lines.endswith("\n") or not lines else f"{lines}\n"
    if not isinstance(lines, list | tuple):
        raise TypeError("`input` must give a string or a list of lines")
    return "".join(f"{line}\n" for line in lines)
