"""Each measure, with its target."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from benchmarks import BenchmarkError, ours, peers, students
from benchmarks.folders import CORE, Class, class_of
from benchmarks.meter import Cost, cores, medians, on_cores
from benchmarks.peers import GRADESCOPE, PYTEST


@dataclass(frozen=True)
class Effort:
    students: int  # in the usual class; other classes are sized in proportion
    repeats: int  # of runs that are cheap


@dataclass(frozen=True)
class Row:
    measure: str
    target: str
    figure: str
    met: bool | None  # None if it could not be measured


def against_peers(effort: Effort) -> Iterator[Row]:
    peers.prepare()
    group = class_of(students.core_class, effort.students)
    grader, gradescope = medians(
        effort.repeats, partial(ours.grade, CORE, group), partial(GRADESCOPE.grade, group)
    )
    pytest = PYTEST.grade(group)
    _require_agreement(group)
    title = f"Class of {effort.students}, wall time against"
    yield _speed_up(f"{title} pytest", grader.wall, pytest.wall, 10)
    yield _speed_up(f"{title} gradescope-utils", grader.wall, gradescope.wall, 1)


def check(effort: Effort) -> Iterator[Row]:
    peers.prepare()
    group = class_of(students.core_class, 1)
    run = partial(ours.check, group.folder / group.students[0].id)
    cold, cached, pytest = medians(
        3 * effort.repeats,
        partial(run, cold=True),
        partial(run, cold=False),
        partial(PYTEST.grade, group),
    )
    yield _share("`grader check` against pytest, plan cached", cached.wall, pytest.wall, 1)
    yield _share("`grader check` against pytest, cold", cold.wall, pytest.wall, 1)


def cpu(effort: Effort) -> Iterator[Row]:
    """The difference between two classes, which leaves out starting up and making the plan."""
    peers.prepare()
    ours.prove_cpu_is_counted()
    [pytest] = medians(3 * effort.repeats, partial(PYTEST.grade, class_of(students.core_class, 1)))
    few, extra = 2 * len(cores()), max(effort.students // 4, 4)
    for assignment, generate, limit in (
        ("hw6", students.right_hw6_class, 1),
        ("hw4", students.right_hw4_class, 2),
    ):
        small, large = (ours.grade(assignment, class_of(generate, n)) for n in (few, few + extra))
        title = f"Full {assignment}, CPU per right submission against pytest's 60 cases"
        yield _share(title, (large.cpu - small.cpu) / extra, pytest.cpu, limit)


def loops(effort: Effort) -> Iterator[Row]:
    size = max(effort.students // 10, 1) * 5
    clean = ours.grade("hw6", class_of(students.clean_class, size))
    looping = ours.grade("hw6", class_of(students.looping_class, size))
    title = f"Full hw6 class of {size}, one in five endless, against clean; slow work passes"
    yield _share(title, looping.wall, clean.wall, 2)


def regrade(effort: Effort) -> Iterator[Row]:
    for title, assignment, generate in (
        ("full hw6", "hw6", students.hw6_class),
        ("60 cases", CORE, students.core_class),
    ):
        group = class_of(generate, effort.students)
        first = ours.first_grade(assignment, group)
        verdicts = ours.verdicts(assignment, group)
        [again] = medians(effort.repeats, partial(ours.regrade, assignment, group))
        if ours.verdicts(assignment, group) != verdicts:
            raise BenchmarkError(f"Regrading {group.folder} changed its verdicts.")
        measure = f"Regrade of {effort.students} against the first run, {title}"
        yield _share(measure, again.wall, first.wall, 0.1)


def scale(effort: Effort) -> Iterator[Row]:
    few, many = 5 * effort.students, 50 * effort.students
    small, large = (
        ours.grade(CORE, class_of(students.core_class, size), watch_memory=True)
        for size in (few, many)
    )
    yield _share(f"{many:,} students against {few:,}", large.wall, small.wall, 11)
    figure = f"{large.megabytes:.0f} MB"
    yield Row(f"Main process at {many:,} students", "under 500 MB", figure, large.megabytes < 500)


def two_cores(effort: Effort) -> Iterator[Row]:
    if len(cores()) < 2:
        yield Row("Two cores against one", "at least 1.7 times as fast", "only one core", None)
        return
    for size, repeats in ((effort.students, effort.repeats), (5 * effort.students, 1)):
        run = partial(_grade_on_cores, class_of(students.core_class, size))
        one, two = medians(repeats, partial(run, 1), partial(run, 2))
        yield _speed_up(f"Two cores against one, {size:,} students", two.wall, one.wall, 1.7)


MEASURES: dict[str, Callable[[Effort], Iterator[Row]]] = {
    "class": against_peers,
    "check": check,
    "cpu": cpu,
    "loops": loops,
    "regrade": regrade,
    "scale": scale,
    "cores": two_cores,
}


def _grade_on_cores(group: Class, count: int) -> Cost:
    with on_cores(count):
        return ours.grade(CORE, group)


def _require_agreement(group: Class) -> None:
    mine = ours.verdicts(CORE, group)
    for peer in (PYTEST, GRADESCOPE):
        for id, theirs in peer.verdicts(group).items():
            if disputed := sorted({name for name, _ in theirs.items() ^ mine[id].items()}):
                raise BenchmarkError(
                    f"grader and {peer.name} disagree on {group.folder / id}: {', '.join(disputed)}"
                )


def _speed_up(measure: str, seconds: float, other: float, least: float) -> Row:
    target = "faster" if least == 1 else f"at least {least} times as fast"
    figure = f"{other / seconds:.2f} times as fast ({_both(seconds, other)})"
    return Row(measure, target, figure, other / seconds >= least)


def _share(measure: str, seconds: float, other: float, most: float) -> Row:
    target = "no more" if most == 1 else f"at most {most} times"
    figure = f"{seconds / other:.2f} times ({_both(seconds, other)})"
    # Noise can make a difference between small classes negative.
    return Row(measure, target, figure, seconds / other <= most if seconds > 0 else None)


def _both(seconds: float, other: float) -> str:
    return f"{seconds:.3g} s against {other:.3g} s"
