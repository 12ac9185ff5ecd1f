"""Times grader against its peers and against itself. Run `python -m benchmarks --help`."""

from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
WORK = REPOSITORY / ".bench"

# For each student, whether each function was right.
Verdicts = dict[str, dict[str, bool]]


class BenchmarkError(Exception):
    """Something happened that would make a figure meaningless."""
