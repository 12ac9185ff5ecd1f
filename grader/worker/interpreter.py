"""Settings of the whole interpreter, made once before any student's code runs in it."""

import importlib
import os
import sys
import warnings
from functools import cache
from importlib import machinery
from types import ModuleType

from grader.worker import collector, seeding
from grader.worker.clocks import CLOCKS

RECURSION_LIMIT = 10_000  # deep but right recursion passes; Python 3.10's C stack still holds

# Imported once here, and not again in each of a class's thousands of workers.
for _module in ("math", "string"):
    importlib.import_module(_module)


class _FolderFinder(machinery.FileFinder):
    """Finds the modules in the student's folder, but for those with a standard module's name.

    The standard library and the worker must get the real ones. `imports` serves the student.
    """

    def find_spec(
        self, fullname: str, target: ModuleType | None = None
    ) -> machinery.ModuleSpec | None:
        return None if fullname in sys.stdlib_module_names else super().find_spec(fullname, target)


@cache
def home_folder() -> str:
    """The worker's own folder, wherever the student's code has moved to."""
    return os.getcwd()


def prepare_interpreter() -> None:
    sys.setrecursionlimit(RECURSION_LIMIT)
    warnings.simplefilter("ignore")
    CLOCKS.install()
    seeding.install()
    collector.install()
    folder = home_folder()
    sys.path.insert(0, folder)
    sys.path_importer_cache[folder] = _FolderFinder(
        folder,
        (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
        (machinery.SourceFileLoader, machinery.SOURCE_SUFFIXES),
        (machinery.SourcelessFileLoader, machinery.BYTECODE_SUFFIXES),
    )
