"""Every kind of test. The first is meant where a test has no other's key."""

from grader.kinds import call, plot, run, transcript
from grader.kinds.own_tests.kind import OwnTests
from grader.kinds.protocol import TestKind
from grader.kinds.suite.suite import SuiteTest

KINDS: tuple[type[TestKind], ...] = (
    call.CallTest,
    transcript.TranscriptTest,
    plot.PlotTest,
    plot.FigureTest,
    run.RunTest,
)

# Kinds whose keys stand in the part itself, in place of `tests` or beside them.
PART_KINDS: tuple[type[TestKind], ...] = (SuiteTest, OwnTests)
