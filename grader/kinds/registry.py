"""Every kind of test. The first is meant where a test has no other's key."""

from grader.kinds import call, plot, run, transcript
from grader.kinds.protocol import TestKind

KINDS: tuple[type[TestKind], ...] = (
    call.CallTest,
    transcript.TranscriptTest,
    plot.PlotTest,
    plot.FigureTest,
    run.RunTest,
)
