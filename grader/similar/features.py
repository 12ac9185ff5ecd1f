"""Describes simplified code by features: digests of its parts, with no names and in no order.

A step gives one feature for each expression in it, one for its place under the step above, and
one for each step that gives it a value. So an edit changes only the features that are near it.
"""

import builtins
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from grader.similar.flow import trace
from grader.similar.normal_expressions import Term
from grader.similar.normal_statements import Step, walk

_UNORDERED = frozenset({"Add", "Mult", "And", "Eq", "BitAnd", "BitOr", "BitXor", "Set"})
_BUILTINS = frozenset(dir(builtins))
_STANDARD_ATTRIBUTES = frozenset([*dir(list), *dir(dict), *dir(set), *dir(str)])
_SMALLEST_EXPRESSION = 3  # in terms


@dataclass(frozen=True)
class StatementFeatures:
    """What is left of one statement of the student's, and of the temporaries that fed it."""

    lines: frozenset[int]
    features: frozenset[int]

    def moved(self, by: int) -> "StatementFeatures":
        return StatementFeatures(frozenset([line + by for line in self.lines]), self.features)


@dataclass(frozen=True)
class Vocabulary:
    """The names that a hand-in's code can read outside its functions."""

    defined: frozenset[str]  # the student's own, which a copy can change at will
    attributes: frozenset[str]  # likewise
    imported: frozenset[tuple[str, str]]  # the name that each import is given, and its own

    def within(self, words: frozenset[str]) -> "Vocabulary":
        imported = frozenset(pair for pair in self.imported if pair[0] in words)
        return Vocabulary(self.defined & words, self.attributes & words, imported)


def statements_of(
    block: Sequence[Step], name: str, parameters: Sequence[str], vocabulary: Vocabulary
) -> dict[Step, StatementFeatures]:
    """The features of each step of the function `name`."""
    labels = {name: "itself"}
    steps = list(walk(block))
    for step in steps:
        for bound in step.binds:
            labels[bound] = "item" if step.kind == "for" else "a variable"
    for step in steps:
        labels |= {inner: f"inner {index}" for index, inner in enumerate(step.parameters)}
    labels |= {parameter: f"parameter {index}" for index, parameter in enumerate(parameters)}

    digester = _Digester(labels, vocabulary)
    features: dict[Step, set[int]] = {step: set() for step in steps}
    outlines = {step: digester.outline(step, features[step]) for step in steps}
    for step, bindings in trace(block, parameters).items():
        for binders in bindings.values():
            for binder in binders & outlines.keys():
                features[step].add(hash((digest("reads"), outlines[step], outlines[binder])))
        for side, branch in enumerate((step.body, step.orelse)):
            for inner in branch:
                features[inner].add(hash((side, outlines[step], outlines[inner])))
    return {step: StatementFeatures(step.lines, frozenset(features[step])) for step in steps}


@lru_cache(maxsize=10_000)
def digest(text: str) -> int:
    """Unlike `hash` of a string, this and `hash` of a tuple of numbers are the same in any run."""
    return zlib.crc32(text.encode("utf-8", "replace"))


class _Digester:
    def __init__(self, labels: Mapping[str, str], vocabulary: Vocabulary) -> None:
        self._labels = labels
        self._vocabulary = vocabulary
        self._imported = dict(sorted(vocabulary.imported))

    def outline(self, step: Step, features: set[int]) -> int:
        """A digest of the top of the step's term. The features of the whole term are added."""
        whole, *_, top = self._digests(step.term, features)
        if step.kind != "assign":  # or else a needless variable at the top level would add one
            features.add(hash((digest(step.kind), whole)))
        return hash((digest(step.kind), top))

    def _digests(self, term: Term, features: set[int]) -> tuple[int, int, int, int]:
        """Of the whole term, and of its first one, two and three levels."""
        label = self._label(term)
        if not term.parts or self._is_imported(term):
            # The words of a message are cheap to change, so only the whole term has them.
            vague = digest("a message") if term.kind == "string" and " " in term.text else label
            return label, vague, vague, vague
        below = [self._digests(part, features) for part in term.parts]
        wholes, ones, twos, _ = zip(*below, strict=True)
        arranged = sorted if term.kind in _UNORDERED else list
        whole = hash((label, *arranged(wholes)))
        two = hash((label, *arranged(ones)))
        three = hash((label, *arranged(twos)))
        if term.size >= _SMALLEST_EXPRESSION:
            features.update((whole, three))
        return whole, label, two, three

    def _label(self, term: Term) -> int:
        if term.kind == "name":
            return digest(self._labels.get(term.text) or self._outer_label(term.text))
        if term.kind == "item":
            return digest("item")
        if self._is_imported(term):  # `math.sqrt` is `sqrt`, however it was imported
            return digest(term.text)
        is_own = term.kind == "Attribute" and term.text in self._vocabulary.attributes
        if is_own and term.text not in _STANDARD_ATTRIBUTES:
            return digest("an attribute")
        return digest(f"{term.kind} {term.text}")

    def _outer_label(self, name: str) -> str:
        if name in self._vocabulary.defined:
            return "a global"
        return self._imported.get(name, name if name in _BUILTINS else "a global")

    def _is_imported(self, term: Term) -> bool:
        if term.kind != "Attribute" or term.parts[0].kind != "name":
            return False
        module = term.parts[0].text
        is_library = term.text not in self._vocabulary.defined
        return is_library and module in self._imported and module not in self._labels
