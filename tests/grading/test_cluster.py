"""`grader grade --cluster`, with a real scheduler and worker processes on loopback."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from grader.cli.main import main
from grader.kinds.registry import KINDS, PART_KINDS
from grader.kinds.suite.suite import SuiteTest
from grader.rules.registry import RULES
from tests.conftest import write_files
from tests.grading import every_kind

distributed = pytest.importorskip("distributed")
psutil = pytest.importorskip("psutil")  # which comes with Dask
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="needs confinement"),
]

HALF = "def half(n):\n    return n // 2\n"
# The check runs on the worker, where some answers make it fail, die, or wait to be let go.
SUPPORT = """
import os, time
def is_right(result, expected):
    if result == -1:
        raise ValueError("a fault of the check")
    if result == -3:
        open(GATE + "." + str(os.getpid()), "w").close()
        for _ in range(3000):
            if not os.path.exists(GATE):
                break
            time.sleep(0.02)
    return result == expected
"""
EXPECTED = {"ann": 2, "bob": 0, "cyd": 2, "dee": 0}


def answering(value):
    return f"def half(n):\n    return {value}\n"


def wait_until(condition):
    for _ in range(3000):
        if found := condition():
            return found
        time.sleep(0.02)
    raise AssertionError("it never happened")


class Dask:
    """Every address is explicit, or Dask would look for an outside interface."""

    def __init__(self, folder):
        self.folder, self.processes, self.workers = folder, [], []
        card = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", card)
        wait_until(lambda: card.exists() and card.read_bytes().endswith(b"}"))
        self.address = json.loads(card.read_bytes())["address"]
        self.client = distributed.Client(self.address, set_as_default=False)

    def _start(self, kind, *flags, **variables):
        loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", f"distributed.cli.dask_{kind}", *loopback, *flags]
        settings = {
            "TMPDIR": str(self.folder),
            "DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0",
            "DASK_DISTRIBUTED__SCHEDULER__HTTP__ROUTES": "[]",
            "DASK_DISTRIBUTED__WORKER__HTTP__ROUTES": "[]",
            "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
        }
        with (self.folder / "log").open("ab") as log:
            process = subprocess.Popen(
                command, cwd=self.folder, env=os.environ | settings | variables, stderr=log
            )
        self.processes.append(process)
        return process

    def add_worker(self, **variables):
        flags = self.address, "--no-nanny", "--nthreads", "2"
        self.workers.append(self._start("worker", *flags, **variables))
        return self.workers[-1]

    def keep(self, count):
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        while len(self.workers) > count:
            self.kill(self.workers.pop())
        while len(self.workers) < count:
            self.add_worker()
        wait_until(lambda: len(self.client.nthreads()) == count)
        return self

    def kill(self, process):
        process.kill()
        process.wait()

    def worker_above(self, pid):
        """The worker whose sandbox has this process."""
        workers = {worker.pid: worker for worker in self.workers}
        (found,) = [workers[up.pid] for up in psutil.Process(pid).parents() if up.pid in workers]
        return found

    def evaluate(self, expression, **options):
        return self.client.run(eval, expression, {}, **options)

    def sandboxes(self):
        return list(self.folder.glob("grader-scratch-*"))


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    started = Dask(tmp_path_factory.mktemp("elsewhere"))
    yield started
    started.client.close(timeout=1)
    for process in started.processes:
        started.kill(process)


@pytest.fixture
def gate(tmp_path):
    path = tmp_path / "gate"
    path.touch()
    yield SimpleNamespace(
        path=path,
        waiting=lambda: [int(mark.suffix[1:]) for mark in tmp_path.glob("gate.*")],
        open=path.unlink,
    )
    path.unlink(missing_ok=True)


@pytest.fixture
def course(make_course, gate, monkeypatch):
    files = {
        "specs/hw/support.py": f"GATE = {str(gate.path)!r}\n{SUPPORT}",
        "class/ann/work.py": HALF,
        "class/bob.py": answering("n"),
        "class/cyd/work.py": "while True: pass\n" + HALF,
        "class/dee.zip": b"PK\x03\x04 and no more",
    }
    test = "{call: half(n), for: n in range(9), check: 'is_right(result, expected)'}"
    parts = f"half: {{points: 2, limits: {{seconds: 60}}, tests: [{test}]}}"
    root = make_course(parts, HALF, files=files).root
    monkeypatch.chdir(root)
    return root


def grade(address, *flags):
    """In this process, which has paid for importing Dask already."""
    return CliRunner().invoke(main, ["grade", "hw", "class", "--cluster", address, *flags])


def start_grading(address):
    command = [sys.executable, "-m", "grader", "grade", "hw", "class", "--cluster", address]
    return subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8")


def scores(course):
    paths = course.glob("reports/hw/students/*/result.json")
    return {path.parent.name: json.loads(path.read_bytes())["score"] for path in paths}


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def assert_refused(done, *words):
    assert done.exit_code == 2 and "Traceback" not in done.stderr, done.output
    assert all(word in done.stderr for word in words), done.stderr


def test_the_default_path_never_imports_dask(course, run_grader):
    done = run_grader("grade", "hw", "class", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "grader.grading.class_member" in imported
    assert not imported & {"dask", "distributed"}


def test_without_dask_the_extra_is_named(course, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "grader.grading.cluster_worker", raising=False)
    with monkeypatch.context() as patch:
        patch.delitem(sys.modules, "grader.grading.cluster", raising=False)
        assert_refused(grade(""), "`cluster` extra")


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("grader.grading.cluster.CONNECT_SECONDS", 1.0)


def test_an_unreachable_scheduler_is_a_clear_error(course, impatient):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert_refused(grade(address), "Cannot reach", address)
    assert not (course / "reports").exists()


@pytest.mark.parametrize("address", ["", "tcp://", "tcp://127.0.0.1:port", "post://127.0.0.1"])
def test_a_malformed_address_is_a_clear_error(course, address):
    assert_refused(grade(address), "tcp://HOST:PORT")


def test_a_cluster_with_no_workers_is_a_clear_error(course, dask, impatient):
    assert_refused(grade(dask.keep(0).address), "has no workers")


def test_outputs_are_those_of_a_local_run(course, dask, run_grader):
    write_files(course, {"class/eve.py": answering(-1)})
    assert run_grader("grade", "hw", "class", "--out", "local", "--no-cache").returncode == 3
    for out in ("warm", "reports/hw"):
        assert grade(dask.keep(2).address, "--out", out).exit_code == 3
        assert contents(course / out) == contents(course / "local")
    assert scores(course) == EXPECTED | {"eve": None}
    assert not dask.sandboxes()


def test_every_kind_of_test_and_every_rule_gives_what_it_does_locally(
    make_course, dask, monkeypatch
):
    pytest.importorskip("matplotlib")
    pytest.importorskip("ruff")
    course = make_course(every_kind.PARTS, "", files=every_kind.FILES)
    planned = [part for problem in course.plan.problems.values() for part in problem.parts.values()]
    tests = [each.test for part in planned for each in part.tests]
    for kind in (*KINDS, *PART_KINDS):
        assert any(isinstance(test, kind) for test in tests), f"{kind.TAG} needs a part"
    assert {test.TAG for test in tests} >= SuiteTest.VARIANT_MODULES.keys()

    # A new worker, which has to find the suite formats' classes by their stored tags.
    (modules,) = dask.keep(0).keep(1).evaluate("list(__import__('sys').modules)").values()
    assert set(SuiteTest.VARIANT_MODULES.values()).isdisjoint(modules)
    monkeypatch.chdir(course.root)
    # Planning is slow, and is done on this machine either way.
    monkeypatch.setattr("grader.grading.planning.build_plan", lambda *_: course.plan)
    local = ["grade", "hw", "class", "--out", "local", "--no-cache", "--jobs", "1"]
    assert CliRunner().invoke(main, local).exit_code == 0
    done = grade(dask.address, "--no-cache", "--jobs", "1")
    assert done.exit_code == 0, done.output
    assert contents(course.root / "reports/hw") == contents(course.root / "local")

    right, wrong = (marked_parts(course.root, student) for student in ("right", "wrong"))
    assert all(part["score"] == 1 and not part["violations"] for part in right)
    assert [part["id"] for part in wrong if part["score"] == 1] == ["follow_through"]
    broken = {violation["rule"] for part in wrong for violation in part["violations"]}
    assert broken == {rule.TAG for rule in RULES}


def marked_parts(course, student):
    result = json.loads((course / f"reports/hw/students/{student}/result.json").read_bytes())
    return [part for part in result["parts"] if part["max_score"]]


def test_repairs_are_those_of_a_local_run(course, dask, gate):
    gate.open()  # or a version that answers -3 would wait there
    write_files(course, {"class/bob.py": answering("n // 3")})
    address = dask.keep(2).address
    for out, flags in (("here", ("--jobs", "1")), ("there", ("--cluster", address))):
        assert grade(address, "--out", out).exit_code == 0
        done = CliRunner().invoke(main, ["repair", "hw", "--reports", out, "--no-cache", *flags])
        assert done.exit_code == 0, done.output
    assert (course / "there" / "staff" / "repairs" / "bob").is_dir()
    assert contents(course / "there") == contents(course / "here")
    assert not dask.sandboxes()


def test_the_plan_goes_to_each_worker_once(course, dask):
    def plans_received():
        return (dask.folder / "log").read_bytes().count(b"function 'open_for'")

    write_files(course, {f"class/pat{n}.py": f"# {n}\n{HALF}" for n in range(8)})
    before = plans_received()
    assert grade(dask.keep(2).address).exit_code == 0
    assert plans_received() == before + 2


def test_threads_do_not_disturb_what_support_draws_at_random(course, dask):
    """Bites from Python 3.12 on, where `cached_property` no longer takes a lock."""
    support = """
        import random, time
        DRAWN = [time.sleep(0.03) or random.random() for _ in range(20)]
        def is_right(result, expected):
            return result == expected and DRAWN == SEEDED
        SEEDED = [own.random() for own in [random.Random(0)] * 20]
    """
    write_files(course, {"specs/hw/support.py": support})
    write_files(course, {f"class/a{n}.py": f"# {n}\n{HALF}" for n in range(4)})
    assert grade(dask.keep(2).address).exit_code == 0
    assert scores(course) == EXPECTED | {f"a{n}": 2 for n in range(4)}


def test_a_support_file_that_fails_on_a_worker_stops_the_run(course, dask):
    with (course / "specs/hw/support.py").open("a", encoding="utf-8") as file:
        print("open('class/bob.py').close()", file=file)
    assert_refused(grade(dask.keep(2).address), "support.py fails there", "FileNotFoundError")


def test_a_quiet_run_is_forgotten_and_can_still_finish(course, dask, gate):
    def set_idle(seconds):
        dask.evaluate(
            f"setattr(__import__('grader').grading.cluster_worker, 'IDLE_SECONDS', {seconds})"
        )

    def plans_held():
        plugins = dask.client.run(lambda dask_worker: list(dask_worker.plugins))
        return [name for names in plugins.values() for name in names if name.startswith("grader")]

    write_files(course, {"class/b.py": answering(-3)})
    dask.keep(2).evaluate("__import__('grader.grading.cluster_worker') and None")
    set_idle(1)
    with ThreadPoolExecutor() as pool:
        run = pool.submit(grade, dask.address, "--jobs", "1")
        wait_until(gate.waiting)
        wait_until(lambda: not plans_held())
        set_idle(600)
        gate.open()
    assert run.result().exit_code == 0 and scores(course) == EXPECTED | {"b": 0}


def test_the_workers_confinement_is_what_counts(course, dask, monkeypatch):
    first, second = dask.keep(2).client.nthreads()
    weaken = "__import__('os').environ.update(GRADER_CONFINEMENT='none')"
    try:
        dask.evaluate(weaken, workers=[first])
        assert_refused(grade(dask.address, "--unconfined"), "level", "none", "GRADER_CONFINEMENT")
        dask.evaluate(weaken, workers=[second])
        assert_refused(grade(dask.address), "the cluster's workers", "--unconfined")
        assert "Confinement: none" in grade(dask.address, "--unconfined").stdout
    finally:
        dask.evaluate("__import__('os').environ.pop('GRADER_CONFINEMENT', None)")
    monkeypatch.setenv("GRADER_CONFINEMENT", "none")
    done = grade(dask.address)
    assert done.exit_code == 0 and "Confinement: none" not in done.stdout


def test_a_worker_with_another_python_is_refused(course, dask, monkeypatch):
    ours = SimpleNamespace(version_info=SimpleNamespace(major=3, minor=99))
    monkeypatch.setattr("grader.grading.cluster.sys", ours)
    assert_refused(grade(dask.keep(2).address), "runs Python 3.", "not 3.99")


def test_a_worker_without_a_package_of_the_assignment_is_refused(course, dask, monkeypatch):
    library = write_files(course / "library", {"rulers.py": ""})
    monkeypatch.setattr("grader.grading.cluster_worker.package_folders", lambda: [str(library)])
    write_files(course, {"reference/hw/work.py": HALF + "def unused():\n    import rulers\n"})
    assert_refused(grade(dask.keep(2).address), "imports rulers")
    assert None not in scores(course).values()


def test_a_worker_without_a_package_of_a_variant_is_refused(course, dask, monkeypatch):
    """Students' own tests would fail there on right code."""
    library = write_files(course / "library", {"rulers.py": ""})
    monkeypatch.setattr("grader.grading.cluster_worker.package_folders", lambda: [str(library)])
    files = {
        "specs/hw/work.yaml": "file: test_work.py\nparts: {own: {points: 1, tests_for: work.py}}",
        "reference/hw/variants/right/ruled.py": "# file: work.py\ndef unused():\n    import rulers",
        "reference/hw/variants/wrong/whole.py": f"# file: work.py\n# bug: No.\n{answering('n')}",
    }
    write_files(course, files)
    assert_refused(grade(dask.keep(2).address), "imports rulers")


