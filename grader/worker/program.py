"""Loads a student's modules, one top-level statement at a time, so that a bad one costs little."""

import builtins
import marshal
import os
import sys
from collections.abc import Callable, Sequence
from functools import cache
from itertools import groupby
from types import CodeType, ModuleType
from typing import Any

from grader.worker import jupyter_stubs, python2
from grader.worker.clocks import CLOCKS
from grader.worker.console import Console
from grader.worker.errors import summarise
from grader.worker.events import Report, Skipped, Starting
from grader.worker.imports import Importer
from grader.worker.interpreter import home_folder
from grader.worker.meter import Meter
from grader.worker.requests import Load
from grader.worker.top_level import Needs, TopLevelStatement

Wrap = Callable[[str, Any], Any]

_PATIENT_SPINS = 10
# Further steps, shared by the statements that build what the tests need.
_RESERVE_BUDGETS, _MOST_RESERVE = 25, 50_000_000


class LoadedProgram:
    """A student's main module and their own modules that it imports, with private built-ins."""

    def __init__(self, request: Load, report: Report, ask: Callable[[str, str], str]) -> None:
        self._request = request
        self.report = report
        self.ask = ask
        self._intercepted: dict[str, Wrap] = {}
        self._wrappers: dict[str, object] = {}
        self._loading = False
        self._strict = False  # an error in top-level code reaches whoever imported it
        self._as_script = False
        self._is_notebook = False
        self._cell_has_failed = False
        self._spins: dict[str, int] = {}  # how many statements of each role ran out of steps
        self._reserve = min(_RESERVE_BUDGETS * request.steps, _MOST_RESERVE)

        paths = {name: path for name, (path, _) in request.modules.items()}
        self.folder = home_folder()
        self.functions = request.functions  # the student's, even where named like built-ins
        self.files = set(paths.values())
        self.importer = Importer(paths, self.folder, self._execute_module)
        self.module = ModuleType(request.main)
        self._builtins_module = ModuleType("builtins")
        self.builtins = vars(self._builtins_module)
        self.meter = Meter(self.builtins, self.files)
        self.console = Console(self.meter, raw_io=request.raw_io)
        self.builtins |= vars(builtins) | {
            "__import__": self._import,
            "input": self.console.input,
            "exit": sys.exit,
            "quit": sys.exit,
        }
        if request.python == 2:
            self.builtins |= python2.BUILTINS
        self.on_import: Callable[[str], object] = lambda name: None
        self.on_misuse: Callable[[], object] = lambda: None  # of an abstract type

    def intercept(self, names: Sequence[str], wrap: Wrap) -> None:
        """Wrap these functions as soon as they are bound, so that later aliases are wrapped too."""
        self._intercepted |= dict.fromkeys(names, wrap)

    def install(self) -> None:
        """Make the process the student's: their input, their sleep, their modules."""
        builtins.input = self.console.input
        sys.argv[:] = [os.path.basename(self._request.modules[self._request.main][0])]
        CLOCKS.start(self.meter.charge_sleep)
        self.importer.install()

    def load(self) -> None:
        main = self._request.main
        self.module = self.importer.new_module(main)
        self._loading = True
        self._execute_module(main, self.module)
        self._loading = False
        self.importer.publish(main, self.module)

    def execute(self, name: str, module: ModuleType, *, salvage: bool) -> None:
        """For a driver that imports: as `load` would, or else with nothing skipped."""
        before = self._loading, self._strict
        self._loading, self._strict = salvage, not salvage
        try:
            self._execute_module(name, module)
        finally:
            self._loading, self._strict = before

    def run_script(self, file: str) -> None:
        """As `python FILE` would: the main module, or else a provided file. Nothing is skipped."""
        self._as_script = True
        self.module.__name__ = "__main__"
        sys.modules["__main__"] = self.module
        if file:
            self.module.__file__ = os.path.join(self.folder, file)
            exec(_compiled_file(self.module.__file__, file), vars(self.module))
        else:
            self._execute_module(self._request.main, self.module)

    def unload(self) -> None:
        """Free its memory now, so that the next load has the whole limit to itself."""
        self.meter.start(self._request.steps)
        self.importer.uninstall()
        vars(self.module).clear()

    def _execute_module(self, name: str, module: ModuleType) -> None:
        path, compiled = self._request.modules[name]
        namespace = vars(module)
        namespace["__builtins__"] = self.builtins
        self.importer.place(name, module)
        statements = list(map(TopLevelStatement._make, marshal.loads(compiled))) if compiled else []
        if self._as_script:
            self._execute_whole(statements, module, path)
            return

        @cache
        def needs() -> Needs:
            # Another module may use any of an imported one's names.
            return Needs(
                statements, self._request.functions if module is self.module else namespace
            )

        if statements and statements[-1].cell:
            self._execute_cells(statements, namespace, path, needs)
            return
        whole = True
        for statement in statements:
            if not statement.spare_for:
                ended = self._execute(statement, namespace, path, needs)
                whole = ended and statement.role != "guard"
            elif not whole and statement.spare_for not in namespace:
                self._execute(statement, namespace, path, needs)
            if self._intercepted:
                self._wrap_new_bindings(namespace)

    def _execute_cells(
        self,
        statements: list[TopLevelStatement],
        namespace: dict[str, Any],
        path: str,
        needs: Callable[[], Needs],
    ) -> None:
        """As in Jupyter, an error ends its cell, and the next cell runs all the same."""
        self._is_notebook = True
        self.builtins |= jupyter_stubs.BUILTINS
        for _, cell in groupby(statements, key=lambda statement: statement.cell):
            for statement in cell:
                self._cell_has_failed = False
                ended = self._execute(statement, namespace, path, needs)
                self._wrap_new_bindings(namespace)
                if self._cell_has_failed and not ended:
                    break
            jupyter_stubs.end_cell()

    def _execute_whole(
        self, statements: list[TopLevelStatement], module: ModuleType, path: str
    ) -> None:
        file, namespace = str(module.__file__), vars(module)
        if self._request.python == 3 and os.path.exists(file):
            _compiled_file(file, path)  # our parser forgives what Python itself does not
        if module is self.module:
            module.__package__ = None
        for statement in statements:
            if not statement.spare_for:
                exec(statement.attempts[0], namespace)
                self._wrap_new_bindings(namespace)

    def _execute(
        self,
        statement: TopLevelStatement,
        namespace: dict[str, Any],
        path: str,
        needs: Callable[[], Needs],
    ) -> bool:
        """Try the statement, and then any simpler form of it. Returns whether one ended."""
        line, role = statement.line, statement.role
        if role == "fault":
            return True
        if (path, line) in self._request.skip or role in self._request.left_out:
            return False
        if role == "function" and len(statement.attempts) == 1:
            exec(statement.attempts[0], namespace)  # runs nothing of the student's
            return True
        if self._loading and role != "function":
            self.report(Starting(path, line))
        ended = False
        for code in statement.attempts:
            if self._loading:
                self.meter.start(self._budget(role), lambda: self._extend(statement, path, needs()))
                self.console.reset_for_loading()
            try:
                exec(code, namespace)
                ended = True
                break
            except BaseException as error:
                # A limit or a missing package is this machine's, and the student's cell went on.
                self._cell_has_failed = not (
                    self.meter.reason or isinstance(error, ModuleNotFoundError | EOFError)
                )
                if self._loading:
                    self._report_skipped(statement, path, error)
                elif self.meter.reason or (self._strict and code is statement.attempts[-1]):
                    raise
        if self._loading:
            self.meter.start(self._request.steps)  # for the module whose import this was
            self.console.take_output()
        return ended

    def _report_skipped(
        self, statement: TopLevelStatement, path: str, error: BaseException
    ) -> None:
        if self.meter.reason == "steps":
            self._spins[statement.role] = self._spins.get(statement.role, 0) + 1
        summary = summarise(error, self.files)
        self.report(Skipped(path, statement.line, self.meter.reason, summary))

    def _budget(self, role: str) -> int:
        """A student's ten asserts on one endless loop need not each get the whole budget."""
        steps = self._request.steps
        hurried = self._spins if role == "check" else self._spins.get(role, 0) >= _PATIENT_SPINS
        return steps // 20 if hurried else steps

    def _extend(self, statement: TopLevelStatement, path: str, needs: Needs) -> int:
        if not self._reserve or not needs.is_met_by(statement):
            return 0
        more = min(self._request.steps, self._reserve)
        self._reserve -= more
        self.report(Starting(path, statement.line))  # the judge allows time for each budget
        return more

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
            if self._request.python == 2:
                if name not in self._request.modules and (module := python2.import_module(name)):
                    return module
            elif name == "builtins":
                return self._builtins_module  # so that a patch reaches their code, and not ours
            elif self._is_notebook and name not in self._request.modules:
                stand_in = jupyter_stubs.stand_in(name)
                if stand_in is not None:
                    return stand_in
        return self.importer.import_module(name, globals, locals, fromlist, level)


def _compiled_file(file: str, name: str) -> CodeType:
    with open(file, "rb") as source:
        try:
            return compile(source.read(), name, "exec", dont_inherit=True)
        except ValueError as error:  # how older versions refuse a null byte
            raise SyntaxError(str(error), (name, 1, 0, "")) from None
