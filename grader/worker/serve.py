"""The worker's side of the conversation with the judge.

The judge sends `load`, then any number of `run` requests. The worker answers in lines: `=` and a
case's outcome, or `!` and an event that it observed on the way. "done" ends each answer.
"""

import importlib
import io
import os
import sys
import warnings
from typing import Any

from grader.values.codec import Oversized, encode
from grader.worker.cases import Bench
from grader.worker.channel import Channel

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
    def report(*event: object) -> None:
        try:
            channel.write(b"!" + encode(list(event)).encode("ascii"))
        except Oversized:
            return  # no rule is about a value of that size

    def ask(helper: str, arguments: str) -> str:
        report("ask", helper, arguments)
        answer: str = channel.read()
        return answer

    _prepare_interpreter()
    bench = None
    while True:
        request = channel.read()
        if "modules" in request:
            if bench is not None:
                bench.close()
            bench = Bench(request, channel.write, report, ask)
        elif bench is not None:
            bench.run(request)
            report("done")


def _prepare_interpreter() -> None:
    sys.setrecursionlimit(_RECURSION_LIMIT)
    sys.argv[:] = ["student"]
    sys.stderr = io.TextIOWrapper(io.BufferedWriter(_Nowhere()), "utf-8", "backslashreplace")
    warnings.simplefilter("ignore")
    # Provided modules lie in the scratch folder, which must not outrank the standard library.
    installed = [index for index, path in enumerate(sys.path) if path.endswith("-packages")]
    sys.path.insert(installed[0] if installed else len(sys.path), os.getcwd())
