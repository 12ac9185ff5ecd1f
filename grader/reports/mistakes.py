"""Finds each student's mistakes, and groups those that several students share."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from grader.findings import Failure, Violation
from grader.reports import wording
from grader.reports.difference import excerpts
from grader.reports.fixes import free_violations, lead_test, standing, violations
from grader.scoring.model import Grade, PartGrade

LONGEST_TEXT = 400  # of any that is kept for the class: ten thousand rows are in memory at once

_DEFINITION = re.compile(r"^(?:def|class)[ \t]+(\w+)|^[^\s#]", re.MULTILINE)
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Mistake:
    """A part that fails by its own fault, with its smallest failing input, or a broken rule."""

    part: str
    behaviour: str  # equal for two students who made the same mistake
    failure: Failure
    also: tuple[str, ...] = ()  # the later parts that break the same rule on the same line
    kin: str = ""  # an earlier failed part that runs some of the same unproven code


@dataclass(frozen=True)
class MistakeGroup:
    id: str  # the same after a regrade
    title: str
    parts: tuple[str, ...]
    example: Mistake  # the one with the smallest input
    students: tuple[str, ...]


def mistakes_of(grade: Grade) -> tuple[Mistake, ...]:
    failed = [(graded, mistake) for graded in grade.parts if (mistake := _wrong_answer(graded))]
    mistakes = _with_kin(failed, grade) if len(failed) > 1 else [each for _, each in failed]
    return (*mistakes, *_broken_rules(grade))


def group_mistakes(by_student: Mapping[str, Sequence[Mistake]]) -> list[MistakeGroup]:
    """The largest groups first."""
    alike: dict[tuple[str, str], dict[str, Mistake]] = defaultdict(dict)
    for student, mistakes in by_student.items():
        for mistake in mistakes:
            alike[_key(mistake)].setdefault(student, mistake)
    further_parts: dict[tuple[str, str], list[str]] = defaultdict(list)
    for key, members in list(alike.items()):
        if root := _root(members, by_student):
            further_parts[root].append(key[0])
            del alike[key]
    groups = [_group(key, members, further_parts[key]) for key, members in alike.items()]
    return sorted(groups, key=lambda group: len(group.students), reverse=True)


def _wrong_answer(graded: PartGrade) -> Mistake | None:
    findings = graded.findings
    if findings.caused_by or not findings.behaviour or standing(graded) != "failed":
        return None
    test = lead_test(findings)
    if not test or not test.failure or test.failure.kind in ("missing", "not started", "syntax"):
        return None
    if test.failure.kind == "misuse" and findings.violations:
        return None  # each of them is a mistake of its own
    return Mistake(graded.part.id, findings.behaviour, _abridged(test.failure))


def _abridged(failure: Failure) -> Failure:
    expected, actual = excerpts(failure.expected, failure.actual, LONGEST_TEXT)
    return Failure(
        failure.kind,
        wording.shortened(failure.message, LONGEST_TEXT),
        call=wording.shortened(failure.call, LONGEST_TEXT),
        grids=failure.grids,
        typed=wording.shortened(failure.typed, LONGEST_TEXT),
        about=failure.about,
        expected=expected,
        actual=actual,
    )


def _with_kin(failed: list[tuple[PartGrade, Mistake]], grade: Grade) -> list[Mistake]:
    """Link the failed parts that run a function in common, unless tests have shown it right."""
    proven = {name for each in grade.parts if each.findings.correct for name in each.part.functions}
    sources = grade.judged.findings.sources
    files = {graded.findings.file for graded, _ in failed}
    uses = {file: _names_used(sources.get(file, "")) for file in files}
    first_part: dict[tuple[str, str], str] = {}  # by file and function
    mistakes = []
    for graded, mistake in failed:
        file = graded.findings.file
        reached = _reached(graded.part.functions, uses[file], proven)
        suspects = [(file, name) for name in reached]
        kin = next((first_part[suspect] for suspect in suspects if suspect in first_part), "")
        for suspect in suspects:
            first_part.setdefault(suspect, kin or mistake.part)
        mistakes.append(replace(mistake, kin=kin))
    return mistakes


def _names_used(source: str) -> dict[str, set[str]]:
    """The words in each top-level definition. Text will do, since no score rests on this."""
    starts = list(_DEFINITION.finditer(source))
    uses = {}
    for start, following in zip_longest(starts, starts[1:]):
        if start[1]:
            end = following.start() if following else len(source)
            uses[start[1]] = set(_WORD.findall(source, start.end(), end))
    return uses


def _reached(functions: Sequence[str], uses: dict[str, set[str]], proven: set[str]) -> list[str]:
    reached = [name for name in functions if name in uses and name not in proven]
    met = proven.union(reached)
    for name in reached:
        new = sorted(used for used in uses[name] - met if used in uses)
        met.update(new)
        reached += new
    return reached


def _broken_rules(grade: Grade) -> Iterator[Mistake]:
    """Those that cost points. One line is one mistake, however many parts it spoils."""
    parts_at: dict[tuple[str, int, str], list[str]] = defaultdict(list)
    messages = {}
    for graded in grade.parts:
        free = free_violations(graded)
        for violation in violations(graded):
            if violation not in free:
                key = (violation.file, violation.line, _signature(violation))
                parts_at[key].append(graded.part.id)
                messages[key] = wording.shortened(violation.message, LONGEST_TEXT)
    seen = set()
    for key, parts in parts_at.items():
        signature = key[2]
        if (parts[0], signature) not in seen:
            seen.add((parts[0], signature))
            first, *others = dict.fromkeys(parts)
            yield Mistake(first, signature, Failure("misuse", messages[key]), tuple(others))


def _signature(violation: Violation) -> str:
    """How a rule was broken, whatever the student called the function that did it."""
    message = violation.message.replace(f"`{violation.function}`", "")
    return wording.shortened(f"{violation.rule}: {message}", LONGEST_TEXT)


def _key(mistake: Mistake) -> tuple[str, str]:
    """A rule is broken in the same way whichever part it is in."""
    return "" if mistake.failure.kind == "misuse" else mistake.part, mistake.behaviour


def _root(
    members: dict[str, Mistake], by_student: Mapping[str, Sequence[Mistake]]
) -> tuple[str, str] | None:
    """The group that this one only repeats: all its students have their kin mistake there."""
    roots = set()
    for student, mistake in members.items():
        if not mistake.kin:
            return None
        kin = next(each for each in by_student[student] if each.part == mistake.kin)
        roots.add(_key(kin))
    return roots.pop() if len(roots) == 1 else None


def _group(key: tuple[str, str], members: dict[str, Mistake], further: list[str]) -> MistakeGroup:
    example = min(members.values(), key=_size)
    parts = [part for mistake in members.values() for part in (mistake.part, *mistake.also)]
    id = hashlib.sha256(ascii(key).encode()).hexdigest()[:8]
    all_parts = tuple(dict.fromkeys([*parts, *further]))
    return MistakeGroup(id, _title(example, members), all_parts, example, tuple(members))


def _size(mistake: Mistake) -> int:
    failure = mistake.failure
    cells = [cell for grid in failure.grids for row in grid.rows for cell in row]
    return len(failure.call) + len(failure.typed) + sum(cell not in ("", "0") for cell in cells)


def _title(example: Mistake, members: dict[str, Mistake]) -> str:
    failure = example.failure
    if failure.kind == "misuse":
        title = re.split(r"(?<=\.) (?=[A-Z])", failure.message)[0]  # the rest is advice
        if any(mistake.failure.message != failure.message for mistake in members.values()):
            title = re.sub(r"^`\w+`", "A function", title)
    else:
        title = _case_title(failure)
    in_one_part = all(mistake.part == example.part for mistake in members.values())
    names_part = f"`{example.part}`" in title or f"{example.part}(" in title
    return f"In `{example.part}`: {title}" if in_one_part and not names_part else title


def _case_title(failure: Failure) -> str:
    """Many wrong answers have the same message, so the case itself tells them apart."""
    if failure.kind != "wrong" or not failure.call or failure.actual is None:
        return failure.message
    call = _code(failure.call.rpartition("\n")[2], 100)
    expected, actual = failure.expected, failure.actual
    if expected is None and failure.about == "output":
        return failure.message
    if expected is None or actual == "None":  # then the message says more than the values can
        return f"{call} gives {_code(actual, 40)}. {failure.message}"
    verb = "gives"
    if failure.about == "output":
        verb = "prints"
        lines = zip_longest(expected.split("\n"), actual.split("\n"), fillvalue="")
        expected, actual = next((pair for pair in lines if pair[0] != pair[1]), ("", ""))
    if expected.strip() == actual.strip():
        return failure.message
    wanted, given = excerpts(expected, actual, 40)
    return f"{call} {verb} {_code(given or '', 43)}, not {_code(wanted or '', 43)}."


def _code(text: str, limit: int) -> str:
    text = wording.shortened(text.replace("`", "'").replace("\n", " "), limit)
    return f"`{text}`" if text else "nothing"
