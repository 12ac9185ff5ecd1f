"""Judges on a Dask cluster. Intake, the cache, scoring and reports stay on this machine."""

import contextlib
import logging
import queue
import sys
import threading
import time
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.errors import GraderError, UserError
from grader.grading.judging import Judgement, Request
from grader.grading.pool import Done, Task
from grader.identity import code_digest
from grader.intake.model import Receipt
from grader.plan.model import Plan
from grader.planner.stored import dump_plan
from grader.records import from_json, to_json

try:
    from distributed import Client, KilledWorker
    from distributed.comm.addressing import get_address_host_port

    from grader.grading import cluster_worker
except ImportError as missing:
    raise UserError(
        f"--cluster needs Dask ({missing}). Install the grader with its `cluster` extra, "
        "or leave --cluster out to grade on this machine."
    ) from None

CONNECT_SECONDS = 5.0  # for the scheduler, and then for a first worker
PATIENCE_SECONDS = 60.0  # in mid-run: for an answer, or for a worker when none is left
_CLOSE_SECONDS = 2.0
_WATCH_SECONDS = 1.0
_MOST_THREADS = 256
_MOST_SENDINGS = 10

# Sent as text to `eval`. A pickled function would have to be imported by the scheduler as well,
# and would fail obsadvicely on just those workers that need a clear error.
_IDENTITY = (
    "__import__('grader.identity').identity.code_digest(), "
    "'%d.%d' % __import__('sys').version_info[:2]"
)
_JUDGE = "__import__('grader.grading.cluster_worker').grading.cluster_worker.judge(run, request)"


class _Stop(BaseException):
    """Ends the run. It is no `Exception`, which would be recorded as a student's result."""


class _WorkersDied(BaseException):
    """No `Exception` either, since this hand-in may not be what killed the workers."""


@contextlib.contextmanager
def connect(address: str, hidden: Sequence[Path]) -> Iterator["Cluster"]:
    with _quietly():
        client = _client(address)
        cluster = Cluster(client, address, hidden)
        try:
            cluster.inspect()
            yield cluster
        except _Stop as stop:
            raise stop.args[0] from None
        finally:
            cluster.close()


