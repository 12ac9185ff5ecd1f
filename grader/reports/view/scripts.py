"""What "See it for yourself" offers for a failure."""

from grader.findings import Failure, PartFindings
from grader.reports.view.model import ScriptView


def script_view(failure: Failure, findings: PartFindings) -> ScriptView | None:
    if not failure.snippet:
        return None
    return ScriptView("Paste this at the end of your file, and run the file:", failure.snippet)
