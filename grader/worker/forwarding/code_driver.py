"""The driver for the process that holds the code under test. Its one case is the conversation."""

import io
import os
import sys
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

from grader.values.codec import encode
from grader.worker.forwarding.link import Link
from grader.worker.forwarding.process_state import FILE_FUNCTIONS, Patches, States
from grader.worker.meter import Halt
from grader.worker.outcomes import effect, outcome_line
from grader.worker.program import LoadedProgram
from grader.worker.requests import Call

_MOST_PRINTED = 1_000_000  # characters, between two messages
_BY_NAME = ("get", "set", "delete")


class CodeDriver(Link):
    """`names` are those of the module that tests may use: the same for every version of it."""

    def __init__(
        self,
        program: LoadedProgram,
        *,
        names: tuple[str, ...],
        libraries: tuple[str, ...],
        own_modules: tuple[str, ...],
    ) -> None:
        super().__init__(program, program.module, own_modules, has_code=True)
        self._names = set(names)
        self._shown: list[tuple[object, ...]] = []
        self._printed = 0
        self._use_the_tests_devices()
        self._states = States(libraries)
        self._patches = Patches(program, libraries)

    def run(self, call: Call, variables: dict[str, Any]) -> bytes:
        """The case's value is the most steps that any one request took."""
        meter, most_steps, message = self._program.meter, 0, "ready"
        try:
            while True:
                question = self._exchange(message)
                meter.start(call.budget)
                self._shared.stop_following_old()
                message = self._reply(*self._read(question))
                most_steps = max(most_steps, meter.used)
        except Halt:
            pass
        except (MemoryError, RecursionError):
            meter.reason = "size"
        if meter.reason == "ended":
            meter.reason = ""
        return outcome_line([effect(self._program, encode(most_steps), output="")])

    def _perform(self, operation: str, arguments: tuple[Any, ...]) -> object:
        module = self._program.module
        if operation == "reload":
            self._program.execute(module.__name__, module, salvage=False)
            return None
        if operation in _BY_NAME and arguments[0] is module:
            name = arguments[1]
            if operation == "set" and name not in vars(module):
                self._names.add(name)
            if name not in self._names:
                raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
        return super()._perform(operation, arguments)

    def _news(self) -> object:
        shown, self._shown, self._printed = tuple(self._shown), [], 0
        return self._states.changes(), shown

    def _hear(self, news: Any) -> None:
        states, patches = news
        self._states.apply(states)
        self._patches.apply(patches)

    def _use_the_tests_devices(self) -> None:
        """Their keyboard, screen and files, as they stand at each moment."""
        builtins = self._program.builtins
        builtins["input"] = self._borrowed("builtins", "input")
        builtins["open"] = io.open = self._borrowed("io", "open")
        for name in FILE_FUNCTIONS:
            setattr(os, name, self._borrowed("os", name))
        sys.stdin = _ForwardedKeyboard(self._borrowed)
        sys.stdout = _ForwardedScreen(partial(self._print, "stdout"))
        sys.stderr = _ForwardedScreen(partial(self._print, "stderr"))
        warnings.simplefilter("always")
        warnings.showwarning = self._warn

    def _borrowed(self, owner: str, name: str) -> Callable[..., Any]:
        def use(*arguments: object, **named: object) -> Any:
            return self.request("borrow", owner, name, arguments, tuple(named.items()))

        return use

    def _print(self, stream: str, text: str) -> None:
        self._printed += len(text)
        if self._printed > _MOST_PRINTED:
            self._program.meter.halt("output")
        if self._shown and self._shown[-1][0] == stream:
            text = f"{self._shown.pop()[1]}{text}"
        self._shown.append((stream, text))

    def _warn(self, message: object, category: type, *place: object, **named: object) -> None:
        self._shown.append(("warning", str(message), category))


class _ForwardedScreen(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, show: Callable[[str], None]) -> None:
        self._show = show

    def write(self, text: str, /) -> int:
        self._show(text)
        return len(text)


class _ForwardedKeyboard(io.TextIOBase):
    def __init__(self, borrowed: Callable[[str, str], Callable[..., Any]]) -> None:
        vars(self).update({name: borrowed("stdin", name) for name in ("read", "readline")})
