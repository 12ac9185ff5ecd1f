"""Judges each mutant of the reference, and says what to add for those that lose no points."""

import ast
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from grader.errors import Place
from grader.spec.course import on_disk, shown
from grader.verify.bench import Bench, has_costly_violation, wins_all_tests
from grader.verify.equivalents import Equivalent, entry_for, equivalents_file
from grader.verify.model import Finding, State
from grader.verify.mutation import Change, Mutant, difference, mutate
from grader.verify.targets import Target, find_targets, parsed
from grader.verify.witness import Witness, find_witness

EQUIVALENT = "Recorded as equivalent"

_CONVINCING = 30  # further inputs, all answered alike, after which a survivor is only a warning


@dataclass(frozen=True)
class Suspect:
    mutant: Mutant
    parts: list[str]  # that reach it, the cheapest first
    numbers: list[int]  # at and around those in its function
    record: Equivalent | None

    @property
    def name(self) -> str:
        change = self.mutant.change
        return f"{change.function}, line {self.mutant.line}: {change.after}"


def find_suspects(bench: Bench, records: Mapping[Change, Equivalent]) -> Iterator[Suspect]:
    for target in find_targets(bench):
        text, numbers = bench.text(target.file), _numbers(target)
        for mutant in mutate(target.file, text, target.function, target.node):
            yield Suspect(mutant, target.parts, numbers, records.get(mutant.change))


def check_coverage(
    bench: Bench, suspects: list[Suspect], records: Mapping[Change, Equivalent]
) -> Iterator[Finding]:
    """Warns of files that could not be mutated, and of records that match no mutant."""
    for file in dict.fromkeys(bench.file_of(problem) for problem, _ in bench.parts.values()):
        if parsed(bench.plan.materials.reference[file]) is None:
            message = "This file is not valid Python 3, so it was not mutated."
            yield Finding("mutants", file, "warning", message, place=_place(bench, file, 1))
    changes = {suspect.mutant.change for suspect in suspects}
    for change, record in records.items():
        if change not in changes:
            message = "This record is stale: the reference has no such mutant. Remove it."
            subject = f"{change.function}: {change.after}"
            yield Finding("mutants", subject, "warning", message, place=record.place)


def check_mutant(bench: Bench, suspect: Suspect) -> Iterator[Finding]:
    mutant, record = suspect.mutant, suspect.record
    place = _place(bench, mutant.change.file, mutant.line)
    killed, weightless = _judge(bench, suspect, mutant.text)
    if killed and record:
        message = "This record is stale: the tests catch its mutant. Remove it."
        yield Finding("mutants", suspect.name, "warning", message, place=record.place)
    elif killed or record:
        message = f"{EQUIVALENT}: {record.reason}" if record else ""
        yield Finding("mutants", suspect.name, "passed", message, place=place)
    else:
        state, message, advice = _diagnose(bench, suspect, weightless)
        reference = bench.text(mutant.change.file)
        detail = f"{difference(reference, mutant)}\n{advice}"
        yield Finding("mutants", suspect.name, state, message, detail, place)


def _judge(bench: Bench, suspect: Suspect, text: str) -> tuple[bool, str]:
    """Whether this text loses points, and if not, a test of weight 0 that it fails."""
    changed = {suspect.mutant.change.file: text}
    weightless = ""
    for id in suspect.parts:
        # Or else `/` for `//` would pass, as right Python 2.
        (found,) = bench.verdicts(changed, [id], only_python3=True)
        if has_costly_violation(found) or not wins_all_tests(bench.parts[id][1], found):
            return True, ""
        weightless = next((test.name for test in found.tests if test.failure), weightless)
    return False, weightless


def _diagnose(bench: Bench, suspect: Suspect, weightless: str) -> tuple[State, str, str]:
    mutant = suspect.mutant
    if weightless:
        message = f"Only `{weightless}` catches this mistake, and its weight is 0."
        return "warning", message, "Add a case like that one to a test that carries points."
    record = (
        f"If it is no mistake, record that in {shown(equivalents_file(bench.location))}:\n"
        + textwrap.indent(entry_for(mutant.change), "  ")
    )
    changed = {mutant.change.file: mutant.text}
    witness, tried = find_witness(bench, changed, suspect.parts, suspect.numbers)
    advice = _advice(witness, record)
    if witness and not witness.doubts:
        return "failed", "The tests let this mistake through.", advice
    if _judge(bench, suspect, mutant.tripwire) == (False, ""):
        return "failed", "No test runs this code.", advice
    if witness:
        doubt = witness.doubts[0]
        return "warning", f"This is a mistake, unless the assignment promises `{doubt}`.", advice
    if tried < _CONVINCING:
        return "failed", "The tests let this change through.", advice
    return (
        "warning",
        f"The tests let this change through, and so did {tried:,} more inputs.",
        advice,
    )


def _advice(witness: Witness | None, record: str) -> str:
    if witness is None:
        return f"Add a case for which the change matters.\n{record}"
    evidence = textwrap.indent(witness.evidence, "  ")
    advice = f"Add this case to the tests, near {witness.test.place}:\n{evidence}"
    if witness.test.domain:
        return advice
    return f"{advice}\nIf the assignment rules that input out, say so in `domain`.\n{record}"


def _numbers(target: Target) -> list[int]:
    constants = (node.value for node in ast.walk(target.node) if isinstance(node, ast.Constant))
    return sorted({n + step for n in constants if type(n) is int for step in (-1, 0, 1)})


def _place(bench: Bench, file: str, line: int) -> Place:
    return Place(shown(bench.location.reference / on_disk(file)), line)
