"""Finds, for a part that failed, the other part whose wrong function it fails through."""

from collections.abc import Mapping
from dataclasses import replace

from grader.findings import PartFindings
from grader.runner.program import Program
from grader.spec.model import AssignmentSpec, Part
from grader.spec.names import names_in


def with_causes(
    assignment: AssignmentSpec, judged: dict[str, PartFindings], programs: Mapping[str, Program]
) -> dict[str, PartFindings]:
    """`programs` holds what each part was judged on, by its id."""
    parts = [part for part in assignment.parts if part.id in programs]
    wrong = [part for part in parts if judged[part.id].correct is False]
    owners: dict[tuple[str, str], list[str]] = {}  # the wrong parts, by file and function
    for part in wrong:
        for name in () if part.design.decides_tests else part.functions:
            owners.setdefault((programs[part.id].path, name), []).append(part.id)
    wrong_names: dict[str, set[str]] = {programs[part.id].path: set() for part in wrong}
    for path, name in owners:
        wrong_names[path].add(name)
    positions = {part.id: index for index, part in enumerate(wrong)}
    relies_on = {}
    for part in wrong:
        program = programs[part.id]
        used: set[str] = set()
        others = wrong_names[program.path].difference(part.functions)
        for name in _names_used(part, judged[part.id], program, others):
            used.update(owners.get((program.path, name), ()))
        relies_on[part.id] = sorted(used - {part.id}, key=positions.__getitem__)

    # Of two functions that call each other, neither is the root.
    roots: dict[str, str] = {}
    for id in relies_on:
        roots[id] = _root(id, relies_on, roots)
    caused = {id: cause for id, cause in roots.items() if cause != id and roots[cause] == cause}
    return judged | {id: replace(judged[id], caused_by=cause) for id, cause in caused.items()}


def _root(id: str, relies_on: Mapping[str, list[str]], known: Mapping[str, str]) -> str:
    passed = {id}
    while further := next((other for other in relies_on[id] if other not in passed), None):
        if further in known and not relies_on[known[further]]:
            return known[further]
        id = further
        passed.add(id)
    return id


def _names_used(part: Part, findings: PartFindings, program: Program, others: set[str]) -> set[str]:
    """The names that its failed tests reach, as far as `others`. Empty if the fault is its own."""
    written = [part.written_as(test.name) for test in findings.tests if test.failure]
    failed = {test.name for test in written if test}
    named: list[str] = []
    for test in part.tests:
        for source in test.sources if test.name in failed else ():
            named += [name for name in names_in(source) if name not in test.variables]
    if not named or _is_own_fault(part, findings, program, tuple(named)):
        return set()
    reached = filter(None, map(program.find, program.reachable(tuple(named), avoiding=others)))
    return set(named).union(*(definition.uses for _, definition in reached))


def _is_own_fault(
    part: Part, findings: PartFindings, program: Program, named: tuple[str, ...]
) -> bool:
    failures = [test.failure for test in findings.tests if test.failure]
    if part.design.decides_tests:  # its functions are other parts' too, so only misuse is its own
        return any(failure.kind == "misuse" for failure in failures)
    own = [program.find(name) for name in part.functions if name in named]
    return (
        findings.fails_alone
        or any(found is None or found[1].broken for found in own)
        or any(failure.kind == "not started" for failure in failures)
    )
