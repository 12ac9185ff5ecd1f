"""Imports heavy packages before any student's code, at no cost to the student's limits."""

import contextlib
import importlib
import mmap
import os
import sys
from collections.abc import Sequence


def import_packages(modules: Sequence[str], folder: str) -> int:
    """Returns the bytes of address space that they took. They may keep caches in `folder`."""
    if not modules:
        return 0
    before, environment, start = _address_space(), dict(os.environ), os.getcwd()
    os.chdir(folder)  # a settings file where the grader was started must have no say
    os.environ.update(HOME=folder, USERPROFILE=folder, MPLCONFIGDIR=folder)
    for name in modules:
        with contextlib.suppress(Exception):  # the student's own import will show what is wrong
            importlib.import_module(name)
            if name in _WARM_UPS:
                _WARM_UPS[name]()
    os.chdir(start)
    os.environ.clear()
    os.environ.update(environment)
    if "tempfile" in sys.modules:
        vars(sys.modules["tempfile"])["tempdir"] = None  # each worker has its own
    return max(_address_space() - before, 0)


def _warm_up_numpy() -> None:
    """The first product of matrices reserves a large buffer, and the next modules load late."""
    square = sys.modules["numpy"].ones((300, 300))
    square.dot(square)
    importlib.import_module("numpy.random")


def _warm_up_pyplot() -> None:
    """Only the fonts that come with matplotlib are on every machine, and readable when confined."""
    fonts = sys.modules["matplotlib.font_manager"].fontManager
    own = sys.modules["matplotlib"].get_data_path()
    fonts.ttflist = [font for font in fonts.ttflist if font.fname.startswith(own)]
    sys.modules["matplotlib.pyplot"].switch_backend("agg")


_WARM_UPS = {"numpy": _warm_up_numpy, "matplotlib.pyplot": _warm_up_pyplot}


def _address_space() -> int:
    try:
        with open("/proc/self/statm", "rb") as sizes:
            return int(sizes.read().split()[0]) * mmap.PAGESIZE
    except OSError:
        return 0  # where there is no such file, memory is not limited either
