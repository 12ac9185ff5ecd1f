"""Says what each of a part's violations cost, so that no loss is claimed twice."""

from fractions import Fraction

from grader.findings import Violation
from grader.reports import wording
from grader.reports.fixes import tests_lost_through
from grader.reports.view.totals import part_deductions
from grader.scoring.model import PartGrade
from grader.scoring.points import percent

_FREE = "This costs no points."


class Costs:
    """Ask about the violations in the order in which they are shown."""

    def __init__(self, graded: PartGrade, violations: list[Violation], with_points: bool) -> None:
        self._graded = graded
        self._with_points = with_points
        self._costliest = max(violations, key=lambda violation: violation.cost)
        self._counted_tests: set[str] = set()

    def of(self, violation: Violation) -> str:
        if violation.cost:
            return self._share_lost(violation)
        if self._graded.overridden:
            return _FREE
        if tests := tests_lost_through(violation, self._graded.findings):
            return self._tests_lost(tests)
        if violation.rule == "abstract" and not self._graded.findings.correct:
            return "This fails no test by itself, so it costs nothing more."
        return _FREE

    def _share_lost(self, violation: Violation) -> str:
        if violation is not self._costliest:
            return (
                f"Alone, this would cost {percent(violation.cost)}. It costs nothing more here, "
                "since a part pays only once for its design."
            )
        if violation.cost == 1:
            sentence = "This costs all the points of the part"
        else:
            sentence = f"This costs {percent(violation.cost)} of what the part earns"
        lost = sum(each.points for each in part_deductions(self._graded) if each.kind == "design")
        if lost and self._with_points:
            sentence += f": {wording.counted(lost, 'point')}"
        return f"{sentence}."

    def _tests_lost(self, names: tuple[str, ...]) -> str:
        quoted = ", ".join(f'"{name}"' for name in names)
        fails = f"This fails the test{'' if len(names) == 1 else 's'} {quoted}"
        before = self._worth(self._counted_tests)
        is_shared = not self._counted_tests.isdisjoint(names)
        self._counted_tests.update(names)
        lost = self._worth(self._counted_tests) - before
        if not self._with_points:
            return f"{fails}."
        if lost:
            points = wording.counted(lost, "more point" if is_shared else "point")
            return f"{fails}, which costs {points}."
        if before:
            return f"{fails} too. That loss is counted once, with another line that causes it."
        return f"{fails}, which costs no points."

    def _worth(self, names: set[str]) -> Fraction:
        """The points that are lost with these tests."""
        part, tests = self._graded.part, self._graded.findings.tests
        lost = [test.weight for test in tests if test.name in names and not test.earns]
        if lost and part.all_or_nothing:
            return part.points
        total = sum(test.weight for test in tests)
        return part.points * sum(lost) / total if total else Fraction(0)
