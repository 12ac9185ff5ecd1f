"""Every kind of test. The first is meant where a test has no other's key."""

from grader.kinds import call, plot, run, transcript
from grader.kinds.own_tests.kind import OwnTests
from grader.kinds.protocol import TestKind

# The formats of suite are imported so that their records can be read.
from grader.kinds.suite import prompt_test, pytest_test, suite  # noqa: F401

KINDS: tuple[type[TestKind], ...] = (
    call.CallTest,
    transcript.TranscriptTest,
    plot.PlotTest,
    plot.FigureTest,
    run.RunTest,
)

# Kinds whose keys stand in the part itself, in place of `tests` or beside them.
PART_KINDS: tuple[type[TestKind], ...] = (suite.SuiteTest, OwnTests)
