"""Serves a student's imports of their own modules, and of files with a standard module's name."""

import builtins
import contextlib
import importlib
import os
import posixpath
import sys
from collections.abc import Callable, Mapping
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import ModuleType
from typing import Any

# Python finds these before any file of the same name.
_NEVER_SHADOWED = {*sys.builtin_module_names, "os", "abc", "io", "stat", "codecs"}
_SHADOWABLE = sys.stdlib_module_names - _NEVER_SHADOWED

_standard_import = builtins.__import__


class Importer:
    """A finder and loader. `execute` runs the code that was sent under some name, in a module."""

    def __init__(
        self, paths: Mapping[str, str], folder: str, execute: Callable[[str, ModuleType], None]
    ) -> None:
        self._paths = paths  # by name, the main module first; empty for a folder with no file
        self._folder = folder
        self._execute = execute
        self._home = posixpath.dirname(next(iter(paths.values()))) or "."
        self._packages = {name.rpartition(".")[0] for name in paths}
        on_disk = {name[:-3] for name in os.listdir(folder) if name.endswith(".py")}
        self._shadowed = _SHADOWABLE & {*paths, *on_disk}
        self._shadows: dict[str, ModuleType] = {}
        self._registered: list[str] = []

    def install(self) -> None:
        sys.meta_path.insert(0, self)
        if self._shadowed:
            builtins.__import__ = self._import_for_anyone

    def uninstall(self) -> None:
        sys.meta_path[:] = [finder for finder in sys.meta_path if finder is not self]
        builtins.__import__ = _standard_import
        self.forget()

    def forget(self) -> list[ModuleType]:
        """Returns the student's modules that were imported. The next import runs them again."""
        names = [*self._registered, *self._paths.keys() - sys.stdlib_module_names]
        self._registered, self._shadows = [], {}
        return [sys.modules.pop(name) for name in names if name in sys.modules]

    def new_module(self, name: str) -> ModuleType:
        """Registered, since `dataclasses` and `pickle` look a class's module up by its name."""
        module = ModuleType(f"{name}_" if name in sys.stdlib_module_names else name)
        module.__spec__ = ModuleSpec(module.__name__, self)  # type: ignore[arg-type]
        sys.modules[module.__name__] = module
        self._registered.append(module.__name__)
        return module

    def publish(self, name: str, module: ModuleType) -> None:
        """Later imports of `name` give this very module, even if the name is a standard one."""
        self._shadows[name] = module

    def place(self, name: str, module: ModuleType) -> None:
        """Tell a module where its file is, and which package it belongs to."""
        path = self._paths[name]
        file = os.path.join(self._folder, *posixpath.relpath(path, self._home).split("/"))
        vars(module).update(__file__=file, __loader__=self)
        if hasattr(module, "__path__"):
            module.__path__ = [os.path.dirname(file)]
        elif "." not in name:
            aliases = (other for other, same in self._paths.items() if same == path)
            module.__package__ = max(aliases, key=len).rpartition(".")[0]

    def import_module(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        if name in self._shadowed and not level:
            return self._shadow(name)
        return _standard_import(name, globals, locals, fromlist, level)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self._paths or name in sys.stdlib_module_names:
            return None
        package = name in self._packages or self._paths[name].endswith("__init__.py")
        return ModuleSpec(name, self, is_package=package)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if self._paths[module.__name__]:
            self._execute(module.__name__, module)

    def get_source(self, name: str) -> str:
        """For `inspect` and `traceback`."""
        with open(str(sys.modules[name].__file__), encoding="utf-8-sig", errors="replace") as file:
            return file.read()

    def _import_for_anyone(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        """Provided modules see the files beside them too. Libraries get the standard modules."""
        importing_file = str((globals or {}).get("__file__"))
        in_folder = importing_file.startswith(self._folder)
        serve: Any = self.import_module if in_folder else _standard_import
        module: ModuleType = serve(name, globals, locals, fromlist, level)
        return module

    def _shadow(self, name: str) -> ModuleType:
        """A student's `random.py` lies over the real one, which they may well have meant."""
        if name not in self._shadows:
            main = sys.modules.get(f"{name}_")
            module = self._shadows[name] = self.new_module(name)
            with contextlib.suppress(ImportError):  # not every system has every module
                standard = vars(importlib.import_module(name))
                vars(module).update({key: standard[key] for key in standard if key[:2] != "__"})
            if name in self._paths:
                self._execute(name, module)
            else:
                module.__file__ = os.path.join(self._folder, f"{name}.py")
                SourceFileLoader(module.__name__, module.__file__).exec_module(module)
            if main:
                sys.modules[main.__name__] = main
        return self._shadows[name]
