"""Runs a batch of cases against a loaded program, and streams back an outcome for each."""

from collections.abc import Callable
from typing import Any

from grader.values.codec import decode
from grader.values.snapshot import Snapshot
from grader.worker.abstract_values import Sealer
from grader.worker.changes import ChangeTracer
from grader.worker.drivers import DRIVERS, Driver
from grader.worker.events import Changed, Report, Seen, Steps
from grader.worker.figures import FIGURES
from grader.worker.program import LoadedProgram
from grader.worker.reachable_state import ReachableState
from grader.worker.requests import Call, Load, Run
from grader.worker.seeding import reseed
from grader.worker.spy import Spy
from grader.worker.statements import StatementDriver
from grader.worker.variables import is_plain, plain_variables
from grader.worker.watch import Watch


class CaseRunner:
    """A loaded program with its instruments."""

    def __init__(
        self,
        request: Load,
        write: Callable[[bytes], None],
        report: Report,
        ask: Callable[[str, str], str],
    ) -> None:
        self._write = write
        self._report = report
        self._program = program = LoadedProgram(request, report, ask)
        self._watch = Watch(program, request.uses, request.regions)
        self._spy = Spy(program, report, ask)
        self._sealer = Sealer(program, report, request.abstract) if request.abstract else None
        program.intercept(request.helpers, self._spy.wrap)
        reseed(request.seed)
        program.install()
        if request.imported:
            FIGURES.load(program.load)
        self._spy.answer(request.answered)

    def close(self) -> None:
        self._program.unload()

    def run(self, request: Run) -> bool:
        """Returns whether the batch is known to have left no trace in this process."""
        self._program.functions = request.functions
        self._program.meter.copy_budget = request.copy_budget
        self._watch.focus(request.uses)
        driver = DRIVERS[request.driver](self._program, **request.options)
        calls = [Call(*fields) for fields in request.calls]
        reachable = None
        if type(driver) is StatementDriver and all(is_plain(call.variables) for call in calls):
            reachable = ReachableState(driver.codes, vars(self._program.module))
        self._run_cases(driver, calls, request)
        return reachable is not None and reachable.is_unchanged()

    def _run_cases(self, driver: Driver, calls: list[Call], request: Run) -> None:
        watch, meter = self._watch, self._program.meter
        watch.on_call = self._spy.saw_subject if request.probe else None
        reported: set[object] = set()
        reseed(request.seed)
        for index, call in enumerate(calls):
            watch.reset()
            if self._sealer:
                self._sealer.next_case(first=index == 0)
            outcome, change = self._run_case(driver, call, request)
            if watch.seen and (uses := tuple(watch.seen)) not in reported:
                reported.add(uses)
                self._report(Seen(list(uses)))
            if request.count_steps:
                self._report(Steps(meter.used))
            if change:
                self._report(change)
                request = request._replace(unchanged=False)  # one change is enough to tell of
            self._write(outcome)
            if meter.reason:
                return

    def _arguments(self, call: Call) -> dict[str, Any]:
        sent = call.variables
        if isinstance(sent, bytes) or is_plain(sent):
            return plain_variables(sent)
        with self._program.meter.aside(call.budget):
            try:
                return dict(decode(sent, vars(self._program.module)))
            except BaseException:  # such as the student's class, refusing to go into a set
                return dict(decode(sent, {}))

    def _run_case(self, driver: Driver, call: Call, request: Run) -> tuple[bytes, Changed | None]:
        program, place = self._program, ("", 0)
        variables = self._arguments(call)
        snapshot = None
        if request.unchanged or request.trace_change:
            copy = plain_variables(call.variables) if is_plain(call.variables) else None
            snapshot = Snapshot(variables, copy)
        program.console.reset(call.typed, request.output)
        program.meter.start(call.budget)
        if request.probe:
            self._spy.start(forced=request.forced, products=request.products)
        if snapshot and request.trace_change:
            with ChangeTracer(snapshot, program.files) as tracer:
                outcome = driver.run(call, variables)
            place = tracer.place
        else:
            outcome = driver.run(call, variables)
        if request.probe:
            self._spy.stop()
        if not (snapshot and request.unchanged) or program.meter.reason:
            return outcome, None
        variable = snapshot.changed_variable()
        return outcome, Changed(variable, *place) if variable else None
