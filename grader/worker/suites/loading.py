"""However a suite loads a file, it gets the code that was sent, and not what is on the disk.

So the student's code is counted and watched under `import`, `importlib` and `runpy` alike.
"""

import builtins
import marshal
import os
import runpy
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any, NoReturn

from grader.worker.program import LoadedProgram

_RUN = "<run>"


class Loader:
    """`broken` holds the names that a syntax error has taken out of each of the student's files."""

    def __init__(
        self,
        program: LoadedProgram,
        modules: Mapping[str, str],
        suite: Mapping[str, bytes],
        broken: Mapping[str, Sequence[str]],
    ) -> None:
        self._program = program
        self._paths = modules
        self._suite = {os.path.join(program.folder, path): code for path, code in suite.items()}
        self._broken = broken
        home = os.path.dirname(next(iter(modules.values()))) or os.curdir
        self._files = {
            name: os.path.join(program.folder, os.path.relpath(path, home))
            for name, path in modules.items()
            if path
        }
        self._names = {file: name for name, file in reversed(self._files.items())}
        for name in modules.keys() - {name for name in modules if "." in name}:
            self._names.setdefault(os.path.join(program.folder, f"{name}.py"), name)
        self.may_salvage: Callable[[], bool] = lambda: False
        self._salvaging = False

    def install(self) -> None:
        sys.meta_path.insert(0, self)
        vars(builtins)[_RUN] = self._run_among
        read_module, read_script = SourceFileLoader.get_code, vars(runpy)["_get_code_from_file"]

        def code_of_module(loader: SourceFileLoader, name: str) -> CodeType | None:
            return self._code_at(loader.path) or read_module(loader, name)

        def code_of_script(*arguments: str) -> Any:
            path = os.fspath(arguments[-1])
            if code := self._code_at(path):
                return (
                    code if len(arguments) == 1 else (code, path)
                )  # as the version of Python has it
            return read_script(*arguments)

        SourceFileLoader.get_code = code_of_module  # type: ignore[assignment]
        vars(runpy)["_get_code_from_file"] = code_of_script

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        spec = self._program.importer.find_spec(name)
        if spec and name in self._files:
            spec.loader, spec.origin = self, self._files[name]  # type: ignore[assignment]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        if self._paths[name] == next(iter(self._paths.values())):
            self._program.module = module
        self._execute(name, module)

    def get_code(self, name: str) -> CodeType:
        """Code that runs the student's module among the names that it is given."""
        code = compile(f"run({name!r}, globals())", "<import>", "exec")
        return code.replace(co_names=(_RUN, "globals"))

    def name_at(self, path: str) -> str:
        """The student's module in that file, if it holds one."""
        return self._names.get(os.path.abspath(path), "")

    def _code_at(self, path: str) -> CodeType | None:
        if compiled := self._suite.get(os.path.abspath(path)):
            code: CodeType = marshal.loads(compiled)
            return code
        name = self.name_at(path)
        return self.get_code(name) if name else None

    def _run_among(self, name: str, namespace: dict[str, Any]) -> None:
        module: Any = _Names()
        module.__dict__ = namespace
        self._execute(name, module)

    def _execute(self, name: str, module: ModuleType) -> None:
        outer, streams = self._salvaging, (sys.stdin, sys.stdout, sys.stderr)
        self._salvaging = outer or self.may_salvage()
        try:
            self._program.execute(name, module, salvage=self._salvaging)
        finally:
            if self._salvaging:
                sys.stdin, sys.stdout, sys.stderr = streams
            self._salvaging = outer
        for lost in self._broken.get(self._paths[name], ()):
            vars(module).setdefault(lost, _unusable(lost))


class _Names:
    """Stands for a module of which only the names are known."""


def _unusable(name: str) -> type:
    """Can be imported, so that a syntax error costs only the tests that use this name."""

    def refuse(*given: object, **named: object) -> NoReturn:
        raise Unusable(f"name {name!r} is not defined")

    return type(name, (), {"__new__": refuse})


class Unusable(BaseException):
    """Not an `Exception`, which a test might be waiting for."""
