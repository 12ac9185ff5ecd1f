"""Finds the username in a clone's name, `PREFIX-USERNAME`. Both halves may hold hyphens."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

_SEPARATOR = re.compile(r"[-_](?=.)")


def usernames(labels: Sequence[str], is_listed: Callable[[str], bool]) -> dict[str, str]:
    """For each label that starts with the class's prefix, what follows it.

    The class list tells where a prefix ends: it is followed by names that are on the list.
    """
    unlisted = [label for label in dict.fromkeys(labels) if not is_listed(label)]
    bearers: Counter[str] = Counter()
    listed_after: Counter[str] = Counter()
    for label in unlisted:
        for prefix in _prefixes(label):
            bearers[prefix] += 1
            listed_after[prefix] += is_listed(label.removeprefix(prefix))

    def is_class_prefix(prefix: str) -> bool:
        if listed_after[prefix] != 1:
            return listed_after[prefix] > 1
        # One listed name proves little, since `mary-jane` is not `jane`.
        is_usual = bearers[prefix] > 1 and 2 * bearers[prefix] >= len(labels)
        return is_usual or prefix[-2:-1].isdigit()

    found = {}
    for label in unlisted:
        if shortest := next(filter(is_class_prefix, _prefixes(label)), None):
            found[label] = label.removeprefix(shortest)
    return found


def _prefixes(label: str) -> list[str]:
    return [label[: separator.end()] for separator in _SEPARATOR.finditer(label)]
