"""Holds a transcript against what the reference does, which settles how each line is compared."""

import ast

from grader.plan.model import Statement
from grader.runner.messages import Effect
from grader.spec.model import Example, Test
from grader.values.compare import same


class Disagreement(Exception):
    pass


def settle(test: Test, example: Example, effect: Effect) -> Statement:
    """`4` under `f(2)` may be returned or printed: the student must do as the reference does."""
    source, want = example.source, example.want.rstrip("\n")
    if example.raises or effect.raised:
        if not effect.raised or example.raises.rpartition(".")[2] not in effect.raised.types:
            raise _disagreement(example, effect)
        return Statement(source)
    if _is_literal_of(want or "None", effect, test):
        return Statement(source)
    if want == effect.shown:
        return Statement(source, as_repr=True)
    if _trimmed(want) != _trimmed(effect.output + effect.shown):
        raise _disagreement(example, effect)
    return Statement(source, "both", as_repr=True) if effect.shown else Statement(source, "output")


def _is_literal_of(want: str, effect: Effect, test: Test) -> bool:
    try:
        literal = ast.literal_eval(want.strip())
    except (ValueError, SyntaxError, TypeError):
        return False
    printed_none = literal is None and effect.output.strip() == want.strip() != ""
    return not printed_none and same(literal, effect.value, test.order, test.tolerance)


def _trimmed(text: str) -> list[str]:
    """A transcript cannot show the spaces at the end of a line."""
    return [line.rstrip() for line in text.replace("<BLANKLINE>", "").rstrip().split("\n")]


def _disagreement(example: Example, effect: Effect) -> Disagreement:
    wanted = (
        f"raises {example.raises}"
        if example.raises
        else f"gives {example.want.strip() or 'nothing'}"
    )
    if effect.raised:
        found = f"raises {effect.raised.types[0]}: {effect.raised.message}"
    else:
        found = f"gives {(effect.output + effect.shown).strip() or 'nothing'}"
    return Disagreement(
        f"The transcript says that `{example.source.strip()}` {wanted}, but the reference {found}. "
        "Correct whichever is wrong."
    )