def test_a_worker_without_a_package_of_the_notebook_is_refused(course, dask, monkeypatch):
    monkeypatch.setattr("grader.plan.notebook_packages.is_installed", lambda package: True)
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": "n = 1\nimport rulers"}]})
    files = {
        "specs/hw/work.yaml": "file: lab.ipynb\nparts: {n: {points: 1, tests: [{call: n}]}}",
        "reference/hw/lab.ipynb": notebook,
        "class/ann/lab.ipynb": notebook,
    }
    write_files(course, files)
    assert_refused(grade(dask.keep(2).address), "cannot judge this assignment", "`rulers`")


def test_a_worker_killed_in_mid_run_loses_no_student(course, dask, gate):
    write_files(course, {f"class/pat{n}.py": f"# {n}\n{HALF}" for n in range(6)})
    write_files(course, {"class/held.py": answering(-3)})
    with ThreadPoolExecutor() as pool:
        run = pool.submit(grade, dask.keep(2).address)
        (pid,) = wait_until(gate.waiting)
        dask.kill(dask.worker_above(pid))
        gate.open()
    assert run.result().exit_code == 0
    assert scores(course) == EXPECTED | {"held": 0} | {f"pat{n}": 2 for n in range(6)}
    wait_until(lambda: not dask.sandboxes())


