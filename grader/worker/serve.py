"""The worker's side of the conversation with the judge.

The judge sends a `Load`, then any number of `Run` requests. The worker answers in lines: `=` and a
case's outcome, or `!` and an event that it observed on the way. `Done` ends each answer.
"""

import importlib
import io
import os
import sys
import warnings
from typing import Any

from grader.values.codec import Oversized, encode
from grader.worker.cases import CaseRunner
from grader.worker.channel import Channel
from grader.worker.events import NAMES, Ask, Done, Event
from grader.worker.requests import Load, unpacked

_RECURSION_LIMIT = 10_000  # deep but right recursion passes; Python 3.10's C stack still holds

# Imported once here, and not again in each of a class's thousands of workers.
for _module in ("math", "string"):
    importlib.import_module(_module)


class _Nowhere(io.RawIOBase):
    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        return len(data)


def serve(channel: Channel) -> None:
    def report(event: Event) -> None:
        try:
            channel.write(b"!" + encode([NAMES[type(event)], *event]).encode("ascii"))
        except Oversized:
            return  # no rule is about a value of that size

    def ask(helper: str, arguments: str) -> str:
        report(Ask(helper, arguments))
        answer: str = channel.read()
        return answer

    _prepare_interpreter()
    runner = None
    while True:
        request = unpacked(channel.read())
        if isinstance(request, Load):
            if runner is not None:
                runner.close()
            runner = CaseRunner(request, channel.write, report, ask)
        elif runner is not None:
            runner.run(request)
        report(Done())


def _prepare_interpreter() -> None:
    sys.setrecursionlimit(_RECURSION_LIMIT)
    sys.argv[:] = ["student"]
    sys.stderr = io.TextIOWrapper(io.BufferedWriter(_Nowhere()), "utf-8", "backslashreplace")
    warnings.simplefilter("ignore")
    # Provided modules lie in the scratch folder, which must not outrank the standard library.
    installed = [index for index, path in enumerate(sys.path) if path.endswith("-packages")]
    sys.path.insert(installed[0] if installed else len(sys.path), os.getcwd())
