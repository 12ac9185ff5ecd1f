"""What "See it for yourself" offers for a failure."""

import posixpath

from grader.findings import Failure, Findings, PartFindings
from grader.reports.reproduction_script import NAME, script
from grader.reports.view.model import ScriptView

_ENDLESS = (
    "This may never end by itself. Press Ctrl-C to stop it: "
    "Python then shows the line that it had reached."
)


def script_view(failure: Failure, part: PartFindings, findings: Findings) -> ScriptView | None:
    warning = _ENDLESS if failure.kind == "limit" else ""
    if failure.snippet and part.file.endswith(".ipynb"):
        instruction = "Run your notebook's cells, and then run this in a new cell at the end."
        return ScriptView(instruction, failure.snippet, warning)
    code = script(failure, part, findings)
    if not code:
        return None
    if part.python == 2:
        python = f"Python 2, as your file was graded: `python2 {NAME}`"
    else:
        python = f"Python 3: `python3 {NAME}` (on Windows, `py {NAME}`)"
    file = posixpath.basename(part.file)
    saving = f"Paste this into a new file, `{NAME}`, beside `{file}`."
    return ScriptView(f"{saving} Run it there with {python}.", code, warning)
