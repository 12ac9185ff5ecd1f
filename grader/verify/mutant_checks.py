"""Judges each mutant of the reference, and says what to add for those that lose no points."""

import ast
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from grader.errors import Place
from grader.spec.course import on_disk, shown
from grader.verify.context import VerifyContext, fault_state, wins_all_tests
from grader.verify.counterexample import Counterexample, find_counterexample
from grader.verify.equivalents import Equivalent, entry_for, equivalents_file
from grader.verify.model import Finding, State, counted_by_cell
from grader.verify.mutation import Mutant, Mutation, difference, mutate
from grader.verify.plot_styling import compares_plots, nodes_about_looks
from grader.verify.scripts import is_free_wording
from grader.verify.targets import TOP_LEVEL, MutationTarget, find_targets, parsed

EQUIVALENT = "Recorded as equivalent"

_CONVINCING = 30  # further inputs, all answered alike, after which a survivor is only a warning
_LONGEST_QUOTE = 50  # characters of code in a heading


@dataclass(frozen=True)
class MutantToCheck:
    mutant: Mutant
    parts: list[str]  # that reach it, the cheapest first
    numbers: list[int]  # at and around those in its function
    record: Equivalent | None
    cell: int  # 0 outside a notebook
    line: int  # within that cell, or else the file

    @property
    def name(self) -> str:
        change = self.mutant.change
        cell = f"cell {self.cell}, " if self.cell else ""
        return f"{change.function}, {cell}line {self.line}: {change.after}"

    @property
    def heading(self) -> str:
        """What the author is told of it, if it keeps full marks."""
        change = self.mutant.change
        where = "at the top level" if change.function == TOP_LEVEL else f"in `{change.function}`"
        if max(len(change.before), len(change.after)) > _LONGEST_QUOTE:
            edit = "the change below"
        elif change.after == "pass":
            edit = f"leaving out `{change.before}`"
        else:
            edit = f"changing `{change.before}` to `{change.after}`"
        return f"{where}, {edit} loses no points"


def find_suspects(
    context: VerifyContext, records: Mapping[Mutation, Equivalent]
) -> Iterator[MutantToCheck]:
    occurrences = Counter[Mutation]()  # a script's top level is many targets under one name
    for target in find_targets(context):
        text, numbers = context.text(target.file), _numbers(target)
        draws = any(compares_plots(context.parts[id][1]) for id in target.parts)
        spared = nodes_about_looks(target.node) if draws else ()
        for mutant in mutate(target.file, text, target.function, target.node, spared):
            first = replace(mutant.change, occurrence=1)
            occurrences[first] += 1
            mutant = replace(mutant, change=replace(first, occurrence=occurrences[first]))
            cell, line = counted_by_cell(target.file, text, mutant.line)
            record = records.get(mutant.change)
            yield MutantToCheck(mutant, target.parts, numbers, record, cell, line)


def check_coverage(
    context: VerifyContext, suspects: list[MutantToCheck], records: Mapping[Mutation, Equivalent]
) -> Iterator[Finding]:
    """Warns of files that could not be mutated, and of records that match no mutant."""
    solved = [problem for id, (problem, _) in context.parts.items() if context.has_reference(id)]
    for file in dict.fromkeys(map(context.file_of, solved)):
        if parsed(file, context.plan.materials.reference[file]) is None:
            message = "This file is not valid Python 3, so it was not mutated."
            yield Finding("mutants", file, "warning", message, place=_place(context, file, 1))
    changes = {suspect.mutant.change for suspect in suspects}
    for change, record in records.items():
        if change not in changes:
            message = "This record is stale: the reference has no such mutant. Remove it."
            subject = f"{change.function}: {change.after}"
            yield Finding("mutants", subject, "warning", message, place=record.place)


