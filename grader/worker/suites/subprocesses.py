"""No process can be started while grading, so a suite's `python FILE` runs within this one."""

import io
import os
import re
import runpy
import shlex
import subprocess
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from grader.worker.meter import Halt
from grader.worker.program import LoadedProgram

_PYTHON = re.compile(r"(python[\d.]*|py)(\.exe)?")
_HARMLESS_OPTIONS = ("-u", "-B", "-E", "-s", "-I")


class NoProcess(BaseException):
    """The suite asked for some other program. Not an `Exception`, which it might pass over."""


class Popen:
    """Enough of `subprocess.Popen` for `run`, `call`, `check_output` and `communicate`.

    The program runs once all its input is known, so it cannot be talked to line by line.
    """

    program: LoadedProgram

    def __init__(self, args: Any, **options: Any) -> None:
        self.args, self._options = args, options
        self._command = _arguments(args)
        self._is_text = any(map(options.get, ("text", "universal_newlines", "encoding", "errors")))
        self._buffer: Any = io.StringIO if self._is_text else io.BytesIO
        self.stdin = self._buffer() if options.get("stdin") == subprocess.PIPE else None
        if self.stdin:
            vars(self.stdin)["close"] = lambda: None  # its text is still to be read
        self.returncode: int | None = None
        self._pipes: dict[str, Any] = {}

    def __enter__(self) -> "Popen":
        return self

    def __exit__(self, *_: object) -> None:
        return None

    @property
    def stdout(self) -> Any:
        self.wait()
        return self._pipes.get("stdout")

    @property
    def stderr(self) -> Any:
        self.wait()
        return self._pipes.get("stderr")

    def communicate(self, input: Any = None, timeout: float | None = None) -> tuple[Any, Any]:
        if input and self.stdin:
            self.stdin.write(input)
        return self.stdout and self.stdout.read(), self.stderr and self.stderr.read()

    def wait(self, timeout: float | None = None) -> int:
        if self.returncode is None:
            self.returncode = 1
            self.returncode = self._run()
        return self.returncode

    poll = wait

    def kill(self) -> None:
        self.returncode = -9 if self.returncode is None else self.returncode

    terminate = kill

    def _run(self) -> int:
        source = self._options.get("stdin")
        typed = self.stdin.getvalue() if self.stdin else getattr(source, "read", bytes)()
        keyboard = _stream(typed.encode() if isinstance(typed, str) else typed)
        output = _stream(b"")
        errors = output if self._options.get("stderr") == subprocess.STDOUT else _stream(b"")
        with _new_process(self.program, self._options.get("cwd"), self._options.get("env")):
            sys.stdin, sys.stdout, sys.stderr = keyboard, output, errors
            code = _exit_code(self._command)
        for name, stream in (("stdout", output), ("stderr", errors)):
            self._deliver(name, stream.buffer.getvalue())
        return code

    def _deliver(self, name: str, written: bytes) -> None:
        target = self._options.get(name)
        if target == subprocess.PIPE:
            text = written.decode("utf-8", "replace").replace("\r\n", "\n")
            self._pipes[name] = self._buffer(text if self._is_text else written)
        elif target is None:
            getattr(sys, name).write(written.decode("utf-8", "replace"))
        elif not isinstance(target, int):
            os.write(target.fileno(), written)


def install(program: LoadedProgram) -> None:
    Popen.program = program
    subprocess.Popen = Popen  # type: ignore[misc, assignment]


def _arguments(args: Any) -> list[str]:
    """What follows `python`."""
    words = shlex.split(args) if isinstance(args, str) else [os.fspath(word) for word in args]
    rest = words[1:]
    while rest and rest[0] in _HARMLESS_OPTIONS:
        del rest[0]
    is_python = words[0] == sys.executable or _PYTHON.fullmatch(os.path.basename(words[0]))
    needs_shell = isinstance(args, str) and not {"|", "<", ">", "&&"}.isdisjoint(words)
    if not is_python or not rest or needs_shell or rest[:2] == ["-m", "pytest"]:
        raise NoProcess(shlex.join(words))
    return rest


def _stream(content: bytes) -> Any:
    return io.TextIOWrapper(io.BytesIO(content), "utf-8", write_through=True)


@contextmanager
def _new_process(
    program: LoadedProgram, folder: Any, variables: Mapping[str, str] | None
) -> Iterator[None]:
    """The student's modules are imported afresh, and what a program may change is put back."""
    state = {name: getattr(sys, name) for name in ("stdin", "stdout", "stderr", "argv")}
    start, environment = os.getcwd(), dict(os.environ)
    modules = dict(sys.modules)
    program.importer.forget()
    try:
        os.chdir(folder or start)
        os.environ.update(variables or {})
        yield
    finally:
        vars(sys).update(state)
        os.chdir(start)
        os.environ.clear()
        os.environ.update(environment)
        program.importer.forget()
        sys.modules.update(modules)


def _exit_code(command: list[str]) -> int:
    try:
        if command[0] == "-m":
            sys.argv = command[1:]
            runpy.run_module(command[1], run_name="__main__", alter_sys=True)
        elif command[0] == "-c":
            sys.argv = ["-c", *command[2:]]
            exec(command[1], {"__name__": "__main__"})
        else:
            sys.argv = list(command)
            runpy.run_path(command[0], run_name="__main__")
    except SystemExit as ending:
        if ending.code is None or isinstance(ending.code, int):
            return (ending.code or 0) % 256
        print(ending.code, file=sys.stderr)
        return 1
    except (Halt, MemoryError, NoProcess):
        raise
    except BaseException:
        traceback.print_exc()
        return 1
    return 0
