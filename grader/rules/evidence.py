"""What a part's rules are judged from."""

from collections.abc import Callable
from dataclasses import dataclass

from grader.findings import Violation
from grader.kinds.part_under_test import PartUnderTest, TestRun
from grader.plan.model import PartPlan
from grader.rules.probe import Probe
from grader.runner.program import Program
from grader.source.model import Outline
from grader.spec.model import Part, Rule


@dataclass(frozen=True)
class Evidence:
    work: PartUnderTest
    planned: PartPlan
    runs: list[TestRun]  # of the part's tests, and of any reruns with right helpers
    probe: Probe | None  # if the part has one, and some case has passed
    is_given: Callable[[str], bool]  # tells a name that the student did not choose
    given_file: Callable[[str], tuple[str, Outline] | None]  # the starter's for a file of theirs

    @property
    def part(self) -> Part:
        return self.work.part

    @property
    def program(self) -> Program:
        return self.work.program

    @property
    def any_case_passed(self) -> bool:
        return any(run.passed_cases for run in self.runs)

    def violation(
        self,
        rule: Rule,
        message: str,
        path: str = "",
        line: int = 0,
        *,
        secret: bool = False,
        function: str = "",
    ) -> Violation:
        """`{function}` in the message is the function at fault: by default, the part's own.

        A worker may lie about a line, so it is the outline that names the function.
        """
        part, program = self.part, self.program
        function = function or next(iter(part.functions), part.id)
        if program.has_line(path, line):
            function = program.outlines[path].function_at(line) or function
        else:
            found = program.find(function)
            path, line = (found[0], found[1].line) if found else (program.path, 1)
        message = message.replace("{function}", f"`{function}`")
        return Violation(rule.TAG, function, path, line, message, rule.cost, secret=secret)
