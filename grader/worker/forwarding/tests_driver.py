"""The pytest driver, with a proxy in place of the module under test."""

import io
import os
import reprlib
import sys
import warnings
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from grader.worker.forwarding.link import OPERATIONS, Link
from grader.worker.forwarding.process_state import Patches, States
from grader.worker.forwarding.proxies import is_special
from grader.worker.program import LoadedProgram
from grader.worker.suites.checks import without_addresses
from grader.worker.suites.pytest_driver import PytestDriver

_BUILT_IN_FUNCTIONS = ("str", "repr", "len", "next", "bool", "int", "float", "abs")
_OPERATORS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_OPERATORS |= {"add": "+", "sub": "-", "mul": "*", "truediv": "/"}


class _Short(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxstring = self.maxother = 120
        self.maxlist = self.maxtuple = self.maxdict = self.maxset = 12


class TestsLink(Link):
    """Also the finder and loader of the module's proxy."""

    def __init__(
        self,
        program: LoadedProgram,
        module: str,
        names: tuple[str, ...],
        libraries: tuple[str, ...],
        own_modules: tuple[str, ...],
    ) -> None:
        self._module = self._module_proxy(module, names)
        super().__init__(program, self._module, own_modules, has_code=False)
        self._states = States(libraries)
        self._patches = Patches(program, libraries)
        self._was_imported = False
        self._depth = 0
        # The latest request that a test made, whether it returned, and its value or error.
        self.latest: tuple[str, tuple[Any, ...], bool, object] | None = None

    def request(self, operation: str, *arguments: object) -> Any:
        if not self._depth:
            self._shared.stop_following_old()
        self._depth += 1
        try:
            value = super().request(operation, *arguments)
        except BaseException as error:
            self.latest = operation, arguments, False, error
            raise
        finally:
            self._depth -= 1
        self.latest = operation, arguments, True, value
        return value

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name != self._module.__name__:
            return None
        file = os.path.join(self._program.folder, f"{name}.py")
        spec = ModuleSpec(name, self, origin=file)  # type: ignore[arg-type]
        spec.has_location = True
        return spec

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return self._module

    def exec_module(self, module: ModuleType) -> None:
        if self._was_imported:
            self.request("reload")
        self._was_imported = True

    def _module_proxy(self, module: str, names: tuple[str, ...]) -> ModuleType:
        request = self.request

        class ModuleProxy(ModuleType):
            def __getattr__(self, name: str) -> Any:
                if is_special(name):
                    raise AttributeError(f"module {module!r} has no attribute {name!r}")
                return request("get", self, name)

            def __setattr__(self, name: str, value: object) -> None:
                if is_special(name):
                    super().__setattr__(name, value)
                else:
                    request("set", self, name, value)

            def __delattr__(self, name: str) -> None:
                request("delete", self, name)

            def __dir__(self) -> list[str]:
                return list(names)

        proxy = ModuleProxy(module)
        vars(proxy)["__all__"] = list(names)
        return proxy

    def _perform(self, operation: str, arguments: tuple[Any, ...]) -> object:
        if operation != "borrow":
            return super()._perform(operation, arguments)
        owner, name, *given = arguments
        if owner == "builtins":
            function = self._program.builtins[name]
        else:
            function = getattr({"io": io, "os": os, "stdin": sys.stdin}[owner], name)
        return OPERATIONS["call"](function, *given)

    def _news(self) -> object:
        return self._states.changes(), self._patches.changes()

    def _hear(self, news: Any) -> None:
        states, shown = news
        self._states.apply(states)
        for stream, *content in shown:
            if stream == "warning":
                warnings.warn(content[0], content[1], stacklevel=1)
            else:
                getattr(sys, stream).write(content[0])


class OwnTestsDriver(PytestDriver):
    def __init__(
        self, program: LoadedProgram, *, forwarding: dict[str, Any], **options: Any
    ) -> None:
        super().__init__(program, **options)
        self._link = TestsLink(program, own_modules=tuple(options["modules"]), **forwarding)
        sys.meta_path.insert(0, self._link)
        os.environ["PY_IGNORE_IMPORTMISMATCH"] = "1"  # the student may have renamed the file

    def _begin_case(self) -> None:
        super()._begin_case()
        self._link.latest = None

    def _saw_error(self, error: BaseException) -> None:
        latest = self._link.latest
        super()._saw_error(error)
        if latest and "last_call" not in self._evidence:
            self._evidence["last_call"] = without_addresses(self._in_words(*latest))

    def _in_words(
        self, operation: str, arguments: tuple[Any, ...], returned: bool, outcome: object
    ) -> str:
        asked = _as_code(operation, *arguments)
        if not asked or self._program.meter.reason:
            return f"`{asked}`" if asked else ""
        if returned:
            return f"`{asked}` gives `{_shown(outcome)}`"
        return f"`{asked}` raises `{type(outcome).__name__}: {str(outcome)[:200]}`"


_drivers: dict[LoadedProgram, OwnTestsDriver] = {}


def own_tests_driver(program: LoadedProgram, **options: Any) -> OwnTestsDriver:
    if program not in _drivers:
        _drivers[program] = OwnTestsDriver(program, **options)
    return _drivers[program]


def _as_code(operation: str, target: Any = None, *rest: Any) -> str:
    """A request as the test may have written it. Empty for one that would tell a student little."""
    if operation == "call":
        given = [*map(_shown, rest[0]), *(f"{name}={_shown(value)}" for name, value in rest[1])]
        return f"{getattr(target, '__name__', '')}({', '.join(given)})"
    if operation == "get":
        owner = target.__name__ if isinstance(target, ModuleType | type) else _shown(target)
        return f"{owner}.{rest[0]}"
    if operation == "special" and (name := rest[0].strip("_")) in _BUILT_IN_FUNCTIONS:
        return f"{name}({_shown(target)})"
    if operation == "special" and name in _OPERATORS:
        return f"{_shown(target)} {_OPERATORS[name]} {_shown(rest[1][0])}"
    return ""


def _shown(value: object) -> str:
    try:
        return _Short().repr(value)
    except BaseException:
        return "..."
