"""Each measure. Whatever is compared is run in turns, on the same class."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from benchmarks import BenchmarkError, notebooks, peers, students
from benchmarks.folders import CORE, Class, class_of
from benchmarks.meter import Cost, cores, medians, on_cores
from benchmarks.notebooks import NOTEBOOKS, OTTER, notebook_class
from benchmarks.ours import prove_cpu_is_counted, released, today
from benchmarks.peers import GRADESCOPE, PYTEST, SUBPROCESS, Peer
from benchmarks.realistic import realistic_class
from benchmarks.release import RELEASE
from benchmarks.scripts import SCRIPTS, script_class

_ByPart = Mapping[str, Mapping[str, object]]  # for each student


@dataclass(frozen=True)
class Effort:
    students: int  # in the usual class; other classes are sized in proportion
    repeats: int  # of runs that are cheap

    def share(self, fraction: float) -> int:
        return max(round(self.students * fraction), 1)


@dataclass(frozen=True)
class Row:
    measure: str
    figure: str


def realistic(effort: Effort) -> Iterator[Row]:
    group = class_of(realistic_class, effort.share(0.3))
    now, before = today().first_grade("hw4", group), released().first_grade("hw4", group)
    _require_released_scores("hw4", group)
    title = f"Realistic hw4 class of {len(group.students)}"
    yield _speed_up(f"{title}, against commit {RELEASE}", now.wall, before.wall)
    yield _speed_up("The same, in processor time", now.cpu, before.cpu)


def against_peers(effort: Effort) -> Iterator[Row]:
    peers.prepare()
    group = class_of(students.core_class, effort.students)
    grader, before, gradescope = medians(
        effort.repeats,
        partial(today().grade, CORE, group),
        partial(released().grade, CORE, group),
        partial(GRADESCOPE.grade, group),
    )
    pytest = PYTEST.grade(group)
    _require_released_scores(CORE, group)
    _require_agreement(CORE, group, PYTEST, GRADESCOPE)
    title = f"Class of {effort.students} on 60 cases, against"
    yield _speed_up(f"{title} pytest", grader.wall, pytest.wall)
    yield _speed_up(f"{title} gradescope-utils", grader.wall, gradescope.wall)
    yield _speed_up(f"{title} commit {RELEASE}", grader.wall, before.wall)


def scripts(effort: Effort) -> Iterator[Row]:
    peers.prepare()
    group = class_of(script_class, effort.share(0.25))
    grader, plain = today().grade(SCRIPTS, group), SUBPROCESS.grade(group)
    _require_agreement(SCRIPTS, group, SUBPROCESS)
    title = f"Class of {len(group.students)} scripts on 20 cases, against `python FILE` for each"
    yield _speed_up(title, grader.wall, plain.wall)


def against_otter(effort: Effort) -> Iterator[Row]:
    notebooks.prepare(today().course)
    group = class_of(notebook_class, effort.share(0.25))
    grader, otter = today().grade(NOTEBOOKS, group), OTTER.grade(group)
    _require_agreement(NOTEBOOKS, group, OTTER)
    title = f"Class of {len(group.students)} pandas notebooks, against `otter run` for each"
    yield _speed_up(title, grader.wall, otter.wall)
    yield _speed_up("The same, in processor time", grader.cpu, otter.cpu)


def check(effort: Effort) -> Iterator[Row]:
    peers.prepare()
    group = class_of(students.core_class, 1)
    hand_in = group.folder / group.students[0].id
    cold, cached, cold_before, pytest = medians(
        3 * effort.repeats,
        partial(today().check, hand_in, cold=True),
        partial(today().check, hand_in, cold=False),
        partial(released().check, hand_in, cold=True),
        partial(PYTEST.grade, group),
    )
    yield _speed_up("A first `grader check`, against pytest", cold.wall, pytest.wall)
    yield _speed_up(f"The same, against commit {RELEASE}", cold.wall, cold_before.wall)
    yield _speed_up("`grader check` with its plan cached, against pytest", cached.wall, pytest.wall)


def whole_assignments(effort: Effort) -> Iterator[Row]:
    prove_cpu_is_counted()
    for assignment, generate, which in (
        ("hw6", students.looping_class, "one in five with an endless loop"),
        ("hw4", students.right_hw4_class, "all right"),
    ):
        group = class_of(generate, effort.share(0.1))
        now, before = today().grade(assignment, group), released().grade(assignment, group)
        _require_released_scores(assignment, group)
        title = f"Full {assignment} class of {len(group.students)}, {which}, in processor time"
        yield _speed_up(f"{title} against commit {RELEASE}", now.cpu, before.cpu)


def regrade(effort: Effort) -> Iterator[Row]:
    group = class_of(students.core_class, effort.students)
    first = today().first_grade(CORE, group)
    scores = today().scores(CORE, group)
    [again] = medians(effort.repeats, partial(today().regrade, CORE, group))
    if today().scores(CORE, group) != scores:
        raise BenchmarkError(f"Regrading {group.folder} changed its scores.")
    title = f"Regrade of {effort.students} with nothing changed, against the first run"
    yield _speed_up(title, again.wall, first.wall)


def scale(effort: Effort) -> Iterator[Row]:
    few, many = 5 * effort.students, 50 * effort.students
    small, large = (
        today().grade(CORE, class_of(students.core_class, size), watch_memory=True)
        for size in (few, many)
    )
    figure = f"{large.wall / small.wall:.2f} times as long ({_both(large.wall, small.wall)})"
    yield Row(f"{many:,} students against {few:,}", figure)
    yield Row(f"Main process at {many:,} students", f"{large.megabytes:.0f} MB")


def two_cores(effort: Effort) -> Iterator[Row]:
    if len(cores()) > 1:
        run = partial(_grade_on_cores, class_of(students.core_class, effort.students))
        one, two = run(1), run(2)
        yield _speed_up(f"Two cores against one, {effort.students} students", two.wall, one.wall)


MEASURES: dict[str, Callable[[Effort], Iterator[Row]]] = {
    "realistic": realistic,
    "class": against_peers,
    "scripts": scripts,
    "notebooks": against_otter,
    "check": check,
    "assignments": whole_assignments,
    "regrade": regrade,
    "cores": two_cores,
    "scale": scale,
}


def _grade_on_cores(group: Class, count: int) -> Cost:
    grader = today()
    with on_cores(count):
        return grader.grade(CORE, group)


def _require_released_scores(assignment: str, group: Class) -> None:
    now, before = today().scores(assignment, group), released().scores(assignment, group)
    require_same(now, before, f"commit {RELEASE}", group)


def _require_agreement(assignment: str, group: Class, *others: Peer) -> None:
    for peer in others:
        require_same(today().verdicts(assignment, group), peer.verdicts(group), peer.name, group)


def require_same(mine: _ByPart, theirs: _ByPart, name: str, group: Class) -> None:
    for id in mine:
        if disputed := sorted({part for part, _ in mine[id].items() ^ theirs[id].items()}):
            where = group.folder / id
            raise BenchmarkError(f"grader and {name} disagree on {where}: {', '.join(disputed)}")


def _speed_up(measure: str, seconds: float, other: float) -> Row:
    return Row(measure, f"{other / seconds:.2f} times as fast ({_both(seconds, other)})")


def _both(seconds: float, other: float) -> str:
    return f"{seconds:.3g} s against {other:.3g} s"
