"""What holds at every level: honest code works, and runaway code ends in a verdict."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import grader
from grader.errors import GraderError
from grader.sandbox.process import LINE_BYTES, Stopped

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="enforced on Linux only")


def test_the_standard_library_and_installed_packages_work(sandbox, run):
    source = """
        import asyncio, decimal, shutil, sqlite3, tempfile, threading, zlib, pathlib
        pathlib.Path("a/b").mkdir(parents=True)
        pathlib.Path("a/b/é").write_text("é")
        shutil.copy2("a/b/é", "copy")
        os.replace("copy", "moved")
        shutil.rmtree("a")
        with tempfile.TemporaryFile() as file:
            file.write(b"x")
        with sqlite3.connect("db") as db:
            db.execute("create table t (x)")
        seen = []
        thread = threading.Thread(target=seen.append, args=[str(decimal.Decimal(1) / 4)])
        thread.start()
        thread.join()
        waited = asyncio.run(asyncio.sleep(0, "waited"))
        result = sorted(os.listdir()), open("moved", "rb").read(), seen, waited, callable(exit)
    """
    assert run(sandbox, source) == (["db", "moved"], "é".encode(), ["0.25"], "waited", True)


def test_numpy_works(sandbox, run):
    pytest.importorskip("numpy")
    assert run(sandbox, "import numpy; result = int((numpy.eye(99) @ numpy.eye(99)).sum())") == 99


def test_a_worker_inherits_nothing(sandbox, run):
    source = """
        def is_open(descriptor):
            try:
                return bool(os.fstat(descriptor))
            except OSError:
                return False
        null = [os.path.samestat(os.fstat(n), os.stat(os.devnull)) for n in range(3)]
        homes = {os.getcwd(), os.environ["HOME"], os.environ["TMPDIR"]}
        result = sum(map(is_open, range(99))), null, len(homes), list(os.environ), sys.path
    """
    descriptors, null, homes, environment, path = run(sandbox, source)
    assert (descriptors, null, homes) == (5, [True] * 3, 1)
    assert "COURSE_TOKEN" not in environment
    assert not {"", str(Path(__file__).parent), os.getcwd()} & set(path)


def test_hashes_are_the_same_on_every_run(sandbox, ask):
    command = [sys.executable, "-S", "-c", "print(hash('x'))"]
    expected = int(subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": "0"}))
    for start in (
        lambda: sandbox.start({}, memory=256),
        lambda: sandbox.start_trusted("sandbox_puppet:obey", memory=256),
    ):
        with start() as worker:
            assert ask(worker, "result = hash('x')") == expected


def test_files_that_cannot_be_made_are_skipped(sandbox, run):
    names = ["a", "a/b", "c/d", "c", "x" * 300, "y/" * 3000 + "z", "../out", "nul\0", "", "last"]
    source = "result = sorted(os.listdir()), open('c/d').read(), os.path.exists('../out')"
    assert run(sandbox, source, dict.fromkeys(names, b"text")) == (
        ["a", "c", "last"],
        "text",
        False,
    )


def test_no_worker_sees_anothers_leftovers(sandbox, run):
    run(sandbox, "sys.mark = 1; open('mark', 'w').close()")
    assert run(sandbox, "result = hasattr(sys, 'mark'), os.listdir()") == (False, [])


def test_lines_arrive_whole_however_they_are_cut(sandbox, ask):
    with sandbox.start({}, memory=256) as worker:

        @settings(derandomize=True, database=None, deadline=None, max_examples=25)
        @given(st.lists(st.sampled_from([b"\n", b"\r", b"\xff\0", b"a\nb", b"x" * 70_000])))
        def check(pieces):
            worker.send(f"import os\nfor p in {pieces!r}: os.write(channel._outgoing, p)")
            expected = (b"".join(pieces) + b"None").split(b"\n")
            assert [worker.receive(20) for _ in expected] == expected

        check()


def test_large_messages_cross_both_ways_at_once(sandbox):
    with sandbox.start({}, memory=256) as worker:
        for _ in range(3):
            worker.send(f"result = {'x' * 500_000!r}")
        assert [len(worker.receive(20)) for _ in range(3)] == [500_002] * 3


@pytest.mark.parametrize(
    ("source", "seconds", "reason", "detail"),
    [
        ("sum(range(10**9))", 0.05, "time", ""),
        ("for _ in range(10**6): os.write(channel._outgoing, b'x')", 0.05, "time", ""),
        pytest.param("import time; time.sleep(30)", 0.1, "stalled", "", marks=linux_only),
        pytest.param("channel.read()", 0.1, "stalled", "", marks=linux_only),
        ("os._exit(7)", 20, "crash", "exit code 7"),
        pytest.param("os.abort()", 20, "crash", "SIGABRT", marks=linux_only),
        (f"channel.write(b'x' * {LINE_BYTES + 1})", 20, "flood", ""),
        pytest.param(
            "f = open('f', 'wb', 0); f.seek(10**8); f.write(b'x')",
            *(20, "disk", "SIGXFSZ"),
            marks=linux_only,
        ),
        ("for n in 'abc': open(n, 'wb').truncate(30 << 20)\nchannel.read()", 20, "disk", ""),
        ("for n in range(2100): open(str(n), 'w').close()\nchannel.read()", 20, "disk", ""),
    ],
)
def test_runaway_code_is_stopped_after_its_earlier_lines(sandbox, source, seconds, reason, detail):
    with sandbox.start({}, memory=256) as worker:
        worker.send(f"import os\nchannel.write(b'earlier')\n{source}")
        assert worker.receive(20) == b"earlier"
        for _ in range(2):
            with pytest.raises(Stopped) as stop:
                worker.receive(seconds)
            assert (stop.value.reason, stop.value.detail) == (reason, detail)
            worker.send("to a dead worker")


@linux_only
@pytest.mark.parametrize("hold", ["file", "mmap.mmap(file.fileno(), 1)"])
def test_deleted_files_count_against_the_quota(sandbox, run, hold):
    source = f"""
        import mmap
        kept = []
        for _ in range(3):
            file = open("f", "w+b")
            os.unlink("f")
            file.truncate(30 << 20)
            kept.append({hold})
        channel.read()
    """
    with pytest.raises(Stopped, match="disk"):
        run(sandbox, source)


@linux_only
def test_memory_is_limited(sandbox, run):
    assert run(sandbox, "result = len(bytes(20 << 20))", memory=100) == 20 << 20
    assert run(sandbox, "result = len(bytes(200 << 20))", memory=100) == "MemoryError"


@linux_only
def test_threads_are_limited(sandbox, run):
    source = """
        import _thread, time
        _thread.stack_size(1 << 16)
        for _ in range(520):
            _thread.start_new_thread(time.sleep, (30,))
        channel.read()
    """
    with pytest.raises(Stopped, match="threads"):
        run(sandbox, source, memory=512)


def test_the_time_limit_starts_again_with_each_line(sandbox):
    with sandbox.start({}, memory=256) as worker:
        worker.send(
            "import time\nfor _ in range(8):\n"
            "  end = time.process_time() + 0.02\n"
            "  while time.process_time() < end: pass\n"
            "  channel.write(b'done')"
        )
        assert [worker.receive(0.1) for _ in range(8)] == [b"done"] * 8


def test_sending_to_a_worker_that_does_not_read_never_blocks(sandbox):
    with sandbox.start({}, memory=256) as worker:
        worker.send("import time; time.sleep(30)")
        worker.send(bytes(5 << 20))
        with pytest.raises(Stopped):
            worker.receive(0.05)


@linux_only
def test_closing_leaves_no_process_and_no_folder(sandbox, ask):
    source = """
        result = os.getcwd()
        os.mkdir("locked", 0o300)
        open("locked/file", "w").close()
        os.mkdir("sealed", 0)
        os.mkdir("deep")
        for _ in range(300):
            os.mkdir("outer")
            os.rename("deep", "outer/" + "d" * 8)
            os.rename("outer", "deep")
        os.rename("deep", "locked/" + "d" * 250)
        for _ in range(9):
            os.mkdir("outer")
            os.rename("locked", "outer/" + "d" * 250)
            os.rename("outer", "locked")
        os.chmod(".", 0)
    """
    with sandbox.start({}, memory=256) as worker:
        folder = ask(worker, "result = os.getcwd()")
        try:
            assert ask(worker, source) == folder
        except Stopped as stop:
            assert stop.reason == "disk"  # It was seen to be too deep to measure.
    assert not os.path.exists(folder)
    assert not os.path.exists(f"/proc/{worker.pid}")


def test_threads_share_a_sandbox(sandbox, run):
    def read_back(text):
        return run(sandbox, "result = open('f').read()", {"f": text.encode()})

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read_back, "abcdef")) == list("abcdef")


def test_a_trusted_worker_has_our_files_and_imports(sandbox, ask):
    with sandbox.start_trusted("sandbox_puppet:obey", memory=256) as worker:
        source = f"import grader.errors; result = open({grader.__file__!r}, 'rb').read()"
        assert ask(worker, source) == Path(grader.__file__).read_bytes()


def test_an_entry_that_cannot_start_is_our_fault(sandbox):
    with (
        sandbox.start_trusted("no_such_module:main", memory=256) as worker,
        pytest.raises(GraderError, match="no_such_module"),
    ):
        worker.receive(20)