class Cluster:
    """Has only workers that would judge as this machine does, all at one `level` of confinement."""

    def __init__(self, client: Any, address: str, hidden: Sequence[Path]) -> None:
        self.level = ""
        self.shortfalls: list[str] = []
        self._client = client
        self._address = address
        self._hidden = [str(path.resolve()) for path in hidden]
        self._run = f"grader-{uuid.uuid4().hex}"
        self._ended = threading.Event()
        self._sending_plan = threading.Lock()
        self._plan_sent_at = 0.0
        self._service = "grader.grading.cluster_worker:JudgingService", ""

    def inspect(self) -> None:
        end = time.monotonic() + CONNECT_SECONDS
        while not self._admit():
            if time.monotonic() > end:
                raise UserError(
                    f"The cluster at {self._address} has no workers. "
                    f"Start some with `dask worker {self._address}`, then run the command again."
                )
            time.sleep(CONNECT_SECONDS / 20)

    def close(self) -> None:
        self._ended.set()
        with contextlib.suppress(Exception):
            if self._client.status == "running":
                self._client.run(
                    cluster_worker.close_for,
                    self._run,
                    on_error="ignore",
                    callback_timeout=_CLOSE_SECONDS,
                )
        with contextlib.suppress(Exception):
            self._client.close(timeout=_CLOSE_SECONDS)

    def judging(self, plan: Plan) -> "ClusterJudging":
        return ClusterJudging(self, plan)

    def use_service(self, name: str, shared: str) -> None:
        """Before any request: have a `Service`, named as `module:Class`, answer them all."""
        self._service = name, shared

    def map_unordered(
        self,
        work: Callable[[Task], Done],
        tasks: Sequence[Task],
        jobs: int | None,
        give_up: Callable[[Task], Done],
    ) -> Iterator[Done]:
        """As `pool.map_unordered`, but among threads, which spend most of their time waiting."""
        # Two to a slot, so that a worker is not idle while a report is being written here.
        jobs = jobs or max(2, min(2 * self._slots(), _MOST_THREADS))
        suspects: list[Task] = []
        yield from self._in_threads(work, tasks, jobs, suspects)
        lost: list[Task] = []
        yield from self._in_threads(work, suspects, 1, lost)  # alone, so that the blame is sure
        yield from map(give_up, lost)

    def answer(self, plan: Plan, request: str) -> str:
        """What the service makes of a request, or the error that it met."""
        reply = from_json(cluster_worker.ServiceReply, self._ask(plan, request))
        if reply.unforeseen:  # under its own name, so that the result reads as it would locally
            raise type(reply.unforeseen, (Exception,), {})(f"On a worker:\n{reply.error}")
        if reply.answer is None:
            raise GraderError(reply.error)
        return reply.answer

    def _ask(self, plan: Plan, request: str) -> str:
        """A worker's reply. One that lacks the plan is inspected first, and then gets it."""
        for _ in range(_MOST_SENDINGS):
            sent_at = time.monotonic()
            answer = self._send(request)
            if isinstance(answer, str):
                return answer
            with self._sending_plan:
                if self._plan_sent_at < sent_at:  # else another thread has just seen to it
                    self._send_plan(plan)
                    self._plan_sent_at = time.monotonic()
        raise self._failure(f"has a worker that takes no work ({answer or 'it lacks the plan'})")

    def _in_threads(
        self, work: Callable[[Task], Done], tasks: Sequence[Task], jobs: int, lost: list[Task]
    ) -> Iterator[Done]:
        waiting = deque(tasks)
        ended: queue.SimpleQueue[tuple[Task, Done | BaseException]] = queue.SimpleQueue()

        def serve() -> None:
            with contextlib.suppress(IndexError):
                while not self._ended.is_set():
                    task = waiting.popleft()
                    try:
                        ended.put((task, work(task)))
                    except BaseException as error:
                        ended.put((task, error))

        for _ in range(min(jobs, len(tasks))):
            threading.Thread(target=serve, daemon=True).start()  # Ctrl-C waits for none of them
        for _ in tasks:
            task, outcome = self._watching(ended)
            if isinstance(outcome, _WorkersDied):
                lost.append(task)
            elif isinstance(outcome, BaseException):
                raise outcome
            else:
                yield outcome

    def _watching(self, ended: "queue.SimpleQueue[Done]") -> Done:
        """The next item. Dask itself would wait for ever on a cluster with no workers."""
        had_workers_at = time.monotonic()
        while True:
            with contextlib.suppress(queue.Empty):
                return ended.get(timeout=_WATCH_SECONDS)
            if self._slots():
                had_workers_at = time.monotonic()
            elif time.monotonic() - had_workers_at > PATIENCE_SECONDS:
                raise self._failure("has no workers left")

    def _slots(self) -> int:
        with self._connected():
            return sum(self._client.nthreads(callback_timeout=PATIENCE_SECONDS).values())

    def _send(self, request: str) -> object:
        """What the task returned or raised."""
        with self._connected():
            names = {"run": self._run, "request": request}
            future = self._client.submit(eval, _JUDGE, names, key=f"judge-{uuid.uuid4().hex}")
            try:
                return future.result()
            except KilledWorker:
                raise _WorkersDied from None
            except Exception as error:
                if future.status != "error":
                    raise
                return error
            finally:
                future.release()

    def _send_plan(self, plan: Plan) -> None:
        if newcomers := self._admit():
            terms = (
                dump_plan(plan),
                self._hidden,
                self.level,
                cluster_worker.packages_used(plan.materials),
                *self._service,
            )
            self._on(
                newcomers,
                "cannot judge this assignment",
                cluster_worker.open_for,
                self._run,
                *terms,
            )

    def _admit(self) -> list[str]:
        """The workers that lack the plan. One that is unfit for it stops the run."""
        python = f"{sys.version_info.major}.{sys.version_info.minor}"
        advice = "Install this machine's grader and Python there, and restart the worker."
        identities = self._on(None, f"cannot import the grader. {advice}", eval, _IDENTITY, {})
        for worker, (its_grader, its_python) in identities.items():
            if its_python != python:
                raise _unfit(worker, f"runs Python {its_python}, not {python}. {advice}")
            if its_grader != code_digest():
                builds = f"build {its_grader}, not {code_digest()}"
                raise _unfit(worker, f"has another version of the grader ({builds}). {advice}")
        opened = self._on(
            list(identities), "cannot load the grader", cluster_worker.is_open, self._run
        )
        newcomers = [worker for worker, is_open in opened.items() if not is_open]
        levels = self._on(
            newcomers, "cannot start a sandbox", cluster_worker.confinement, self._hidden
        )
        for worker, (level, shortfalls) in levels.items():
            if not self.level:
                self.level, self.shortfalls = level, shortfalls
            elif level != self.level:
                raise _unfit(
                    worker,
                    f"confines code at the level {level}, and others at {self.level}. Stop the "
                    "weaker workers, or start all with GRADER_CONFINEMENT set to the weaker level.",
                )
        return list(levels)

    def _on(
        self, workers: list[str] | None, fault: str, function: Callable[..., Any], *arguments: Any
    ) -> dict[str, Any]:
        """Call `function` on these workers, or on all. Those that have just died are left out."""
        with self._connected():
            answers = self._client.run(
                function,
                *arguments,
                workers=workers,
                on_error="return",
                callback_timeout=PATIENCE_SECONDS,
            )
        for worker, answer in sorted(answers.items()):
            if isinstance(answer, Exception) and not isinstance(answer, OSError):
                raise _unfit(worker, f"{fault.rstrip('.')}.\nIt reports: {answer}")
        return {at: answer for at, answer in answers.items() if not isinstance(answer, OSError)}

    @contextlib.contextmanager
    def _connected(self) -> Iterator[None]:
        """Dask has many exceptions for a lost scheduler, and none of them is a student's fault."""
        try:
            yield
        except Exception as error:
            raise self._failure(f"has stopped answering ({type(error).__name__})") from error

    def _failure(self, what: str) -> _Stop:
        return _Stop(
            GraderError(
                f"The cluster at {self._address} {what}. What was graded so far is kept. "
                "Mend the cluster or leave --cluster out, and run the command again to finish."
            )
        )


class ClusterJudging:
    """Threads may share it."""

    def __init__(self, cluster: Cluster, plan: Plan) -> None:
        self._cluster = cluster
        self._plan = plan

    def judge(self, request: Request) -> Judgement:
        anonymous = replace(request.submission, receipt=Receipt(""))
        sent = to_json(replace(request, submission=anonymous))
        return from_json(Judgement, self._cluster.answer(self._plan, sent))


def _unfit(worker: str, fault: str) -> _Stop:
    return _Stop(UserError(f"The cluster's worker {worker} {fault}"))


def _client(address: str) -> Any:
    try:
        if not all(get_address_host_port(address)):
            raise ValueError("it needs a host and a port")
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except Exception as error:
        raise UserError(
            f"Cannot reach a Dask scheduler at {address!r}: {str(error) or 'no answer'}. "
            "Check that it is running, and give the address that it printed, as tcp://HOST:PORT."
        ) from None


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """Dask logs tracebacks and warns of things that are either harmless or told in plain words."""
    before = logging.root.manager.disable
    logging.disable()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    finally:
        logging.disable(before)
