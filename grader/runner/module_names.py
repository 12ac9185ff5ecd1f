"""The names under which a hand-in's files can be imported from one of them."""

import importlib.util
import posixpath
import sys
from collections.abc import Collection, Iterable

_UNKNOWN_PACKAGE = "handed_in"


class ModuleNames:
    """Imports are read from the main file's folder, and then from each folder above it."""

    def __init__(self, main: str, files: Iterable[str], provided: Collection[str]) -> None:
        self._main = main
        self._files = [path for path in files if path.endswith(".py") or path == main]
        self._provided = {name.removesuffix(".py").partition("/")[0] for name in provided}
        self._by_package: dict[str, dict[str, str]] = {}  # each top-level name's modules and paths
        self._outermost = ""  # the name of the package that the whole hand-in is, if it is one
        folder = main
        while folder:
            folder = posixpath.dirname(folder)
            self._add_folder(folder, "")

    def needed_for(self, imported: str) -> dict[str, str]:
        """The paths of the modules that a dotted name may need, by their names.

        Whole packages are given, since `from pkg import mod` does not say what `mod` is.
        """
        if imported.startswith("."):
            return self._for_relative_import(len(imported) - len(imported.lstrip(".")))
        first = imported.partition(".")[0]
        if first not in self._by_package and (package := self._unpacked_package(imported)):
            self._add_outermost(package)
        return self._by_package.get(first, {})

    def _for_relative_import(self, level: int) -> dict[str, str]:
        if not self._outermost:
            self._add_outermost(".".join([_UNKNOWN_PACKAGE] * level))
        return self._by_package.get(self._outermost.partition(".")[0], {})

    def _unpacked_package(self, imported: str) -> str:
        """A folder that wraps a whole hand-in is dropped, but `src.util` still bears its name."""
        words = imported.split(".")
        for length in range(1, len(words)):
            if words[length] in self._by_package and not self._is_elsewhere(words[0]):
                return ".".join(words[:length])
        return ""

    def _is_elsewhere(self, name: str) -> bool:
        if name in sys.stdlib_module_names or name in self._provided or name in sys.modules:
            return True
        spec = importlib.util.find_spec(name)
        return spec is not None and "-packages" in str(spec.submodule_search_locations)

    def _add_outermost(self, package: str) -> None:
        self._outermost = self._outermost or package
        self._add_folder("", f"{package}/")

    def _add_folder(self, folder: str, prefix: str) -> None:
        start = f"{folder}/" if folder else ""
        packages: dict[str, dict[str, str]] = {}
        for path in self._files:
            if path.startswith(start):
                stem = (prefix + path.removeprefix(start)).removesuffix(".py")
                name = stem.removesuffix("/__init__").replace("/", ".")
                packages.setdefault(name.partition(".")[0], {})[name] = path
        if prefix or folder != posixpath.dirname(self._main):
            for modules in packages.values():
                _add_bare_folders(modules)  # Python cannot find these on disk
        for name, modules in packages.items():
            if name not in self._provided:
                self._by_package.setdefault(name, modules)


def _add_bare_folders(modules: dict[str, str]) -> None:
    """A folder with no `__init__.py` is a package too, and has no path."""
    for name in list(modules):
        while name := name.rpartition(".")[0]:
            modules.setdefault(name, "")
