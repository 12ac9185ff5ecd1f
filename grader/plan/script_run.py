"""What came of running a whole program, read from what the script driver wrote."""

from typing import Any, NamedTuple

from grader.plan.text_matching import TextDifference
from grader.runner.messages import Effect
from grader.worker.recorder import LONGEST_ASIDE, MOST_ASIDES, Aside

_ASIDE_KINDS = ("prompt", "typed", "end", "error")


class ScriptRun(NamedTuple):
    output: str
    printed: str  # the output with the unfinished lines that were taken for prompts
    exit_code: int | None  # None if it did not come to an end of its own
    met_end: bool  # it asked for input after the last line
    unread: int  # lines of input
    files: dict[str, str | bytes]
    asides: list[Aside]


class RunFault(NamedTuple):
    """The first way in which a run differs from the reference's."""

    about: str  # "not asking", "output", "exit", "no file" or "file"
    file: str = ""
    difference: TextDifference | None = None  # none for a file that is not text


def script_run(effect: Effect) -> ScriptRun:
    """A worker may lie, so whatever has the wrong shape is left out."""
    fields = effect.value if type(effect.value) is dict else {}

    def field(name: str, kind: type, default: Any) -> Any:
        return fields[name] if type(fields.get(name)) is kind else default

    code = field("exit_code", int, -1)
    files = field("files", dict, {}).items()
    return ScriptRun(
        effect.output,
        field("printed", str, "") or effect.output,
        code if 0 <= code <= 255 else None,
        field("met_end", bool, False),
        min(max(field("unread", int, 0), 0), 1 << 30),
        {name: data for name, data in files if type(name) is str and type(data) in (str, bytes)},
        list(filter(_is_aside, field("asides", list, [])[:MOST_ASIDES])),
    )


def _is_aside(aside: Any) -> bool:
    if type(aside) is not tuple or tuple(map(type, aside)) != (int, str, str):
        return False
    return aside[1] in _ASIDE_KINDS and len(aside[2]) <= LONGEST_ASIDE
