"""The check that a student runs from a cell of their notebook."""

import html
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.errors import UserError
from grader.handout.checking import grade_public
from grader.handout.find import PLAN_PATH, handout_around
from grader.reports.fixes import passed
from grader.reports.plain import one_line
from grader.reports.student import student_page
from grader.reports.terminal import in_brief
from grader.reports.view.report import student_report
from grader.runner.runner import Runner

_REMINDER = "This checks your notebook as it was last saved, run from the top."


@dataclass(frozen=True)
class CheckResult:
    """Jupyter shows it as the student's report."""

    passed: bool
    page: str
    fixes: tuple[str, ...] = ()  # each in brief, for where no page can be shown

    def __repr__(self) -> str:
        return "\n".join([self._headline(), *(f"- {one_line(fix)}" for fix in self.fixes)])

    def _headline(self) -> str:
        verdict = "No public test fails." if self.passed else "There is something to fix."
        return f"{verdict} {_REMINDER}"

    def _repr_html_(self) -> str:
        # In a frame, so that the report's styles and the notebook's leave each other alone.
        # Without the base, a link to a line would load Jupyter itself into the frame.
        page = self.page.replace("<head>", '<head><base href="about:srcdoc">', 1)
        return (
            f"<p>{self._headline()}</p>"
            f'<iframe title="Your report" sandbox srcdoc="{html.escape(page)}" '
            'style="width: 100%; height: 40rem; border: 0; resize: vertical"></iframe>'
        )


def check_handout(parts: Sequence[str], folder: Path) -> CheckResult:
    handout = handout_around(folder)
    if handout is None:
        raise UserError(
            f"There is no {PLAN_PATH} in {os.path.abspath(folder)} or above it. "
            "Keep your notebook in the folder that the handout was unpacked to."
        )
    with Runner() as runner:
        grade = grade_public(handout.plan, runner, handout.root, parts)
    fixes = student_report(grade, public_only=True).fixes
    briefs = tuple(in_brief(fixes))
    return CheckResult(passed(grade), student_page(grade, public_only=True), briefs)
