"""Choosing a level, faults of our own, and what is left after the grader dies."""

import errno
import os
import signal
import site
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

import grader
from grader.errors import GraderError, UserError
from grader.sandbox import scratch, syscalls

if not syscalls.native():
    pytest.skip("these tests need 64-bit Linux", allow_module_level=True)

from grader.sandbox import forked, landlock, seccomp

HERE = Path(__file__).parent
HOME = Path(grader.__file__).parent.parent
SYSTEM_PYTHON = "/usr/bin/python3"


def unavailable(*_):
    raise OSError(errno.ENOSYS, "not on this kernel")


def eventually(condition):
    for _ in range(3000):
        if condition():
            return True
        time.sleep(0.01)
    return False


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


def test_landlock_is_used_where_the_kernel_has_it(open_sandbox):
    try:
        landlock.version()
    except OSError as error:
        pytest.skip(f"this kernel has no Landlock: {error}")
    with open_sandbox("landlock") as sandbox:
        assert (sandbox.level, sandbox.shortfalls) == ("landlock", [])


def test_an_unknown_level_is_refused(open_sandbox):
    with pytest.raises(UserError, match="GRADER_CONFINEMENT"), open_sandbox("strong"):
        pass


def test_a_hidden_folder_among_the_libraries_is_refused(open_sandbox, temporary):
    course = Path(os.__file__).parent / "course"
    with pytest.raises(UserError, match="Move it"), open_sandbox("landlock", hidden=[course]):
        pass
    assert list(temporary.iterdir()) == []


def test_libraries_inside_a_hidden_folder_stay_readable(confined, open_sandbox, run):
    with open_sandbox(confined.level, hidden=[Path("/")]) as sandbox:
        assert sandbox.level == confined.level
        assert run(sandbox, "import colorsys; result = 1") == 1


def test_without_landlock_the_next_level_is_used(confined, open_sandbox, monkeypatch):
    monkeypatch.setattr(landlock, "version", unavailable)
    with open_sandbox("landlock") as sandbox:
        assert sandbox.level == "seccomp"
        assert "not on this kernel" in sandbox.shortfalls[0]


def test_the_canary_catches_a_filter_that_stops_nothing(confined, open_sandbox, monkeypatch, run):
    def allow_all(architecture, gated):
        return seccomp._compile(architecture, {"read": seccomp._ALLOW}, seccomp._ALLOW)

    monkeypatch.setattr(seccomp, "allow_list", allow_all)
    with open_sandbox(confined.level) as sandbox:
        assert sandbox.level == "none"
        assert "can make a socket" in sandbox.shortfalls[0]
        assert run(sandbox, "result = 1") == 1


def test_private_modes_are_the_last_guard(open_sandbox, monkeypatch, ask, run):
    library = Path(os.__file__).resolve()
    if os.geteuid() != 0 or not all(path.stat().st_mode & 1 for path in library.parents):
        pytest.skip("needs root, and a Python that any user can read")
    monkeypatch.setattr(forked.ZygoteLink, "_fork_with_gate", unavailable)
    with tempfile.TemporaryDirectory() as name:
        course = Path(name)
        (course / "answers").write_bytes(b"42")
        course.chmod(0o711)
        for hidden in (course, course / "reports to come"):
            with open_sandbox("seccomp", hidden=[hidden]) as sandbox:
                assert sandbox.level == "none"
                assert name in sandbox.shortfalls[-1]
        course.chmod(0o700)
        with (
            open_sandbox("seccomp", hidden=[course]) as sandbox,
            sandbox.start({"a/b": b"mine"}, memory=256) as worker,
        ):
            assert sandbox.level == "seccomp"
            source = "import decimal; open('a/c', 'w'); result = os.getuid(), open('a/b').read()"
            assert ask(worker, source) == (65534, "mine")
            for path in (course / "answers", f"/proc/{worker.pid}/cwd/a/b", ".."):
                assert run(sandbox, f"os.open('{path}', os.O_RDONLY)") == "PermissionError"


@pytest.mark.parametrize("level", ["landlock", "none"])
def test_a_broken_entry_is_our_fault(open_sandbox, run, level):
    with (
        open_sandbox(level, entry="no_such_module:serve") as sandbox,
        pytest.raises(GraderError, match="no_such_module"),
    ):
        run(sandbox, "pass")


