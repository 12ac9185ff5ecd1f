"""Which system calls a worker may make, compiled to the kernel's filter language (classic BPF)."""

import errno
import os
import signal
import struct
from collections.abc import Mapping

from grader.sandbox.syscalls import Architecture
from grader.worker.confinement import OWN_PID, PR_SET_PDEATHSIG

# An instruction is (operation, jump if true, jump if false, operand).
Code = list[tuple[int, int, int, int]]

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER_AT, _ARCHITECTURE_AT, _ARGUMENTS_AT = 0, 4, 16

_ALLOW: Code = [(_RETURN, 0, 0, 0x7FFF0000)]
_ASK_PARENT: Code = [(_RETURN, 0, 0, 0x7FC00000)]
_KILL: Code = [(_RETURN, 0, 0, 0x80000000)]

# These act on the worker's own memory, threads, clocks and descriptors, or only look.
_HARMLESS = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 pipe pipe2
    ftruncate fsync fdatasync getdents64 getcwd chdir fchdir umask
    fstat stat lstat newfstatat statx access faccessat faccessat2
    brk munmap mremap mprotect madvise msync
    futex set_robust_list rseq exit exit_group restart_syscall sched_yield sched_getaffinity wait4
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait
    sigaltstack alarm pause setitimer getitimer
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    getrandom uname sysinfo getrlimit getpid getppid gettid getuid geteuid getgid getegid
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    sendto recvfrom getsockname
"""
# These take a path, which a filter cannot read. Landlock or the broker decides on them.
FILE_CALLS = "open openat mkdir mkdirat rmdir unlink unlinkat rename renameat readlink readlinkat"

_CLONE_THREAD, _CLONE_FILES = 0x10000, 0x400
_ALL_BUT_THREAD_IDS = 0xFFFFFFFF & ~0x1200000  # the C library's fork also sets those two flags
_MAP_SHARED, _MAP_ANONYMOUS = 0x1, 0x20
_RLIMIT_CPU = 0
_AF_UNIX, _SOCK_STREAM, _SOCK_TYPE = 1, 1, 0xF
# F_DUPFD to F_GETLK, and F_DUPFD_CLOEXEC. Others can send signals, take leases or grow pipes.
_FCNTLS = (*range(6), 1030)
_SET_LOCK = (6, 7)
# FIONBIO, FIONCLEX and FIOCLEX.
_IOCTLS = (0x5421, 0x5450, 0x5451)


def allow_list(architecture: Architecture, *, gated: bool) -> bytes:
    """The filter of every confined worker. To it, a call that is not named does not exist.

    If it is `gated`, it lets through the calls that `gate_requests` holds back.
    """
    refuse = _fail(errno.EPERM)
    own_limits = _when(0, [0], _ALLOW) + refuse
    only_itself = _when(0, [OWN_PID], _ALLOW) + refuse
    rules = {
        **_each(_HARMLESS, _ALLOW),
        **_each(FILE_CALLS, _ALLOW),
        **_each("socket fork vfork execve", refuse),
        # Landlock does not guard modes and times. Copying a file sets them, so do nothing.
        **_each("chmod fchmod fchmodat utimensat", _fail(0)),
        **_each("listxattr llistxattr flistxattr", _fail(errno.ENOTSUP)),
        "open": _plain_open(1),
        "openat": _plain_open(2),
        "clone": _allow_thread() + refuse,
        "kill": only_itself,
        "tgkill": only_itself,
        # Hard limits can only fall, so a worker's own are safe in its hands.
        # A limit on its processor time would end it with a SIGKILL that looks like the system's.
        "prlimit64": _when(1, [_RLIMIT_CPU], _when(2, [0], own_limits) + refuse) + own_limits,
        # A lock on a library's file would be a signal to other workers, so do nothing.
        "flock": _fail(0),
        "fcntl": _when(1, _FCNTLS, _ALLOW) + _when(1, _SET_LOCK, _fail(0)) + refuse,
        "ioctl": _when(1, _IOCTLS, _ALLOW) + _fail(errno.ENOTTY),
        # Shared memory stays in use while one page of it is mapped, which would beat the limit.
        "mmap": _when(3, [_MAP_SHARED | _MAP_ANONYMOUS], refuse, mask=_MAP_SHARED | _MAP_ANONYMOUS)
        + _ALLOW,
        # For asyncio. Unlike a datagram socket, a stream cannot be aimed at anything else.
        "socketpair": _when(0, [_AF_UNIX], _when(1, [_SOCK_STREAM], _ALLOW, _SOCK_TYPE) + refuse)
        + refuse,
    }
    if gated:
        plain_fork = _when(0, [signal.SIGCHLD], _ALLOW, mask=_ALL_BUT_THREAD_IDS)
        die_with_parent = _when(0, [PR_SET_PDEATHSIG], _when(1, [signal.SIGKILL], _ALLOW) + refuse)
        rules |= _each("fork kill tgkill", _ALLOW)
        rules["clone"] = _allow_thread() + plain_fork + refuse
        rules["prctl"] = die_with_parent + _fail(errno.ENOSYS)
    return _compile(architecture, rules, otherwise=_fail(errno.ENOSYS))


def gate_requests(architecture: Architecture, *, files: bool) -> bytes:
    """A second filter, which leaves calls to the gate. Without Landlock, `files` go there too."""
    rules = _each("fork kill tgkill prctl", _ASK_PARENT)
    rules["clone"] = _allow_thread() + _ASK_PARENT
    if files:
        rules |= _each(FILE_CALLS, _ASK_PARENT)
    return _compile(architecture, rules, otherwise=_ALLOW)


def _allow_thread() -> Code:
    own_thread = _CLONE_THREAD | _CLONE_FILES
    return _when(0, [own_thread], _ALLOW, mask=own_thread)


def _plain_open(flags_argument: int) -> Code:
    """Before its third version, Landlock lets a file be emptied by opening it not to write."""
    no_access = os.O_ACCMODE
    traps = [os.O_RDONLY | os.O_TRUNC, no_access, no_access | os.O_TRUNC]
    return _when(flags_argument, traps, _fail(errno.EACCES), os.O_ACCMODE | os.O_TRUNC) + _ALLOW


def _each(names: str, code: Code) -> dict[str, Code]:
    return dict.fromkeys(names.split(), code)


def _fail(code: int) -> Code:
    return [(_RETURN, 0, 0, 0x50000 | code)]


def _when(argument: int, values: list[int] | tuple[int, ...], then: Code, mask: int = 0) -> Code:
    """Run `then` if the argument's low half, masked, is one of `values`. Otherwise go on."""
    code = [(_LOAD, 0, 0, _ARGUMENTS_AT + 8 * argument)]
    if mask:
        code.append((_AND, 0, 0, mask))
    for left, value in zip(reversed(range(len(values))), values, strict=True):
        code.append((_IF_EQUAL, left, 0 if left else len(then), value))
    return code + then


def _compile(architecture: Architecture, rules: Mapping[str, Code], otherwise: Code) -> bytes:
    numbers = architecture.numbers
    by_number = {numbers[name]: code for name, code in rules.items() if name in numbers}
    # Neighbours with one verdict share a span. The last, open-ended span covers x32 calls too.
    spans: list[tuple[int, Code]] = []
    for number in range(max(by_number) + 2):
        code = by_number.get(number, otherwise)
        if not spans or spans[-1][1] != code:
            spans.append((number, code))
    program = [
        (_LOAD, 0, 0, _ARCHITECTURE_AT),
        (_IF_EQUAL, 1, 0, architecture.audit_code),
        *_KILL,
        (_LOAD, 0, 0, _NUMBER_AT),
        *_bisect(spans),
    ]
    return b"".join(struct.pack("HBBI", *instruction) for instruction in program)


def _bisect(spans: list[tuple[int, Code]]) -> Code:
    """A search tree, because the kernel tries every call's number as it installs a filter."""
    if len(spans) == 1:
        return spans[0][1]
    middle = len(spans) // 2
    below = _bisect(spans[:middle])
    return [(_IF_AT_LEAST, len(below), 0, spans[middle][0]), *below, *_bisect(spans[middle:])]
