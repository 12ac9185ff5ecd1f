"""Plain words for the usual ways in which an answer is wrong."""

import re
from collections import deque
from itertools import groupby
from typing import Any, NamedTuple

from grader.feedback.characters import look_alike
from grader.runner.messages import Effect
from grader.values.compare import Difference, Options, difference, same
from grader.values.display import literal, type_name
from grader.values.nested_values import is_deeper_than, is_plain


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
_USUAL = Options()
_SHORT = 600  # characters of a value that can be taken in whole
_LONGEST_SIDE = 2000
_LONGEST_REORDERED = 50_000
_IN_A_SENTENCE = 80
_CONTEXT = 5  # items shown before the first that differs
_MOST_STEPS = 12
_DEEP = 20  # levels
_LABEL = re.compile(r"(:|=|\bis|\bare) *$")
_DEBUGGING = re.compile(r"\b(debug\w*|dbg|test\w*|here|got|check\w*|trace|\w)\b *[:=]|debug", re.I)


def wrong_value(
    subject: str, expected: Any, effect: Effect, types: set[type], options: Options = _USUAL
) -> Words:
    """`types` are those of the test's right answers, over all its cases."""
    actual = effect.value
    if actual is None and _was_printed(expected, effect.output):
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
    if type_name(actual) in _LAZY and type(expected) is list:
        return Words(
            f"{subject} returned a `{type_name(actual)}` object, not a list.",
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
    if _is_of_other_type(expected, actual, types):
        return Words(f"{subject} returned {_kinds(actual, expected)} is expected.")
    if _is_nested_by_mistake(expected, actual):
        return Words(f"{subject} returned a value that is very deeply nested, or inside itself.")
    if _is_reordered(expected, actual, options):
        return Words(
            f"{subject} returned the right items in the wrong order.",
            "Check which order the assignment asks for.",
        )
    return _wrong_part(subject, expected, actual, options)


def sides(expected: Any, actual: Any, options: Options = _USUAL) -> tuple[str, str]:
    """What to show of two values: all of short plain ones, and otherwise where they differ."""
    found = None if _are_shown_whole(expected, actual) else difference(expected, actual, options)
    if found is None:
        return literal(expected, _LONGEST_SIDE), literal(actual, _LONGEST_SIDE)
    want, got = found.expected, found.actual
    prefix = f"{_place(found)}: " if found.route else ""
    if type(want) is type(got) and type(want) in (list, tuple, deque, str):
        start = _first_unlike(want, got, options) - _CONTEXT
        if start > _CONTEXT:
            prefix = f"{_place(found)}[{start}:]: "
            want, got = _tail(want, start), _tail(got, start)
    return prefix + literal(want, _LONGEST_SIDE), prefix + literal(got, _LONGEST_SIDE)


def wrong_text(subject: str, verb: str, expected: str, actual: str) -> Words:
    if verb == "printed" and not actual:
        return Words(f"{subject} printed nothing.", "Use `print` here; returning shows nothing.")
    if words := _look_alike(subject, verb, expected, actual):
        return words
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


def _was_printed(expected: Any, output: str) -> bool:
    """Whether the output ends with the answer: alone, or after a label such as `Total:`."""
    printed = output.strip()
    spellings = [expected.strip()] if type(expected) is str else []
    for spelling in [*spellings, literal(expected, len(printed))]:
        if spelling and printed.endswith(spelling):
            label = printed[: -len(spelling)].rpartition("\n")[2]
            if not label or (_LABEL.search(label) and not _DEBUGGING.search(label)):
                return True
    return False


def _is_of_other_type(expected: Any, actual: Any, types: set[type]) -> bool:
    if type(actual) not in types:
        return True
    return len(types) == 1 and type_name(expected) != type_name(actual)


def _is_nested_by_mistake(expected: Any, actual: Any) -> bool:
    is_simple = _are_shown_whole(expected) and not is_deeper_than(expected, _DEEP // 2)
    return is_simple and is_deeper_than(actual, _DEEP)


def _is_reordered(expected: Any, actual: Any, options: Options) -> bool:
    if len(literal(expected, _LONGEST_REORDERED)) > _LONGEST_REORDERED:
        return False  # finding out would cost many times what the verdict did
    return difference(expected, actual, options._replace(order="any-nested")) is None


def _wrong_part(subject: str, expected: Any, actual: Any, options: Options) -> Words:
    found = difference(expected, actual, options)
    if found is None:
        return Words(f"{subject} returned the wrong answer.")
    are_texts = type(found.expected) is str and type(found.actual) is str
    words = _look_alike(subject, "returned", found.expected, found.actual) if are_texts else None
    if words:
        return words
    if _are_shown_whole(expected, actual) or not (found.route or found.problem):
        return Words(f"{subject} returned the wrong answer.")
    return Words(f"{subject} returned the wrong answer: `{_place(found)}` {_problem(found)}.")


def _are_shown_whole(*values: Any) -> bool:
    return all(len(literal(value, _SHORT)) <= _SHORT and is_plain(value) for value in values)


def _place(found: Difference) -> str:
    """Like `result[3].name`. A step that comes many times over is counted."""
    pieces = []
    for step, run in groupby(found.steps()):
        times = sum(1 for _ in run)
        pieces += [step] * times if times <= 4 else [f"{step} ({times:,} times)"]
    if len(pieces) > _MOST_STEPS:
        pieces[_MOST_STEPS // 2 : -_MOST_STEPS // 2] = [" ... "]
    return f"result{''.join(pieces)}"


def _problem(found: Difference) -> str:
    if found.problem:
        return found.problem
    want, got = literal(found.expected, _IN_A_SENTENCE), literal(found.actual, _IN_A_SENTENCE)
    is_none = found.expected is None or found.actual is None
    if not is_none and _kind(found.expected) != _kind(found.actual):
        return f"is `{got}`, {_kinds(found.actual, found.expected)} is expected"
    return f"is `{got}`, but should be `{want}`"


def _first_unlike(expected: Any, actual: Any, options: Options) -> int:
    for index, (want, got) in enumerate(zip(expected, actual, strict=False)):
        if want is not got and difference(want, got, options):
            return index
    return min(len(expected), len(actual))


def _tail(items: Any, start: int) -> Any:
    return items[start:] if type(items) is not deque else list(items)[start:]


def _look_alike(subject: str, verb: str, expected: str, actual: str) -> Words | None:
    mix_up = look_alike(expected, actual)
    advice = "The eye cannot tell them apart, but Python can. Copy the expected text."
    return Words(f"{subject} {verb} text with {mix_up}.", advice) if mix_up else None


def _mistyped(expected: Any, actual: Any, depth: int = 0) -> tuple[Any, Any] | None:
    """The first pair whose types differ, if types are all that differs."""
    sequences = (list, tuple)
    if type(expected) in sequences and type(actual) in sequences:
        if len(expected) != len(actual) or depth > _MOST_STEPS:
            return None
        first = (expected, actual) if type(expected) is not type(actual) else None
        for want, got in zip(expected, actual, strict=True):
            if not same(want, got):
                inner = _mistyped(want, got, depth + 1)
                if inner is None:
                    return None
                first = first or inner
        return first
    if type(expected) is type(actual):
        return None
    if type(actual) is set and type(expected) in sequences:
        return (expected, actual) if same([*expected], [*actual], "any") else None
    want, got = (side if type(side) is str else literal(side) for side in (expected, actual))
    return (expected, actual) if expected == actual or want == got else None


def _kinds(actual: Any, expected: Any) -> str:
    own = " of your own" if _kind(actual) == _kind(expected) else ""
    return f"{_kind(actual)}{own}, where {_kind(expected)}"


def _kind(value: object) -> str:
    name = type_name(value)[:_IN_A_SENTENCE].replace("ndarray", "numpy array")
    return _TYPE_NAMES.get(type(value)) or f"{'an' if name[:1] in 'aeiouAEIOU' else 'a'} {name}"
