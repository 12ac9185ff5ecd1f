"""The design rules that can be judged from a part's ordinary test runs and from its outline."""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import dropwhile, pairwise

from grader.findings import Violation
from grader.judge.trial import Trial
from grader.plan.support import names_in
from grader.runner.program import Program
from grader.spec.model import Part, Require

Sighting = tuple[str, str, int]  # what, file and line

_CONSTRUCTS = {
    "loops": "a loop",
    "for": "a `for` loop",
    "while": "a `while` loop",
    "comprehensions": "a comprehension",
    "recursion": "recursion",
}
_MOST_PER_RULE = 10


class Blame:
    """Makes violations. A worker may lie about a line, so the outline names the function."""

    def __init__(self, part: Part, program: Program) -> None:
        self._program = program
        self.subject = part.functions[0] if part.functions else part.id

    def at(
        self, rule: str, cost: Fraction, message: str, path: str = "", line: int = 0
    ) -> Violation:
        """`{function}` in the message is the function at fault: by default, the part's own."""
        program, function = self._program, self.subject
        if program.has_line(path, line):
            function = program.outlines[path].function_at(line) or function
        else:
            found = program.find(function)
            path, line = (found[0], found[1].line) if found else (program.path, 1)
        return Violation(
            rule, function, path, line, message.replace("{function}", f"`{function}`"), cost
        )


def worded(use: str) -> str:
    if use.startswith("import "):
        return f"the module `{use.removeprefix('import ')}`"
    return _CONSTRUCTS.get(use, f"`{use}`")


def observed_violations(part: Part, trials: list[Trial], blame: Blame) -> Iterator[Violation]:
    design = part.design
    events = [event for trial in trials for event in trial.events]
    cases: list[list[Sighting]] = [event[1] for event in events if event[0] == "seen"]
    for forbidden in design.forbid:
        places = {
            (path, line) for case in cases for use, path, line in case if use == forbidden.use
        }
        message = f"{{function}} uses {worded(forbidden.use)}, which is not allowed here."
        for place in sorted(places)[:_MOST_PER_RULE]:
            yield blame.at("forbid", forbidden.cost, message, *place)
    # Code that never gets a case right may not have reached the line that the rule asks for.
    if any(trial.passed_cases for trial in trials):
        for required in design.require:
            yield from _unmet(required, cases, blame)
    if design.unchanged is not None:
        for trial in trials:
            loop = trial.planned.test.loop
            for _, name, path, line in (event for event in trial.events if event[0] == "changed"):
                if loop and name in loop.names:
                    message = (
                        f"{{function}} changes the caller's `{name}`. "
                        "Work on a copy, so that it stays as it was."
                    )
                    yield blame.at("unchanged", design.unchanged, message, path, line)


def _unmet(rule: Require, cases: list[list[Sighting]], blame: Blame) -> Iterator[Violation]:
    orders = [[use for use, _, _ in case] for case in cases]
    if not any(rule.use in order for order in orders):
        yield blame.at(
            "require", rule.cost, f"{{function}} must use {worded(rule.use)}, but never does."
        )
        return
    # Where the later use never happens, its own rule says so.
    later = [order for order in orders if rule.before in order]
    if later and not any(rule.before in dropwhile(rule.use.__ne__, order) for order in later):
        place = next(seen[1:] for case in cases for seen in case if seen[0] == rule.use)
        message = f"{{function}} must use {worded(rule.use)} before {worded(rule.before)}."
        yield blame.at("require", rule.cost, message, *place)


def written_violations(
    part: Part, program: Program, blame: Blame, is_given: Callable[[str], bool]
) -> Iterator[Violation]:
    """Rules on names and their order. `is_given` tells a name that the student did not choose."""
    design = part.design
    tested = {name for test in part.tests for source in test.sources for name in names_in(source)}
    for name in part.functions:
        if name not in tested and program.find(name) is None:
            yield blame.at("functions", design.cost, f"There must be a function named `{name}`.")

    if design.names:
        reached = program.reachable(part.functions)
        vague = set(map(_letters, design.names.vague))
        for path, outline in program.outlines.items():
            for found in outline.definitions:
                letters = _letters(found.name)
                used = (found.owner or found.name) in reached and not is_given(found.name)
                if used and (len(letters) < 2 or letters in vague):
                    message = f"The name `{found.name}` says nothing. Name it for what it does."
                    yield Violation(
                        "names", found.name, path, found.line, message, design.names.cost
                    )

    if design.sequence:
        definitions = reversed(program.outlines[program.path].definitions)
        first = {found.name: found for found in definitions if not found.owner}
        defined = [first[name] for name in design.sequence.functions if name in first]
        for earlier, later in pairwise(defined):
            if later.name in part.functions and later.line < earlier.line:
                message = f"{{function}} should stand below `{earlier.name}`, as in the assignment."
                yield blame.at("sequence", design.sequence.cost, message, program.path, later.line)


def _letters(name: str) -> str:
    return re.sub(r"[\d_]", "", name.casefold())
