"""What a notebook's cells expect of Jupyter and of other graders, with no kernel behind it."""

import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any, cast

# Never the real ones: they would run tests, write zips and ask to log in.
GRADERS = frozenset({"otter", "client", "gofer", "okgrade", "grader"})
# These only draw on a screen, so a notebook loses nothing where they are not installed.
SCREEN_PACKAGES = frozenset({"IPython", "ipywidgets", "matplotlib_inline"})

_RUN_THEIR_CODE = ("time", "capture", "prun")


class Inert:
    """Has every attribute, takes every call, and does nothing."""

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("_"):
            raise AttributeError(name)
        return Inert()

    def __call__(self, *arguments: object, **options: object) -> Any:
        # As a decorator, such as `@interact`, it leaves the function as it is.
        decorates = len(arguments) == 1 and not options and callable(arguments[0])
        return arguments[0] if decorates else Inert()

    def __enter__(self) -> "Inert":
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def __iter__(self) -> Iterator[object]:
        return iter(())

    def __repr__(self) -> str:
        return ""


class _Shell(Inert):
    """An export spells each magic as a call to this."""

    def run_line_magic(self, name: str, line: str) -> object:
        if name != "time":
            return None
        namespace = sys._getframe(1).f_globals
        try:
            code = compile(line, "<magic>", "eval")
        except SyntaxError:
            code = compile(line, "<magic>", "exec")
        return eval(code, namespace)

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        if name in _RUN_THEIR_CODE:
            exec(cell, sys._getframe(1).f_globals)


def _display(*shown: object, **options: object) -> None:
    for each in shown:
        print(repr(each))


BUILTINS = {"display": _display, "get_ipython": _Shell}


def stand_in(module: str) -> ModuleType | None:
    """What `import module` gives, if it is not to be the real one."""
    from importlib.util import find_spec

    if module == "client":  # OK's is always `client.api`, so this is the course's own
        return None
    package = module.partition(".")[0]
    if package in GRADERS or (package in SCREEN_PACKAGES and find_spec(package) is None):
        return cast(ModuleType, Inert())
    return None


def end_cell() -> None:
    """Jupyter shows a cell's figures when it ends, so the next cell draws on a new one."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    if pyplot is not None and pyplot.get_fignums():
        pyplot.show()
