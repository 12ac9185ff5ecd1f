"""Tests that are written as sessions at Python's prompt, and how their answers are compared."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from grader.feedback.suites import Report
from grader.kinds.suite.companions import parse
from grader.runner.messages import Effect
from grader.worker.suites.plain_builtins import without_ignored


class UnreadableSuite(Exception):
    """A test file is not what it claims to be."""

    def __init__(self, cause: str, line: int = 1) -> None:
        super().__init__(cause)
        self.cause, self.line = cause, line


@dataclass(frozen=True)
class SuiteExample:
    source: str
    want: str | None = ""  # None where it need only run
    error: str = ""  # the last line of the traceback that is wanted
    flags: int = 0  # doctest's


@dataclass(frozen=True)
class PromptCase:
    """`rules` says whose way of comparing counts. A `function` holds its answers itself."""

    name: str
    examples: tuple[SuiteExample, ...]
    rules: Literal["doctest", "ok", "function"] = "doctest"
    line: int = 1
    file: str = ""
    hidden: bool = False
    weight: Fraction = Fraction(1)
    hint: str = ""


@dataclass(frozen=True)
class PromptCases:
    """All that was found in one file."""

    cases: tuple[PromptCase, ...]
    left_out: dict[str, int]  # how many cases cannot be run, by what they are
    points: Fraction | None = None


def code_in(cases: Sequence[PromptCase]) -> bytes:
    """Their statements as one module, less any that is not Python."""
    sources = dict.fromkeys(example.source for case in cases for example in case.examples)
    return "\n".join(source for source in sources if parse(source).body).encode()


def printed(effect: Effect, ignore: Sequence[str]) -> str:
    text = without_ignored(effect.output, ignore) if ignore else effect.output
    return text if text.endswith("\n") or not text else f"{text}\n"


def agrees(
    example: SuiteExample, effect: Effect, report: Report, rules: str, ignore: Sequence[str]
) -> bool:
    """An OK file may be meant for OK, or for Otter, which follows doctest. Either will do."""
    if effect.halted or report.always_equal:
        return False
    if effect.raised:
        named_alone = rules == "ok" and (example.want or "").strip() == effect.raised.types[0]
        return named_alone or _is_wanted_error(example, report.last_line)
    if example.want is None:
        return True
    if example.error:
        return False
    outputs = [printed(effect, ignore)]
    if rules == "ok":
        outputs += [
            printed(each, [*ignore, "(?i)^debug:"]) for each in _as_ok(example, effect, report)
        ]
    return any(_matches(example.want, output, example.flags) for output in outputs)


def _as_ok(example: SuiteExample, effect: Effect, report: Report) -> list[Effect]:
    """OK shows the value of an expression, but none from within a longer statement."""
    if not report.echoes or _is_expression(example.source):
        return [effect]
    output = effect.output.encode("utf-8", "replace")
    for start, end in reversed(report.echoes):
        output = output[:start] + output[end:]
    return [effect._replace(output=output.decode("utf-8", "replace"))]


def _is_expression(source: str) -> bool:
    try:
        compile(source, "<test>", "eval", dont_inherit=True)
    except SyntaxError:
        return False
    return True


def _is_wanted_error(example: SuiteExample, last_line: str) -> bool:
    if not example.error or not last_line:
        return False
    import doctest

    name, colon, message = last_line.partition(":")
    own_name = name.rpartition(".")[2]  # its module's name depends on how the file was run
    wanted = example.error.rstrip().removesuffix(":") + "\n"
    if example.flags & doctest.IGNORE_EXCEPTION_DETAIL:
        return wanted.partition(":")[0].strip().rpartition(".")[2] == own_name
    spellings = (last_line, own_name + colon + message)
    return any(_matches(wanted, f"{spelling}\n", example.flags) for spelling in spellings)


def _matches(want: str, got: str, flags: int) -> bool:
    if want == got:
        return True
    import doctest  # which is slow to import, and not needed for most right answers

    return doctest.OutputChecker().check_output(want, got, flags)
