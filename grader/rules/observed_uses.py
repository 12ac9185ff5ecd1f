"""Where the tests saw a watched function, module or construct used."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from grader.rules.evidence import Evidence
from grader.runner.program import Program
from grader.runner.requests import Setup
from grader.spec.constructs import ANY_IMPORT, CONSTRUCTS
from grader.worker.events import RECURSION_WHILE_LOADING, Seen, Use
from grader.worker.requests import Region

MOST_PLACES = 10

_WORDED = {
    "loops": "a loop",
    "for": "a `for` loop",
    "while": "a `while` loop",
    "comprehensions": "a comprehension",
    "conditional expressions": "a conditional expression",
    "decorators": "a decorator",
    "slices": "a slice",
    "f-strings": "an f-string",
    "lists": "a list",
    "tuples": "a tuple",
    "sets": "a set",
    "dicts": "a dictionary",
    "strings": "a string",
    "floats": "a float",
    "bytes literals": "bytes",
    "complex numbers": "a complex number",
    "class": "a class",
    "unpacking": "unpacking with `*`",
    ANY_IMPORT: "a module",
}


def worded(use: str) -> str:
    if use.startswith("import "):
        return f"the module `{use.removeprefix('import ')}`"
    return use if use in ("recursion", "indexing") else _WORDED.get(use, f"`{use}`")


def is_function(use: str) -> bool:
    return use not in CONSTRUCTS and not use.startswith("import ")


def regions_of(program: Program, name: str) -> list[Region]:
    """Where a function, a class or a `Class.method` is defined."""
    owner, _, own_name = name.rpartition(".")
    return [
        (name, path, found.line, found.end_line)
        for path, outline in program.outlines.items()
        for found in outline.definitions
        if (found.owner, found.name) == (owner, own_name)
    ]


def watching_within(setup: Setup, name: str) -> Setup:
    """Have each use say whether it happened while that definition was running."""
    regions = (*setup.regions, *regions_of(setup.program, name))
    return replace(setup, regions=tuple(dict.fromkeys(regions)))


def cases_seen(evidence: Evidence, within: str = "") -> Iterator[tuple[list[Use], bool]]:
    """The uses of each case in order, and whether its test is secret."""
    program = evidence.program
    reached = program.reachable((within.partition(".")[0],) if within else evidence.part.functions)
    for run in evidence.runs:
        for seen in run.events_of(Seen):
            uses = []
            for use in seen.uses:
                if use.what != RECURSION_WHILE_LOADING:
                    if not within or within in use.within:
                        uses.append(use)
                elif _function_at(program, use) in reached:
                    uses.append(use._replace(what="recursion"))
            yield uses, run.secret


def places(
    evidence: Evidence, counts: Callable[[str], bool], within: str = ""
) -> list[tuple[Use, bool]]:
    """Each use that counts, and whether only secret tests got there. Those come last."""
    only_secret: dict[tuple[str, int], bool] = {}
    first: dict[tuple[str, int], Use] = {}
    for uses, secret in cases_seen(evidence, within):
        for use in uses:
            if counts(use.what):
                place = use.file, use.line
                only_secret[place] = only_secret.get(place, True) and secret
                first.setdefault(place, use)
    in_order = sorted(first, key=lambda place: (only_secret[place], place))
    return [(first[place], only_secret[place]) for place in in_order]


def outside_module(program: Program, what: str) -> str:
    """The module of an import that was seen, unless it is the student's or the course's own."""
    module = what.removeprefix("import ") if what.startswith("import ") else ""
    package = module.partition(".")[0]
    own = {path.partition("/")[0].removesuffix(".py") for path in program.scratch}
    own |= {name.partition(".")[0] for name in program.modules}
    return "" if package in own or package == "__future__" else module


def _function_at(program: Program, use: Use) -> str:
    """A function's code begins at its decorators, which stand above its definition."""
    if not program.has_line(use.file, use.line):
        return ""
    below = [
        found for found in program.outlines[use.file].definitions if found.end_line >= use.line
    ]
    return below[0].owner or below[0].name if below else ""
