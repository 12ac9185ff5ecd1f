"""What `verify` does otherwise for a whole program: its constants, and wrong runs for a `check`."""

import ast
import re
from collections.abc import Iterator
from itertools import islice

from grader.kinds.case_kind import CaseTest
from grader.plan.display import clipped
from grader.plan.model import PlannedTest
from grader.plan.script_run import script_run
from grader.plan.verdict import Mismatch
from grader.runner.messages import Effect
from grader.values.spoil import near_output
from grader.verify.mutation import Mutation

_SPOILT_TEXTS = 30


def constant_scripts(planned: PlannedTest) -> Iterator[str]:
    """Programs that ignore their input, and do what the reference did in one case."""
    cases = planned.cases
    if not any(case.typed or case.given for case in cases):
        return  # where nothing goes in, a constant may well be the right answer
    for case in (cases[0], cases[-1]):
        run = script_run(case.expected_effects()[0])
        steps = [f"print({run.output!r}, end='')"] if run.output else []
        for name, content in run.files.items():
            mode = "w" if isinstance(content, str) else "wb"
            steps.append(f"open({name!r}, {mode!r}).write({content!r})")
        if run.exit_code is None:
            steps.append("list(iter(input, None))")
        elif run.exit_code:
            steps.append(f"exit({run.exit_code})")
        yield "; ".join(steps) or "pass"


def wrong_runs(right: Effect, read: tuple[str, ...]) -> Iterator[tuple[Effect, bool]]:
    """For a `check` that reads these names. Each comes with whether it is a near miss."""
    run = script_run(right)
    if "result" in read and "output" not in read:
        outputs = islice(near_output(run.output), _SPOILT_TEXTS)
        yield from ((right._replace(output=output), True) for output in outputs)
    if "exit_code" in read:
        yield right._replace(value=right.value | {"exit_code": int(not run.exit_code)}), True
    for name, content in run.files.items():
        others = {other: text for other, text in run.files.items() if other != name}
        yield right._replace(value=right.value | {"files": others}), False
        texts = near_output(content) if isinstance(content, str) else [content[:-1]]
        for text in islice(texts, _SPOILT_TEXTS):
            yield right._replace(value=right.value | {"files": others | {name: text}}), True


def differing_runs(miss: Mismatch) -> Iterator[str]:
    """A line on the reference's run, and one on the mutant's."""
    expected, actual = script_run(miss.expected), script_run(miss.actual)
    for who, run in (("the reference", expected), ("the mutant", actual)):
        if miss.about == "output":
            yield f"{who} prints {clipped(repr(run.output))}"
        elif expected.files != actual.files:
            yield f"{who} writes {clipped(repr(run.files))}"
        else:
            ending = "asks again" if run.exit_code is None else f"exits with {run.exit_code}"
            yield f"{who} prints {clipped(repr(run.output))} and {ending}"


def is_free_wording(change: Mutation, tests: list[CaseTest]) -> bool:
    """Whether a mutant only rewords a message, where these tests leave the words to the student."""
    before, after = (ast.parse(code) for code in (change.before, change.after))
    if _without_text(before) != _without_text(after):
        return False
    if re.match(r"(sys\.)?exit\(|print\(.*file=sys\.stderr", change.before):
        return any(test.script for test in tests)
    is_loose = any(test.match == "numbers" or test.holds or test.pattern for test in tests)
    return is_loose and change.before.startswith("print(")


def _without_text(tree: ast.AST) -> str:
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = ""
    return ast.dump(tree)
