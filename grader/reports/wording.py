"""The words that the pages and the terminal have in common."""

import re
from datetime import datetime
from fractions import Fraction

from grader.findings import Failure
from grader.intake.model import Person
from grader.reports.fixes import Standing, costly_violations, standing
from grader.scoring.model import Grade, PartGrade
from grader.scoring.points import display
from grader.source.cells import is_notebook, line_name

MORE_TESTS = "Only the public tests ran here. More tests will run when your work is graded."

_USUAL_BYTES = b"\t\n" + bytes(range(ord(" "), ord("~") + 1))
_UNUSUAL = re.compile(r"[^\t\n -~]")
_STANDINGS: dict[Standing, str] = {
    "not started": "Not started",
    "untried": "Bonus not tried",
    "untested": "No public tests",
    "waiting": "Waiting for a marker",
    "unanswered": "No answer found",
    "optional": "Optional, up to the staff",
    "marked": "Marked by staff",
}


def printable(text: str) -> str:
    """Spell out what could hide or do harm: control codes, bidi overrides, lone surrogates."""
    # Whole pages come through here, and dropping the usual bytes is the quickest way to the rest.
    rest = text.encode("utf-8", "surrogatepass").translate(None, _USUAL_BYTES)
    if rest.decode("utf-8", "surrogatepass").isprintable():
        return text
    return _UNUSUAL.sub(_spelt_out, text)


def _spelt_out(match: re.Match[str]) -> str:
    return match[0] if match[0].isprintable() else ascii(match[0])[1:-1]


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 3]}..."


def counted(count: int | Fraction, noun: str) -> str:
    shown = f"{count:,}" if isinstance(count, int) else display(count)
    return f"{shown} {noun}{'' if count == 1 else 's'}"


def moment(time: datetime, like: datetime | None = None) -> str:
    """A time, in the zone of `like` so that the two are easy to compare."""
    if like and like.tzinfo and time.tzinfo:
        time = time.astimezone(like.tzinfo)
    return f"{time:%Y-%m-%d %H:%M %Z}".strip()


def place(file: str, line: int, function: str = "", source: str = "") -> str:
    pieces = [file] if file else []
    if line:
        pieces.append(line_name(source, line))
    if function and not function.startswith("<module"):
        pieces.append(f"in {function}")
    return ", ".join(pieces)


def source_lines(source: str) -> list[str]:
    """The lines as Python numbers them; `str.splitlines` also breaks at a form feed."""
    return source.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")


def names(grade: Grade) -> str:
    return ", ".join(person.name for person in grade.judged.receipt.people if person.name)


def roster_id(person: Person) -> str:
    """What to call someone who handed nothing in, and so has no ID."""
    known = (person.username, person.github, person.email, person.student_id, person.system_id)
    return next(filter(None, known), person.name)


def stale_marks(grade: Grade) -> list[str]:
    """What staff marked before the work changed."""
    parts = [graded.part.id for graded in grade.parts if graded.stale_mark]
    return [*parts, "the whole hand-in"] if grade.stale_mark else parts


def outcome(graded: PartGrade) -> str:
    """How a part went, in a few words."""
    stands, tests = standing(graded), graded.findings.tests
    if stands in _STANDINGS:
        return _STANDINGS[stands]
    if stands == "passed" and costly_violations(graded):
        if all(violation.rule == "style" for violation in costly_violations(graded)):
            is_all = graded.part.design.decides_tests
            return "Has faults of style" if is_all else "Right answers, but has faults of style"
        return "Right answers, but breaks a design rule"
    if stands == "passed":
        return "Passed, with a penalty" if graded.deductions else "Passed"
    if cause := graded.findings.caused_by:
        kept = all(test.earns for test in tests)
        return f"Fails because of {cause}{', but keeps its points' if kept else ''}"
    kinds = {test.failure.kind for test in tests if test.failure}
    if kinds == {"missing"}:
        if is_notebook(graded.findings.file):
            return "Not defined"
        return "Function not found" if graded.findings.file else "File not found"
    if kinds == {"syntax"}:
        return "Syntax error"
    skipped = sum(test.skipped for test in tests)
    failed = sum(test.verdict != "passed" for test in tests) - skipped
    words = f"{failed} of {counted(len(tests), 'test')} failed"
    return f"{words}, and {skipped} then did not run" if skipped else words


def headline(failure: Failure) -> str:
    """The case itself where it fits on a line, since many mistakes have the same message."""
    pieces = (failure.call, failure.actual or "", failure.expected or "")
    whole = "".join(pieces)
    is_plain = failure.kind == "wrong" and failure.about == "value" and not failure.grids
    if is_plain and all(pieces) and len(whole) <= 90 and not {"`", "\n"} & set(whole):
        return "`{}` gives `{}`, not `{}`.".format(*pieces)
    return failure.message


def opens_with(message: str, part: str) -> bool:
    """Whether a message says by itself which part it is about."""
    return message.startswith((f"`{part}`", f"`{part}("))


def knock_on(cause: str) -> str:
    return f"This part relies on `{cause}`, which does not work yet. Fix `{cause}` first."


def rerun_command(part: str) -> str:
    word = part if re.fullmatch(r"[\w.-]+", part) else f'"{part}"'
    return f"grader check --part {word}"
