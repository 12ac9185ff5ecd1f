"""The worker's side of the conversation with the judge.

The judge sends a `Load`, then any number of `Run` and `Copy` requests. The worker answers in lines:
`=` and a case's outcome, or `!` and an event that it observed on the way. `Done` or `StillClean`
ends the answer to a load or a run.
"""

import gc

from grader.values.codec import Oversized, encode
from grader.worker.cases import CaseRunner
from grader.worker.channel import Channel
from grader.worker.copies import Copier
from grader.worker.events import NAMES, Ask, Done, Event, StillClean
from grader.worker.interpreter import prepare_interpreter
from grader.worker.requests import Copy, Load, unpacked
from grader.worker.timeout_location import tell_when_asked


def serve(channel: Channel) -> None:
    def report(event: Event) -> None:
        try:
            # Stored, since a property that was run here might cause another event.
            line = encode([NAMES[type(event)], *event], stored=True)
            channel.write(b"!" + line.encode("ascii"))
        except Oversized:
            return  # no rule is about a value of that size

    def ask(helper: str, arguments: str) -> str:
        report(Ask(helper, arguments))
        answer: str = channel.read()
        return answer

    prepare_interpreter()
    tell_when_asked(channel.descriptors[1])
    copier = Copier(channel)
    runner = None
    while True:
        request = unpacked(channel.read())
        if isinstance(request, Copy):
            copier.fork()
        elif isinstance(request, Load):
            if runner is not None:
                runner.close()
                gc.collect()  # classes are cycles, and the next load is due the whole memory limit
            runner = CaseRunner(request, channel.write, report, ask)
            report(Done())
        elif runner is not None:
            report(StillClean() if runner.run(request) else Done())
