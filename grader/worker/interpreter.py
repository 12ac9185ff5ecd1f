"""Settings of the whole interpreter, made once before any student's code runs in it."""

import importlib
import io
import os
import sys
import warnings
from typing import Any

_RECURSION_LIMIT = 10_000  # deep but right recursion passes; Python 3.10's C stack still holds

# Imported once here, and not again in each of a class's thousands of workers.
for _module in ("math", "string"):
    importlib.import_module(_module)


class _Nowhere(io.RawIOBase):
    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        return len(data)


def prepare_interpreter() -> None:
    sys.setrecursionlimit(_RECURSION_LIMIT)
    sys.argv[:] = ["student"]
    sys.stderr = io.TextIOWrapper(io.BufferedWriter(_Nowhere()), "utf-8", "backslashreplace")
    warnings.simplefilter("ignore")
    # Provided modules lie in the scratch folder, which must not outrank the standard library.
    installed = [index for index, path in enumerate(sys.path) if path.endswith("-packages")]
    sys.path.insert(installed[0] if installed else len(sys.path), os.getcwd())
