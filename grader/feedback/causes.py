"""Finds, for a part that failed, the other part whose wrong function it fails through."""

from collections.abc import Mapping
from dataclasses import replace

from grader.findings import PartFindings
from grader.runner.program import Program
from grader.spec.model import Assignment, Part
from grader.spec.names import names_in


def with_causes(
    assignment: Assignment, judged: dict[str, PartFindings], programs: Mapping[str, Program]
) -> dict[str, PartFindings]:
    """`programs` holds what each part was judged on, by its id."""
    parts = [part for part in assignment.parts if part.id in programs]
    wrong = [part for part in parts if judged[part.id].correct is False]
    relies_on = {part.id: _wrong_parts_used(part, wrong, judged, programs) for part in wrong}

    def root(id: str, passed: tuple[str, ...] = ()) -> str:
        further = [other for other in relies_on[id] if other not in (id, *passed)]
        return root(further[0], (id, *passed)) if further else id

    # Of two functions that call each other, neither is the root.
    roots = {id: root(id) for id in relies_on}
    caused = {id: cause for id, cause in roots.items() if cause != id and roots[cause] == cause}
    return judged | {id: replace(judged[id], caused_by=cause) for id, cause in caused.items()}


def _wrong_parts_used(
    part: Part, wrong: list[Part], judged: dict[str, PartFindings], programs: Mapping[str, Program]
) -> list[str]:
    findings, program = judged[part.id], programs[part.id]
    failed = {test.name for test in findings.tests if test.failure}
    named = tuple(
        name
        for test in part.tests
        if test.name in failed
        for source in test.sources
        for name in names_in(source)
    )
    if _is_own_fault(part, findings, program, named):
        return []
    reached = filter(None, map(program.find, program.reachable(named)))
    used = {*named, *(name for _, definition in reached for name in definition.uses)}
    return [
        other.id
        for other in wrong
        if other is not part
        and not other.design.decides_tests
        and programs[other.id].path == program.path
        and used.intersection(other.functions)
    ]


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
