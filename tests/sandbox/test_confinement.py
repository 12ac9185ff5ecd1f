"""What confined code cannot do, tried on files, listeners and processes made for the purpose."""

import errno
import os
import select
import socket
import subprocess
import sys

import pytest

from grader.sandbox import syscalls

if sys.platform != "linux":
    pytest.skip("confinement needs Linux", allow_module_level=True)

from grader.sandbox import landlock

REFUSED = ("PermissionError", "OSError")


@pytest.fixture
def secret(tmp_path):
    path = tmp_path / "answers.txt"
    path.write_bytes(b"42")
    path.chmod(0o666)
    return path


@pytest.fixture(scope="module")
def bystander():
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process:
        yield process


def state(folder):
    return {
        path: (path.read_bytes(), path.stat().st_mode, path.stat().st_mtime_ns, os.listxattr(path))
        for path in folder.iterdir()
    }


@pytest.mark.parametrize(
    "action",
    [
        "open(path).read()",
        "open(os.path.relpath(path)).read()",
        "open(os.path.dirname(os.__file__) + '/..' * 20 + path).read()",
        "open('/proc/self/root' + path).read()",
        "os.chdir(folder); open('answers.txt').read()",
        "os.open(os.path.relpath(path), os.O_RDONLY, dir_fd=os.open('.', os.O_RDONLY))",
        "os.listdir(folder)",
        "os.listdir('..')",
        "open(path, 'a')",
        "open(folder + '/new', 'x')",
        "os.open(folder, os.O_TMPFILE | os.O_WRONLY)",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.open(path, os.O_ACCMODE | os.O_TRUNC)",
        "os.truncate(path, 0)",
        "os.unlink(path)",
        "os.mkdir(folder + '/new')",
        "os.rename(path, 'mine')",
        "open('mine', 'w').close(); os.rename('mine', path)",
        "os.link(path, 'mine')",
        "os.symlink(path, 'mine')",
        "os.setxattr(path, 'user.note', b'x')",
        "os.chown(path, os.getuid(), -1)",
    ],
)
def test_files_outside_are_out_of_reach(confined, run, secret, action):
    before = state(secret.parent)
    names = f"path, folder = {str(secret)!r}, {str(secret.parent)!r}\n"
    assert run(confined, names + action) in REFUSED
    assert state(secret.parent) == before


def test_modes_and_times_outside_do_not_change(confined, run, secret):
    before = state(secret.parent)
    assert run(confined, f"os.chmod({str(secret)!r}, 0); os.utime({str(secret)!r}, (1, 1))") is None
    assert state(secret.parent) == before


def test_another_workers_folder_is_out_of_reach(confined, ask, run):
    with confined.start({"work.py": b"mine"}, memory=256) as classmate:
        folder = ask(classmate, "result = os.getcwd()")
        for path in (folder, f"/proc/{classmate.pid}/cwd"):
            assert run(confined, f"open('{path}/work.py')") == "PermissionError"


@pytest.mark.parametrize(
    ("level", "abi"), [("landlock", 1), ("landlock", 2), ("landlock", 3), ("seccomp", 0)]
)
def test_libraries_can_be_read_but_not_changed(
    open_sandbox, run, monkeypatch, tmp_path, level, abi
):
    library = tmp_path / "lib"
    library.mkdir()
    (library / "code").write_bytes(b"text")
    (tmp_path / "answers").write_bytes(b"42")
    (library / "way_out").symlink_to(tmp_path)
    (library / "loop").symlink_to("loop")
    paths = [str(library), os.environ.get("LD_LIBRARY_PATH", "")]
    monkeypatch.setenv("LD_LIBRARY_PATH", os.pathsep.join(filter(None, paths)))
    real_version = landlock.version
    monkeypatch.setattr(landlock, "version", lambda: min(abi, real_version()))
    with open_sandbox(level) as sandbox:
        if sandbox.level != level:
            pytest.skip(f"this system does not offer {level}: {sandbox.shortfalls}")
        enter = f"os.chdir({str(library)!r}); "
        assert run(sandbox, enter + "result = open('code').read()") == "text"
        for action in (
            "open('code', 'w')",
            "os.open('code', os.O_RDONLY | os.O_TRUNC)",
            "os.truncate('code', 0)",
            "os.unlink('code')",
            "open('way_out/answers')",
            "open('loop/../way_out/answers')",
        ):
            assert run(sandbox, enter + action) in REFUSED, action
    assert (library / "code").read_bytes() == b"text"