def test_a_hand_in_that_keeps_killing_workers_is_an_error_and_no_zero(course, dask, gate):
    write_files(course, {"class/bad.py": answering(-3)})
    # It kills two workers. A classmate that went down with the first may be retried after both.
    with ThreadPoolExecutor() as pool:
        run = pool.submit(grade, dask.keep(3).address)
        (first,) = wait_until(gate.waiting)
        dask.kill(dask.worker_above(first))
        (second,) = wait_until(lambda: set(gate.waiting()) - {first})
        dask.kill(dask.worker_above(second))
    done = run.result()
    assert done.exit_code == 3 and "1 hand-in got no score" in done.stderr
    assert scores(course) == EXPECTED | {"bad": None}


@pytest.mark.parametrize("fault", ["another version of the grader", "cannot import the grader"])
def test_an_unfit_worker_is_refused_even_if_it_joins_late(
    course, dask, gate, tmp_path, repository, fault
):
    shutil.copytree(repository / "grader", tmp_path / "grader")
    change = "# another build" if "version" in fault else "raise ModuleNotFoundError('no grader')"
    with (tmp_path / "grader/__init__.py").open("a", encoding="utf-8") as file:
        print(change, file=file)
    write_files(course, {f"class/held{n}.py": f"# {n}\n{answering(-3)}" for n in range(4)})
    with ThreadPoolExecutor() as pool:
        run = pool.submit(grade, dask.keep(1).address, "--jobs", "8")
        wait_until(gate.waiting)
        stranger = dask.add_worker(PYTHONPATH=str(tmp_path))
    assert_refused(run.result(), fault)
    assert None not in scores(course).values()
    assert_refused(grade(dask.address), fault)
    dask.kill(stranger)