def test_a_dead_zygote_is_our_fault(confined, open_sandbox, ask, is_alive):
    with open_sandbox(confined.level) as sandbox, sandbox.start({}, memory=256) as worker:
        os.kill(ask(worker, "result = os.getppid()"), signal.SIGKILL)
        assert eventually(lambda: not is_alive(worker.pid))
        with pytest.raises(GraderError):
            worker.receive(20)
        with pytest.raises(GraderError):
            sandbox.start({}, memory=256)


def test_a_full_disk_is_our_fault(sandbox, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(scratch, "open", full, raising=False)
    with pytest.raises(GraderError, match="No space left"):
        sandbox.start({"work.py": b"x"}, memory=256)


def test_no_descriptor_is_leaked(sandbox, open_sandbox, run):
    before = os.listdir("/proc/self/fd")
    with open_sandbox(sandbox.level) as another:
        run(another, "open('f', 'w')")
    assert os.listdir("/proc/self/fd") == before


def test_time_without_a_core_does_not_count(sandbox, ask):
    # Seven rivals on its core make 0.04 s of work take about 0.3 s.
    core = {min(os.sched_getaffinity(0))}
    spin = "import time\nend = time.process_time() + {}\nwhile time.process_time() < end: pass"
    workers = [sandbox.start({}, memory=256) for _ in range(8)]
    try:
        for worker in workers:
            ask(worker, "pass")
            os.sched_setaffinity(worker.pid, core)
        for rival in workers[1:]:
            rival.send(spin.format(1))
        assert ask(workers[0], spin.format(0.04), seconds=0.1) is None
    finally:
        for worker in workers:
            worker.close()


def test_only_abandoned_scratch_folders_are_swept(open_sandbox, temporary):
    abandoned, strangers = temporary / "grader-scratch-old", temporary / "other"
    with open_sandbox("none"):
        (in_use,) = temporary.iterdir()
        (abandoned / "work").mkdir(parents=True)
        strangers.mkdir()
        for folder in (in_use, abandoned, strangers):
            os.utime(folder, (0, 0))
        with open_sandbox("none"):
            pass
        assert set(temporary.iterdir()) == {in_use, strangers}


GRADER = """
import time
from grader.sandbox.sandbox import Sandbox
with Sandbox("sandbox_puppet:obey") as sandbox, sandbox.start({"f": b"x"}, memory=256) as worker:
    worker.send("import os; channel.write(b'%d' % os.getppid()); sum(range(10**9))")
    print(worker.pid, int(worker.receive(20)), flush=True)
    time.sleep(30)
"""


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_nothing_survives_the_grader(sandbox, tmp_path, is_alive, ending):
    environment = {"PYTHONPATH": f"{HOME}:{HERE}", "TMPDIR": str(tmp_path)}
    prelude = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    with subprocess.Popen(
        [sys.executable, "-c", prelude + GRADER],
        env=os.environ | environment | {"GRADER_CONFINEMENT": sandbox.level},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as process:
        pids = [int(pid) for pid in process.stdout.readline().split()]
        assert len(pids) == 2
        assert all(map(is_alive, pids))
        assert os.getpgid(pids[0]) != process.pid  # A terminal's Ctrl-C does not reach it.
        os.killpg(process.pid, ending)
    assert eventually(lambda: not any(map(is_alive, pids)) and not list(tmp_path.iterdir()))


@pytest.mark.parametrize(
    ("user", "selection"),
    [
        (65534, "test_confinement or leaves_no or standard_library or deleted or survives"),
        (0, "private_modes"),
    ],
    ids=["ordinary user", "root with a public Python"],
)
def test_again_as(user, selection):
    if os.geteuid() != 0 or not os.path.exists(SYSTEM_PYTHON):
        pytest.skip(f"needs root and {SYSTEM_PYTHON}")
    with tempfile.TemporaryDirectory() as folder:
        os.chown(folder, user, user)
        path = os.pathsep.join([str(HOME), *site.getsitepackages()])
        environment = {"PYTHONPATH": path, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "HOME": folder}
        options = {"user": user, "group": user, "extra_groups": [], "cwd": folder}

        def python(*arguments):
            command = [SYSTEM_PYTHON, "-B", *arguments]
            return subprocess.run(command, env=environment, capture_output=True, **options)

        if python("-c", "import grader.sandbox.sandbox, hypothesis, pytest").returncode:
            pytest.skip(f"user {user} cannot import the grader and its test tools")
        isolated = ["-p", "no:cacheprovider", f"--confcutdir={HERE}", f"--basetemp={folder}/tests"]
        done = python("-m", "pytest", "-q", str(HERE), "-k", selection, *isolated)
    assert done.returncode == 0, done.stdout.decode("utf-8", "replace")
    assert b" passed" in done.stdout
