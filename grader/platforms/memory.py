"""Keeps workers within the container's memory, whose own limit could kill the grader instead."""

import contextlib
from dataclasses import replace
from pathlib import Path

from grader.plan.model import Plan
from grader.spec.model import Part

_LIMIT_FILES = ("memory.max", "memory/memory.limit_in_bytes")  # control groups 2 and 1
_UNLIMITED = 1 << 50
_OWN_MEGABYTES = 256  # for the grader, its parser and the reference
_LEAST_MEGABYTES = 128


def container_megabytes(control_groups: Path = Path("/sys/fs/cgroup")) -> int | None:
    for name in _LIMIT_FILES:
        with contextlib.suppress(OSError, ValueError):
            if (limit := int((control_groups / name).read_bytes())) < _UNLIMITED:
                return limit >> 20
    return None


def fitted(plan: Plan, container: int) -> Plan:
    """The plan for a container of this many megabytes."""
    most = max(container - _OWN_MEGABYTES, _LEAST_MEGABYTES)

    def lowered(part: Part) -> Part:
        return replace(part, limits=replace(part.limits, memory=min(part.limits.memory, most)))

    problems = tuple(
        replace(problem, parts=tuple(map(lowered, problem.parts)))
        for problem in plan.assignment.problems
    )
    return replace(plan, assignment=replace(plan.assignment, problems=problems))