def test_ctrl_c_does_not_wait_for_the_workers(course, dask, gate):
    write_files(course, {"class/held.py": answering(-3)})
    with start_grading(dask.keep(1).address) as run:
        wait_until(gate.waiting)
        run.send_signal(signal.SIGINT)
        assert run.stderr.read() == "Interrupted. Run the same command again to finish.\n"
    assert run.returncode == 130 and dask.sandboxes()  # the held one is still at work
    gate.open()
    wait_until(lambda: not dask.sandboxes())


def test_losing_every_worker_stops_the_run(course, dask, gate, monkeypatch):
    write_files(course, {"class/held.py": answering(-3)})
    with ThreadPoolExecutor() as pool:
        run = pool.submit(grade, dask.keep(1).address)
        wait_until(gate.waiting)
        monkeypatch.setattr("grader.grading.cluster.PATIENCE_SECONDS", 2.0)
        dask.keep(0)
    assert run.result().exit_code == 3 and "no workers left" in run.result().stderr
    assert scores(course).items() <= EXPECTED.items()


def test_losing_the_scheduler_stops_the_run_and_keeps_good_results(course, dask, gate):
    """Last, since it ends the module's cluster."""
    write_files(course, {"class/held.py": HALF})
    assert grade(dask.keep(1).address).exit_code == 0
    write_files(course, {"class/held.py": answering(-3)})
    with start_grading(dask.address) as run:
        wait_until(gate.waiting)
        dask.client.close()
        dask.kill(dask.scheduler)
        (message,) = run.stderr.read().splitlines()
    assert run.returncode == 3 and "has stopped answering" in message
    assert scores(course) == EXPECTED | {"held": 2}
