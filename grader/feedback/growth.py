"""Words for code whose work grows too fast."""

from grader.findings import Failure, GrowthChart
from grader.worker.events import Work


def outgrows(chart: GrowthChart, last: Work | None, line_name: str) -> str:
    size, work, allowed = chart.points[-1]
    took = f"took {work:,} steps"
    if chart.stopped:
        took = f"was stopped after {work:,} steps" if work > allowed else "could not finish"
    message = (
        f"{{function}} is too slow on large inputs: its work must grow no faster than "
        f"`{chart.bound}`. For n = {size:,} it {took}, where about {allowed:,} would do."
    )
    if last and last.total > 0:
        share = "Most" if 2 * last.at_line > last.total else "The largest share"
        message += (
            f" {share} of the work is on {line_name}. "
            "Each item that a built-in searches, copies or moves counts as a step."
        )
    return message


def wrong_when_large(failure: Failure, size: int) -> str:
    return (
        f"The speed of {{function}} counts only if it is right on large inputs too. "
        f"For n = {size:,}: {failure.message}"
    )
