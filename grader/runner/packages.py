"""Tells which heavy packages a program uses, so that they are imported once for the whole class."""

import re
from functools import lru_cache

from grader.runner.program import Program

# By the name that code imports: the modules to have ready.
_READY_FOR = {
    "numpy": ("numpy",),
    "pandas": ("numpy", "pandas"),
    "matplotlib": ("numpy", "matplotlib.pyplot"),
    "pylab": ("numpy", "matplotlib.pyplot"),
    "seaborn": ("numpy", "pandas", "matplotlib.pyplot", "seaborn"),
    "datascience": ("numpy", "pandas", "matplotlib.pyplot", "datascience"),
    "scipy": ("numpy", "scipy.stats"),
    "sklearn": ("numpy", "scipy.stats", "sklearn"),
    "sympy": ("sympy",),
    "pytest": ("pytest",),
}
HEAVY_PACKAGES = frozenset(_READY_FOR)
_PANDAS_DRAWS = re.compile(r"\.(plot|plotting|hist|boxplot)\b")
_IMPORT_LINE = re.compile(rb"^[ \t]*(?:import|from)[ \t]+(\w+)", re.MULTILINE)


@lru_cache(maxsize=8)
def heavy_modules(program: Program, asked: tuple[str, ...]) -> tuple[str, ...]:
    """Those that were `asked` for, and those that its files or the tests name."""
    names = set(program.tested)
    for outline in program.outlines.values():
        names.update(name.partition(".")[0] for name in outline.imports)
    for path, content in program.scratch.items():
        if path.removesuffix(".py") in names and path not in program.texts:  # a provided module
            names.update(name.decode("ascii") for name in _IMPORT_LINE.findall(content))
    if "pandas" in names and any(map(_PANDAS_DRAWS.search, program.texts.values())):
        names.add("matplotlib")

    modules = set(asked)
    for name in names.intersection(_READY_FOR).union(asked):
        modules.update(_READY_FOR.get(name, ()))
    # A file with a package's name must be found in its place, as in plain Python.
    own = {path.partition("/")[0].removesuffix(".py") for path in program.scratch}
    if any(module.partition(".")[0] in own for module in modules):
        return ()
    return tuple(sorted(modules))
