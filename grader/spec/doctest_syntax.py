"""Reads sessions in doctest syntax. Importing doctest itself would bring in pdb and unittest."""

import ast
import re
import textwrap
from dataclasses import dataclass

from grader.spec.snippets import parse, refusal
from grader.spec.wording import quoted

_TRACEBACK = "Traceback (most recent call last):"


@dataclass(frozen=True)
class Example:
    """One `>>>` of a transcript, with the text below it."""

    source: str
    want: str = ""
    raises: str = ""  # the exception's name, when `want` is a traceback


def parse_transcript(text: str) -> tuple[Example, ...]:
    """Raises SyntaxError. Neither the source nor the text below it ends in a line break."""
    lines = textwrap.dedent(text).split("\n")
    starts = [row for row, line in enumerate(lines) if line.startswith(">>>")]
    _refuse_stray(lines[: starts[0]] if starts else lines, first_line=1)
    ends = [*starts[1:], len(lines)]
    examples = []
    for start, end in zip(starts, ends, strict=True):
        example = _example(lines[start:end], start + 1)
        if not _is_blank(example.source):
            examples.append(example)
        elif example.want:
            raise refusal("this `>>>` has nothing to run, so it can give no answer.", start + 1)
    if not examples:
        raise refusal("this transcript has nothing to run. Put some Python after a `>>>`.")
    return tuple(examples)


def _is_blank(source: str) -> bool:
    """Whether it holds no more than comments."""
    tree = parse(source)
    return isinstance(tree, ast.Module) and not tree.body


def _example(lines: list[str], first_line: int) -> Example:
    typed = 1
    while typed < len(lines) and f"{lines[typed]} ".startswith("... "):
        typed += 1
    answered = lines.index("") if "" in lines else len(lines)
    _refuse_stray(lines[answered:], first_line + answered)
    source = _source(lines[:typed], first_line)
    want = ["" if line == "<BLANKLINE>" else line for line in lines[typed:answered]]
    for row, line in enumerate(want, first_line + typed):
        if line.lstrip().startswith(">>> "):
            raise refusal("this `>>>` is indented. Line it up with the one above.", row)
    return Example(source, "\n".join(want), _exception(want, first_line + typed))


def _source(lines: list[str], first_line: int) -> str:
    if lines[0][3:4] not in ("", " "):
        raise refusal("`>>>` needs a space and then some Python after it.", first_line)
    source = "\n".join(line[4:] for line in lines).rstrip()
    if re.search(r"#\s*doctest:", source):
        raise refusal("doctest's options have no effect here. Use `call` and `check`.", first_line)
    try:
        parse(source)
    except SyntaxError as error:
        raise refusal(error.msg, first_line + (error.lineno or 1) - 1) from None
    return source


def _exception(want: list[str], first_line: int) -> str:
    if not want or not want[0].startswith("Traceback ("):
        return ""
    for line in want[1:]:
        if found := re.match(r"(?:\w+\.)*(\w+)(?::|\s*$)", line):
            return found[1]
    raise refusal(f"`{_TRACEBACK}` must be followed by a line like `ValueError: ...`.", first_line)


def _refuse_stray(lines: list[str], first_line: int) -> None:
    for row, line in enumerate(lines, first_line):
        if line.strip():
            raise refusal(
                f"{quoted(line)} follows no `>>>`. Start Python with `>>> `, "
                "and write an empty line of output as `<BLANKLINE>`.",
                row,
            )
