"""Loads a student's modules, one top-level statement at a time, so that a bad one costs little."""

import builtins
import contextlib
import importlib
import marshal
import os
import posixpath
import sys
import time
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any

from grader.worker import python2
from grader.worker.console import Console
from grader.worker.errors import summarise
from grader.worker.events import Report, Skipped, Starting
from grader.worker.meter import Meter
from grader.worker.requests import Load

Wrap = Callable[[str, Any], Any]

# Python finds these before any file of the same name.
_NEVER_SHADOWED = {*sys.builtin_module_names, "os", "abc", "io", "stat", "codecs"}
_PATIENT_SPINS = 10


class Program:
    """A student's main module and their own modules that it imports, with private built-ins."""

    def __init__(self, request: Load, report: Report) -> None:
        self._modules = request.modules
        self._main = request.main
        self._skip = request.skip
        self._left_out = request.left_out
        self._load_steps = request.steps
        self._python2 = request.python == 2
        self._report = report
        self._shadows: dict[str, ModuleType] = {}
        self._intercepted: dict[str, Wrap] = {}
        self._wrappers: dict[str, object] = {}
        self._loading = False
        self._spins: list[str] = []  # the roles of the statements that ran out of steps

        self.functions = request.functions  # the student's, even where named like built-ins
        self.files = {path for path, _ in self._modules.values()}
        self.module = ModuleType(self._main)
        self._builtins_module = ModuleType("builtins")
        self.builtins = vars(self._builtins_module)
        self.builtins |= vars(builtins) | {
            "__import__": self._import,
            "input": Console.input,
            "exit": sys.exit,
            "quit": sys.exit,
        }
        if self._python2:
            self.builtins |= python2.BUILTINS
        self.meter = Meter(self.builtins, self.files)
        self.console = Console(self.meter)
        self.on_import: Callable[[str], object] = lambda name: None

    def intercept(self, names: Sequence[str], wrap: Wrap) -> None:
        """Wrap these functions as soon as they are bound, so that later aliases are wrapped too."""
        self._intercepted |= dict.fromkeys(names, wrap)

    def install(self) -> None:
        """Make the process the student's: their input, their sleep, their modules."""
        builtins.input, time.sleep = Console.input, self.meter.sleep  # type: ignore[assignment]
        sys.meta_path.insert(0, self)

    def load(self) -> None:
        if self.module.__name__ not in sys.stdlib_module_names:
            sys.modules[self.module.__name__] = self.module
        self._loading = True
        self.exec_module(self.module)
        self._loading = False

    def unload(self) -> None:
        """Free its memory now, so that the next load has the whole limit to itself."""
        self.meter.start(self._load_steps)
        sys.meta_path[:] = [finder for finder in sys.meta_path if finder is not self]
        for name in self._modules.keys() - sys.stdlib_module_names:
            sys.modules.pop(name, None)
        vars(self.module).clear()

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self._modules or name in sys.stdlib_module_names:
            return None
        package = self._modules[name][0].endswith("__init__.py")
        return ModuleSpec(name, self, is_package=package)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        path, compiled = self._modules[module.__name__]
        namespace = vars(module)
        folder = posixpath.dirname(self._modules[self._main][0])
        file = os.path.join(os.curdir, path.removeprefix(folder).lstrip("/"))
        namespace |= {"__builtins__": self.builtins, "__file__": file}
        whole = True
        for line, role, spare_for, *attempts in marshal.loads(compiled) if compiled else ():
            if not spare_for:
                whole = self._execute(attempts, namespace, path, line, role) and role != "guard"
            elif not whole and spare_for not in namespace:
                self._execute(attempts, namespace, path, line, role)
            if self._intercepted:
                self._wrap_new_bindings(namespace)

    def _execute(
        self, attempts: list[CodeType], namespace: dict[str, Any], path: str, line: int, role: str
    ) -> bool:
        """Try the statement, and then any simpler form of it. Returns whether one ended."""
        if (path, line) in self._skip or role in self._left_out:
            return False
        if self._loading and role != "function":
            self._report(Starting(path, line))
        ended = False
        for code in attempts:
            if self._loading:
                self.meter.start(self._budget(role))
                self.console.reset()
            try:
                exec(code, namespace)
                ended = True
                break
            except BaseException as error:
                if self._loading:
                    if self.meter.reason == "steps":
                        self._spins.append(role)
                    summary = summarise(error, self.files)
                    self._report(Skipped(path, line, self.meter.reason, summary))
                elif self.meter.reason:
                    raise
        if self._loading:
            self.meter.start(self._load_steps)  # for the module whose import this was
            self.console.take_output()
        return ended

    def _budget(self, role: str) -> int:
        """A student's ten asserts on one endless loop need not each get the whole budget."""
        hurried = self._spins if role == "check" else self._spins.count(role) >= _PATIENT_SPINS
        return self._load_steps // 20 if hurried else self._load_steps

    def _wrap_new_bindings(self, namespace: dict[str, Any]) -> None:
        for name, wrap in self._intercepted.items():
            bound = namespace.get(name)
            if callable(bound) and bound is not self._wrappers.get(name):
                namespace[name] = self._wrappers[name] = wrap(name, bound)

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        if not level:
            self.on_import(name)
            if name in self._modules and name in sys.stdlib_module_names - _NEVER_SHADOWED:
                return self._shadow(name)
            if name == "builtins" and not self._python2:
                return self._builtins_module  # so that a patch reaches their code, and not ours
            if self._python2 and (module := python2.import_module(name)):
                return module
        return builtins.__import__(name, globals, locals, fromlist, level)

    def _shadow(self, name: str) -> ModuleType:
        """A student's `random.py` lies over the real one, for their own imports alone."""
        if name not in self._shadows:
            module = self._shadows[name] = ModuleType(name)
            with contextlib.suppress(ImportError):  # not every system has every module
                vars(module).update(vars(importlib.import_module(name)))
            self.exec_module(module)
        return self._shadows[name]
