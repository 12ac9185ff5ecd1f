"""The process that runs the spec's `for` expressions.

It is a process of its own for its fixed hash seed, so that support code may loop over a set, and
so that a generator that never ends is an error and not a hang.
"""

import random
from dataclasses import dataclass
from itertools import islice
from typing import Any

from grader.plan.case import Case
from grader.plan.support import SUPPORT, Support
from grader.records import from_json, to_json
from grader.spec.model import Test
from grader.worker.channel import Channel

MAX_CASES = 100_000


@dataclass(frozen=True)
class Generated:
    cases: tuple[Case, ...] = ()
    fault: str = ""
    support_line: int = 0  # where the fault arose, if in support.py


def serve(channel: Channel) -> None:
    support = Support("", {})
    while True:
        request = channel.read()
        if "support" in request:
            support = Support(request["support"], request["provided"])
            continue
        test = from_json(Test, request["test"])
        generated = _generate(support, test, request["seed"], request["wanted"])
        for start in range(0, len(generated.cases), 500):  # lines are capped in size
            channel.write(to_json(Generated(generated.cases[start : start + 500])).encode("ascii"))
        channel.write(
            to_json(Generated((), generated.fault, generated.support_line)).encode("ascii")
        )


def _generate(support: Support, test: Test, seed: str, wanted: tuple[str, ...]) -> Generated:
    try:
        support.evaluate("None", {})  # support.py runs first, so that it draws on no test's seed
        random.seed(seed)
        cases = [support.case(test, bound, wanted) for bound in _bindings(support, test)]
    except BaseException as error:
        from traceback import extract_tb

        frames = extract_tb(error.__traceback__)
        lines = [frame.lineno or 0 for frame in frames if frame.filename == SUPPORT]
        return Generated((), f"{type(error).__name__}: {error}", lines[-1] if lines else 0)
    if not cases:
        return Generated((), "`for` gives no cases, so the test could never fail")
    if len(cases) > MAX_CASES:
        return Generated((), f"`for` gives more than {MAX_CASES:,} cases")
    return Generated(tuple(cases))


def _bindings(support: Support, test: Test) -> Any:
    if test.loop is None:
        return [{}]
    bound = ", ".join(f"{name!r}: {name}" for name in test.loop.names)
    each = f"({{{bound}}} for {test.loop.target} in ({test.loop.source}\n))"
    return islice(support.evaluate(each, {}), MAX_CASES + 1)
