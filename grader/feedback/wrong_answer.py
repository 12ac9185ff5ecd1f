"""Plain words for the usual ways in which an answer is wrong."""

from typing import Any, NamedTuple

from grader.runner.messages import Effect
from grader.values.codec import Opaque
from grader.values.compare import same
from grader.values.display import literal


class Words(NamedTuple):
    message: str
    advice: str = ""


_TYPE_NAMES = {
    bool: "True or False",
    int: "an int",
    str: "a string",
    dict: "a dictionary",
    type(None): "None",
}
_LAZY = ("generator", "map", "filter", "zip", "range", "dict_keys", "dict_values", "dict_items")


def wrong_value(subject: str, expected: Any, effect: Effect, types: set[type]) -> Words:
    """`types` are those of the test's right answers, over all its cases."""
    actual = effect.value
    if actual is None and effect.output.strip():
        shown = effect.output.strip().split("\n")[-1]
        if str(expected) in shown or literal(expected) in shown:
            return Words(
                f"{subject} printed its answer instead of returning it.",
                "Use `return` in place of `print`. Printing only shows a value on the screen.",
            )
    if actual is None:
        return Words(
            f"{subject} returned nothing (`None`) for this input.",
            "Follow this input through your code: every path must end at a `return` with a value.",
        )
    if expected is None:
        return Words(f"{subject} returned a value, but should return nothing here.")
    if isinstance(actual, Opaque) and actual.type_name in _LAZY:
        return Words(
            f"{subject} returned a `{actual.type_name}` object, not {_kind(expected)}.",
            "Put `list(...)` around it to get its items.",
        )
    if isinstance(expected, str) and isinstance(actual, str):
        return wrong_text(subject, "returned", expected, actual)
    if mistyped := _mistyped(expected, actual):
        want, got = mistyped
        where = "" if want is expected else " inside it"
        return Words(
            f"{subject} returned the right value with the wrong type: "
            f"{_kind(got)}{where}, where {_kind(want)} is expected.",
            "The type counts too. Look at how the value that you return is made.",
        )
    if type(actual) not in types:
        return Words(f"{subject} returned {_kind(actual)}, where {_kind(expected)} is expected.")
    if same(expected, actual, "any-nested"):
        return Words(
            f"{subject} returned the right items in the wrong order.",
            "Check which order the assignment asks for.",
        )
    return Words(f"{subject} returned the wrong answer.")


def wrong_text(subject: str, verb: str, expected: str, actual: str) -> Words:
    if verb == "printed" and not actual:
        return Words(f"{subject} printed nothing.", "Use `print` here; returning shows nothing.")
    if "".join(expected.split()) == "".join(actual.split()):
        return Words(
            f"{subject} {verb} text that differs only in spaces or line breaks.",
            "Look at the marked place: such characters are easy to miss at the end of a line.",
        )
    if expected.casefold() == actual.casefold():
        return Words(
            f"{subject} {verb} the right text in the wrong letter case.",
            "`upper` and `lower` do not change a string. Use the new one that they return.",
        )
    return Words(f"{subject} {verb} the wrong {'text' if verb == 'printed' else 'answer'}.")


def _mistyped(expected: Any, actual: Any) -> tuple[Any, Any] | None:
    """The first pair whose types differ, if types are all that differs."""
    sequences = (list, tuple)
    if type(expected) in sequences and type(actual) in sequences:
        if len(expected) != len(actual):
            return None
        differing = [pair for pair in zip(expected, actual, strict=True) if not same(*pair)]
        inner = [_mistyped(*pair) for pair in differing]
        if not all(inner):
            return None
        return (expected, actual) if type(expected) is not type(actual) else next(iter(inner), None)
    if type(expected) is type(actual):
        return None
    if type(actual) is set and type(expected) in sequences:
        return (expected, actual) if same([*expected], [*actual], "any") else None
    spelt = [held if type(held) is str else literal(held) for held in (expected, actual)]
    return (expected, actual) if expected == actual or spelt[0] == spelt[1] else None


def _kind(value: object) -> str:
    name = value.type_name if isinstance(value, Opaque) else type(value).__name__
    return _TYPE_NAMES.get(type(value)) or f"{'an' if name[:1] in 'aeiouAEIOU' else 'a'} {name}"
