"""How a program is loaded and its cases are run, and how a worker is told so."""

import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from grader.runner.program import Program
from grader.spec.model import AbstractType, Limits
from grader.worker.requests import Call, Load, Products, Region, Run

# The statements that are no longer tried once loading has crashed so often, by their roles.
_LEFT_OUT_AFTER = {"check": 3, "other": 6, "guard": 6}
# The items of huge lists that a case may copy. They take about half of the time that it is allowed.
_COPIES_PER_SECOND, _COPIES_PER_STEP = 100_000_000, 40

Answerer = Callable[[str, str], str]  # from a helper's name and arguments to its answer


@dataclass(frozen=True)
class Setup:
    """A program, and what is observed of it."""

    program: Program
    limits: Limits
    functions: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()  # to watch
    regions: tuple[Region, ...] = ()
    helpers: tuple[str, ...] = ()  # to wrap
    answered: tuple[str, ...] = ()  # those of them that `answer` answers for
    answer: Answerer | None = field(default=None, compare=False)
    abstract: AbstractType | None = None
    unchanged: bool = False  # tell of a change to a case's variables
    trusted: bool = False  # it is the course's own, so its results may be of any size
    preload: tuple[str, ...] = ()  # installed modules to have ready, besides those that it imports
    seed: int = 0  # of `random` while it loads


@dataclass(frozen=True)
class Batch:
    """How some cases are run."""

    name: str  # seeds `random`
    limits: Limits
    driver: str  # one of `grader.worker.drivers`
    options: Mapping[str, Any]
    imported: bool = True  # False when the driver runs or imports the program itself
    continues: bool = False  # from what the last batch left behind, and not from a clean start
    each_case_clean: bool = False  # every case gets a clean start of its own
    secret: bool = False
    keep_output: bool = False
    limits_copying: bool = False  # its cases have no use for huge lists
    count: bool = False  # report each case's steps
    trace_change: bool = False  # find the line that changes a variable
    probe: bool = False  # report what helpers and watched uses are given
    products: Products = ""
    forced: str = ""  # the function whose answers are changed


def statement_batch(
    name: str, limits: Limits, sources: Iterable[str], *, setup: str = "", keep_repr: bool = False
) -> Batch:
    """For each case, runs `setup` and then the statements, among the program's names."""
    options = {"statements": tuple(sources), "setup": setup, "keep_repr": keep_repr}
    return Batch(name, limits, "statements", options)


def load_request(setup: Setup, imported: bool) -> Load:
    program = setup.program
    uses = tuple(sorted({*program.watched, *setup.uses}))  # so that one load serves every part
    return Load(
        main=next(iter(program.modules)),
        modules=program.modules,
        python=program.python,
        imported=imported,
        skip={place for place, skipped in program.skipped.items() if skipped.halted},
        left_out={role for role, after in _LEFT_OUT_AFTER.items() if program.crashes >= after},
        steps=setup.limits.load_steps,
        seed=setup.seed,
        functions={*program.tested, *setup.functions},
        raw_io=program.raw_io,
        uses=uses,
        regions=setup.regions,
        helpers=setup.helpers,
        answered=setup.answered,
        abstract=asdict(setup.abstract) if setup.abstract else None,
    )


def run_request(setup: Setup, batch: Batch, calls: Sequence[Call]) -> Run:
    return Run(
        driver=batch.driver,
        options=dict(batch.options),
        calls=[tuple(call) for call in calls],
        seed=zlib.crc32(batch.name.encode("utf-8", "replace")),
        output=batch.limits.output if batch.keep_output else 0,
        copy_budget=_copy_budget(batch.limits, calls) if batch.limits_copying else 0,
        count_steps=batch.count,
        unchanged=setup.unchanged,
        trace_change=batch.trace_change,
        probe=batch.probe,
        products=batch.products,
        forced=batch.forced,
        functions=set(setup.functions),
        uses=setup.uses,
    )


def _copy_budget(limits: Limits, calls: Sequence[Call]) -> int:
    steps = max(call.budget for call in calls)
    return int(_COPIES_PER_SECOND * limits.seconds) + _COPIES_PER_STEP * steps
