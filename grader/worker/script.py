"""The driver that runs a whole program, as `python FILE ARGS` does. Each case needs a new load."""

import atexit
import contextlib
import gc
import os
import sys
import zlib
from typing import Any, NoReturn

from grader.values.codec import encode
from grader.worker.meter import Halt
from grader.worker.outcomes import caught, effect, outcome_line
from grader.worker.program import LoadedProgram
from grader.worker.recorder import Recorder
from grader.worker.requests import Call
from grader.worker.script_inputs import script_inputs
from grader.worker.seeding import current_seed, reseed

_USUAL_RECURSION_LIMIT = 1000
_OUR_FRAMES = 5  # between the driver and the script
_MOST_FILES = 100
_ENDED = "ended"  # the reason for a halt that is an ordinary end of the run


class ScriptDriver:
    def __init__(
        self,
        program: LoadedProgram,
        *,
        command: str,
        provided: bool,
        asks_again: bool,
        outputs: tuple[str, ...],
        stale: tuple[str, ...],
        all_files: bool,
        room: int,
    ) -> None:
        """`outputs` are the files to send back, and `stale` those to remove before the run."""
        self._program = program
        self._command = command
        self._provided = provided
        self._asks_again = asks_again
        self._outputs = outputs
        self._stale = stale
        self._all_files = all_files
        self._room = room
        self._recorder = Recorder(program.console, self._at_end_of_input)
        self._exit_code: int | None = None
        self._error: list[object] | None = None

    def run(self, call: Call, variables: dict[str, Any]) -> bytes:
        program, recorder = self._program, self._recorder
        inputs = script_inputs(call.given)
        self._lay_out(inputs.files)
        untouched = self._listing() - inputs.files.keys() if self._all_files else set()
        reseed(zlib.crc32(f"{current_seed()} {call.typed} {call.given}".encode("ascii", "replace")))
        sys.argv[:] = [self._command, *inputs.arguments]
        os._exit = self._exit_at_once
        program.console.listener = recorder
        self._execute()
        with contextlib.suppress(Halt):
            self._shut_down()
        with contextlib.suppress(Halt):
            recorder.stop()
        if program.meter.reason == _ENDED:
            program.meter.reason = ""
        written = self._listing() - untouched if self._all_files else set()
        run = {
            "exit_code": self._exit_code,
            "met_end": recorder.met_end_of_input,
            "unread": program.console.unread.count(b"\n"),
            "files": self._contents([*self._outputs, *sorted(written)[:_MOST_FILES]]),
            "printed": "" if recorder.printed == recorder.output else recorder.printed,
            "asides": recorder.asides,
        }
        line = effect(program, encode(run), error=self._error, output=recorder.output)
        return outcome_line([line])

    def _execute(self) -> None:
        program, our_limit = self._program, sys.getrecursionlimit()
        sys.setrecursionlimit(_USUAL_RECURSION_LIMIT + _depth() + _OUR_FRAMES)
        try:
            try:
                program.run_script(self._command if self._provided else "")
            finally:
                sys.setrecursionlimit(max(our_limit, sys.getrecursionlimit()))
        except BaseException as error:
            if program.meter.reason:
                return
            if isinstance(error, SystemExit):
                self._exit_code = _exit_code(error.code)
            else:
                self._error = caught(program, error)
        else:
            if not program.meter.reason:
                self._exit_code = 0

    def _shut_down(self) -> None:
        """As Python does: wait for threads, call what `atexit` holds, and close forgotten files."""
        program = self._program
        if not program.meter.reason:
            if threading := sys.modules.get("threading"):
                threading._shutdown()
            atexit._run_exitfuncs()
        for module in (program.module, *program.importer.forget()):
            namespace = vars(module)
            for name in [name for name in namespace if not name.startswith("__")]:
                namespace.pop(name, None)
        gc.collect()

    def _at_end_of_input(self) -> None:
        if self._asks_again:
            self._end()

    def _exit_at_once(self, status: int) -> NoReturn:
        self._exit_code = _exit_code(status)
        self._end()

    def _end(self) -> NoReturn:
        self._recorder.stop()
        self._program.meter.halt(_ENDED)

    def _lay_out(self, files: dict[str, bytes]) -> None:
        for name in self._stale:  # handed in along with the program, perhaps
            with contextlib.suppress(OSError):
                os.remove(self._path(name))
        for name, content in files.items():
            os.makedirs(os.path.dirname(self._path(name)), exist_ok=True)
            with open(self._path(name), "wb") as file:
                file.write(content)

    def _listing(self) -> set[str]:
        names = set()
        for folder, _, files in os.walk(self._program.folder):
            paths = (os.path.join(folder, name) for name in files)
            names |= {os.path.relpath(path, self._program.folder) for path in paths}
        return {name.replace(os.sep, "/") for name in names}

    def _contents(self, names: list[str]) -> dict[str, str | bytes]:
        contents, room = {}, self._room
        for name in dict.fromkeys(names):
            with contextlib.suppress(OSError), open(self._path(name), "rb") as file:
                data = file.read(room + 1)
                room -= len(data)
                if room < 0:
                    self._program.meter.reason = self._program.meter.reason or "disk"
                    return {}
                contents[name] = _as_text(data)
        return contents

    def _path(self, name: str) -> str:
        return os.path.join(self._program.folder, *name.split("/"))


def _exit_code(code: object) -> int:
    if code is None:
        return 0
    if isinstance(code, int):
        return code & 0xFF
    with contextlib.suppress(BaseException):
        print(code, file=sys.stderr)
    return 1


def _as_text(data: bytes) -> str | bytes:
    """Line ends differ between systems, and between `print` and the `csv` module."""
    try:
        return data.decode("utf-8").replace("\r\n", "\n")
    except UnicodeDecodeError:
        return data


def _depth() -> int:
    frame, depth = sys._getframe(), 0
    while frame.f_back:
        frame, depth = frame.f_back, depth + 1
    return depth
