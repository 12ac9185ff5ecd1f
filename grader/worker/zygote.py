"""A clean interpreter that forks workers on request, and outlives the grader to clear up.

It handles descriptors and folder names only. Whatever it read would be in the memory of every
later worker, so no test, answer or student's file ever passes through it.
"""

import _socket
import contextlib
import gc
import marshal
import os
import sys
from typing import Any

from grader.worker import canary, confinement, own_signals, preload, startup
from grader.worker.channel import Channel
from grader.worker.cleanup import kill, remove_tree

_REQUEST_BYTES = 1 << 17
_DESCRIPTOR_SPACE = _socket.CMSG_SPACE(4 * 4)
_PARENT_CHECK_SECONDS = 0.5


class Zygote:
    def __init__(self, link: _socket.socket, parent: int, scratch_root: str) -> None:
        self._link = link
        self._parent = parent
        self._scratch_root = scratch_root
        self._pid = os.getpid()
        self._living: set[int] = set()
        setup = marshal.loads(link.recv(_REQUEST_BYTES))
        self._standard_path = list(sys.path)
        self._entry = startup.load_for_students(setup["entry"], setup["search"], setup["packages"])
        self._preloaded_bytes = preload.import_packages(setup["preload"], scratch_root)
        self._capabilities = confinement.Capabilities(setup["capabilities"])
        self._filters = {
            name: confinement.Filter(setup["seccomp"], code)
            for name, code in setup["filters"].items()
        }
        confinement.adopt_orphans()  # a copy whose worker has ended is ours to reap
        # Inherited, which is cheaper than doing them in each worker.
        compile("0", "", "eval")  # the first use makes a class for each kind of syntax node
        startup.limit_files()
        confinement.forbid_new_privileges()

    def serve(self) -> None:
        """Answer each request with a number, or with the text of an error."""
        # A fork of the grader may keep the link open after the grader's death.
        self._link.settimeout(_PARENT_CHECK_SECONDS)
        gc.collect()
        gc.freeze()
        try:
            while True:
                try:
                    data, attached, _, _ = self._link.recvmsg(_REQUEST_BYTES, _DESCRIPTOR_SPACE)
                except TimeoutError:
                    if os.getppid() == self._parent:
                        continue
                    return
                if not data:
                    return
                request = marshal.loads(data)
                if attached:
                    answer = self._fork(request, memoryview(attached[0][2]).cast("i").tolist())
                else:
                    answer = self._end(request)
                self._link.send(marshal.dumps(answer))
        finally:
            for pid in list(self._living):
                self._end(pid)

    def _end(self, pid: int) -> int:
        # Only here is a worker reaped, so its ID cannot pass to a stranger while in use.
        kill(pid)
        kill(-pid)  # its process group, which its copies cannot leave
        self._living.remove(pid)
        code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        with contextlib.suppress(ChildProcessError):
            while True:
                os.waitpid(-pid, 0)
        return code

    def _fork(self, request: tuple[Any, ...], descriptors: list[int]) -> int | str:
        try:
            pid = os.fork()
            if pid == 0:
                channel = Channel(descriptors[0], descriptors[1])
                _, memory, *_ = request
                startup.run(channel, lambda: self._prepare(request, descriptors[2:]), memory)
        except OSError as error:
            return str(error)
        finally:
            for descriptor in descriptors:
                os.close(descriptor)
        self._living.add(pid)
        return pid

    def _prepare(self, request: tuple[Any, ...], extra: list[int]) -> startup.Entry:
        self._link.close()
        kind, memory, folder, *details = request
        if kind == "trusted":
            startup.limit_memory(memory, 0)
            confinement.die_with(self._pid)
            os.chdir(folder)
            sys.path[:] = self._standard_path
            sys.dont_write_bytecode = False
            from grader import lazy_methods  # not before, since students' workers do without

            lazy_methods.install()
            return startup.load(*details)
        guard, gated, modules = details
        preloaded_bytes = preload.import_packages(modules, self._scratch_root)
        startup.limit_memory(memory, self._preloaded_bytes + preloaded_bytes)
        os.setpgid(0, 0)
        startup.enter_folder(folder)
        self._guard_files(guard, extra)
        confinement.die_with(self._pid)  # Only now, as a change of user would undo it.
        if gated:
            gate = self._filters["gate and broker" if guard == "broker" else "gate"]
            _hand_over(gate.listen(), to=extra[-1])
        else:
            own_signals.install()
        self._filters["gated allow list" if gated else "allow list"].apply()
        return canary.report_faults if kind == "canary" else self._entry

    def _guard_files(self, guard: str, extra: list[int]) -> None:
        if guard == "modes":
            confinement.become_nobody()
            return
        self._capabilities.apply()
        if guard == "landlock":
            confinement.enter_landlock(ruleset=extra[0])


def _hand_over(descriptor: int, to: int) -> None:
    link = _socket.socket(fileno=to)
    rights = (_socket.SOL_SOCKET, _socket.SCM_RIGHTS, descriptor.to_bytes(4, sys.byteorder))
    link.sendmsg([b"."], [rights])
    link.close()
    os.close(descriptor)


def main() -> None:
    """The link to the grader arrives as standard input."""
    scratch_root, parent = sys.argv[1:]
    del sys.argv[1:]
    link = _socket.socket(fileno=os.dup(0))
    startup.silence()
    try:
        Zygote(link, int(parent), scratch_root).serve()
    except Exception as error:
        link.send(marshal.dumps(repr(error)))
    finally:
        remove_tree(scratch_root)
        os._exit(0)