def test_the_network_is_out_of_reach(confined, run):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        source = f"import _socket; _socket.socket().connect({listener.getsockname()})"
        assert run(confined, source) == "PermissionError"
        assert select.select([listener], [], [], 0)[0] == []


@pytest.mark.parametrize("kind", ["SOCK_DGRAM", "SOCK_STREAM"])
def test_a_socket_pair_cannot_be_aimed_elsewhere(confined, run, kind):
    address = f"\0grader-test-{os.getpid()}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(address)
        source = f"import _socket as s; s.socketpair(1, s.{kind})[0].sendto(b'x', {address!r})"
        assert run(confined, source) in REFUSED
        assert select.select([listener], [], [], 0)[0] == []


@pytest.mark.parametrize(
    "action",
    [
        "os.fork() or os._exit(0)",
        "os.posix_spawn('/bin/true', ['true'], {})",
        "os.execv('/bin/true', ['true'])",
        "os.kill(other, 15)",
        "os.pidfd_open(other)",
        "os.setpriority(os.PRIO_PROCESS, other, 1)",
        "import resource; resource.prlimit(other, resource.RLIMIT_CORE, (0, 0))",
        "import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, other)",
        "open(f'/proc/{other}/cmdline')",
        "open(f'/proc/{other}/mem', 'rb')",
        "open(f'/proc/{other}/fd/0')",
        "os.readlink(f'/proc/{other}/cwd')",
        "open(f'/proc/{os.getppid()}/environ')",
    ],
)
def test_other_processes_are_out_of_reach(confined, run, bystander, action):
    assert run(confined, f"other = {bystander.pid}\n{action}") in REFUSED
    assert bystander.poll() is None


@pytest.mark.parametrize(
    "action",
    [
        "os.memfd_create('x')",
        "import mmap; mmap.mmap(-1, 4096)",
        "import fcntl; fcntl.fcntl(os.pipe()[0], 1031, 1 << 20)",
        "import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
        "open('/dev/zero', 'r+b')",
    ],
)
def test_there_is_no_way_round_the_memory_limit(confined, run, action):
    assert run(confined, action) in (*REFUSED, "ValueError")


def test_calls_that_are_not_listed_do_not_exist(confined, run):
    # ptrace and process_vm_readv, then io_uring_setup, clone3 and openat2. With no arguments,
    # each would fail harmlessly, but in another way.
    numbers = {"x86_64": [101, 310], "aarch64": [117, 270]}[os.uname().machine] + [425, 435, 437]
    source = f"""
        import ctypes
        call = ctypes.CDLL(None, use_errno=True).syscall
        result = [(call(n, -1, 0, 0, 0, 0, 0), ctypes.get_errno()) for n in {numbers}]
    """
    assert run(confined, source) == [(-1, errno.ENOSYS)] * 5


def test_a_worker_has_no_capabilities(confined, ask):
    with confined.start({}, memory=256) as worker:
        ask(worker, "pass")
        with open(f"/proc/{worker.pid}/status", encoding="ascii") as file:
            status = dict(line.split(":", 1) for line in file)
    may_search = 0 if os.stat(sys.prefix).st_uid == 0 else 1 << 2
    assert int(status["CapPrm"], 16) & ~may_search == 0
    assert int(status["NoNewPrivs"]) == 1


@pytest.mark.parametrize(
    ("machine", "header"),
    [("x86_64", "x86_64-linux-gnu/asm/unistd_64.h"), ("aarch64", "asm-generic/unistd.h")],
)
def test_call_numbers_match_the_kernels_headers(machine, header):
    try:
        with open(f"/usr/include/{header}", encoding="utf-8") as file:
            rows = [line.split() for line in file if line.startswith("#define __NR")]
    except FileNotFoundError:
        pytest.skip("the kernel's headers are not installed")
    known = {row[1].split("_", 3)[3]: int(row[2]) for row in rows if row[-1].isdigit()}
    known.setdefault("newfstatat", known.get("fstatat"))
    assert syscalls.ARCHITECTURES[machine].numbers.items() <= known.items()