def check_mutant(context: VerifyContext, suspect: MutantToCheck) -> Iterator[Finding]:
    mutant, record = suspect.mutant, suspect.record
    place = _place(context, mutant.change.file, suspect.line)
    passed = Finding("mutants", suspect.name, place=place, cell=suspect.cell)
    killed, weightless = _judge(context, suspect, mutant.text)
    if killed and record:
        message = "This record is stale: the tests catch its mutant. Remove it."
        yield Finding("mutants", suspect.name, "warning", message, place=record.place)
    elif killed or record:
        message = f"{EQUIVALENT}: {record.reason}" if record else ""
        yield replace(passed, message=message)
    elif _only_rewords(context, suspect):
        yield passed
    else:
        state, message, advice = _diagnose(context, suspect, weightless)
        if state == "failed":
            state = fault_state(*(context.parts[id][1] for id in suspect.parts))
        reference = context.text(mutant.change.file)
        detail = f"{difference(reference, mutant)}\n{advice}"
        yield replace(passed, state=state, message=message, detail=detail, heading=suspect.heading)


def _only_rewords(context: VerifyContext, suspect: MutantToCheck) -> bool:
    tests = [test for id in suspect.parts for test, _ in context.case_tests(id)]
    return is_free_wording(suspect.mutant.change, tests)


def _judge(context: VerifyContext, suspect: MutantToCheck, text: str) -> tuple[bool, str]:
    """Whether this text loses points, and if not, a test of weight 0 that it fails."""
    changed = {suspect.mutant.change.file: text}
    weightless = ""
    for id in suspect.parts:
        # Or else `/` for `//` would pass, as right Python 2.
        (found,) = context.verdicts(changed, [id], only_python3=True)
        # A mutant's layout is the mutator's doing, and shows nothing about the tests.
        breaks_a_rule = any(each.cost and each.rule != "style" for each in found.violations)
        if breaks_a_rule or not wins_all_tests(context.parts[id][1], found):
            return True, ""
        weightless = next((test.name for test in found.tests if test.failure), weightless)
    return False, weightless


def _diagnose(
    context: VerifyContext, suspect: MutantToCheck, weightless: str
) -> tuple[State, str, str]:
    mutant = suspect.mutant
    if weightless:
        message = f"Only `{weightless}` catches this mistake, and its weight is 0."
        return "warning", message, "Add a case like that one to a test that carries points."
    record = (
        f"If it is no mistake, record that in {shown(equivalents_file(context.location))}:\n"
        + textwrap.indent(entry_for(mutant.change), "  ")
    )
    if any(compares_plots(context.parts[id][1]) for id in suspect.parts):
        # Drawing is too slow for a search among further inputs.
        advice = f"If it matters, name its label in `labels`, or add a case.\n{record}"
        return "warning", "No plot that is compared shows this change.", advice
    changed = {mutant.change.file: mutant.text}
    counterexample, tried = find_counterexample(context, changed, suspect.parts, suspect.numbers)
    advice = _advice(counterexample, record)
    if counterexample and not counterexample.doubts:
        return "failed", "The tests let this mistake through.", advice
    if _judge(context, suspect, mutant.tripwire) == (False, ""):
        return "failed", "No test runs this code.", advice
    if counterexample:
        doubt = counterexample.doubts[0]
        return "warning", f"This is a mistake, unless the assignment promises `{doubt}`.", advice
    if tried < _CONVINCING:
        return "failed", "The tests let this change through.", advice
    return (
        "warning",
        f"The tests let this change through, and so did {tried:,} more inputs.",
        advice,
    )


def _advice(counterexample: Counterexample | None, record: str) -> str:
    if counterexample is None:
        return f"Add a case for which the change matters.\n{record}"
    evidence = textwrap.indent(counterexample.evidence, "  ")
    advice = f"Add this case to the tests, near {counterexample.test.place}:\n{evidence}"
    if counterexample.test.domain:
        return advice
    return f"{advice}\nIf the assignment rules that input out, say so in `domain`.\n{record}"


def _numbers(target: MutationTarget) -> list[int]:
    constants = (node.value for node in ast.walk(target.node) if isinstance(node, ast.Constant))
    return sorted({n + step for n in constants if type(n) is int for step in (-1, 0, 1)})


def _place(context: VerifyContext, file: str, line: int) -> Place:
    return Place(shown(context.location.reference / on_disk(file)), line)
