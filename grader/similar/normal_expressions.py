"""Expressions in one spelling for each meaning: `a >= b` and `not a < b` are the same term.

A term is only ever compared, never run. So a rewrite need not keep the meaning in every case. It
only has to treat a copy and its original alike.
"""

import contextlib
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple


class Term(NamedTuple):
    kind: str  # an `ast` class's name, or one of ours in lower case
    text: str = ""  # a name, an attribute or a literal
    parts: tuple["Term", ...] = ()
    names: frozenset[str] = frozenset()  # all that it reads
    size: int = 1


TRUE = Term("constant", "True")
FALSE = Term("constant", "False")
NONE = Term("constant", "None")
ONE = Term("integer", "1")
EMPTY_LIST = Term("List")
ITEM = Term("item")  # a comprehension's variable

_ZERO = Term("integer", "0")
_LITERALS = frozenset({"constant", "integer", "string"})
_DISPLAYS = frozenset({"List", "Tuple", "Set", "Dict"})
_EMPTY_CALLS = {"list": EMPTY_LIST, "tuple": Term("Tuple"), "dict": Term("Dict")}
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "Add": operator.add,
    "Sub": operator.sub,
    "Mult": operator.mul,
    "Mod": operator.mod,
    "FloorDiv": operator.floordiv,
}
_LARGEST_INTEGER = 10**18
_LARGEST_TERM = 1000  # some rewrites repeat a part, so a short line can give a vast term


def name(text: str) -> Term:
    return Term("name", text, (), frozenset((text,)))


def integer(value: int) -> Term:
    return Term("integer", str(value)) if abs(value) < _LARGEST_INTEGER else Term("constant", "big")


def make(kind: str, *parts: Term, text: str = "") -> Term:
    """The term in its usual spelling, given parts that are in theirs."""
    rewrite = _REWRITES.get(kind)
    rewritten = rewrite(kind, parts) if rewrite else None
    return rewritten or _plain(kind, parts, text)


def negated(term: Term) -> Term:
    if term.kind == "Not":
        return term.parts[0]
    value = truth(term)
    return _plain("Not", (term,)) if value is None else _boolean(not value)


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    if term.names.isdisjoint(values):
        return term
    if term.kind == "name":
        return values[term.text]
    return make(term.kind, *[substitute(part, values) for part in term.parts], text=term.text)


def truth(term: Term) -> bool | None:
    """Its truth value, if that can be seen without running it."""
    if term.kind == "string":
        return bool(term.text)
    if term.kind in _LITERALS:
        return term.text not in ("False", "None", "0")
    if term.kind in _DISPLAYS:
        return bool(term.parts)
    if is_call(term, "range") and term.parts[1:] == (_ZERO,):
        return False
    return None


def is_literal(term: Term) -> bool:
    return term.kind in _LITERALS


def is_call(term: Term, *functions: str) -> bool:
    return term.kind == "Call" and term.parts[0].kind == "name" and term.parts[0].text in functions


def _plain(kind: str, parts: Sequence[Term], text: str = "") -> Term:
    names: frozenset[str] = frozenset()
    size = 1
    for part in parts:
        size += part.size
        if part.names:
            names = names | part.names if names else part.names
    if size > _LARGEST_TERM:
        return Term("large")
    return Term(kind, text, tuple(parts), names, size)


def _boolean(value: bool) -> Term:
    return TRUE if value else FALSE


def _flattened(kind: str, parts: Sequence[Term]) -> list[Term]:
    flat: list[Term] = []
    for part in parts:
        flat += part.parts if part.kind == kind else (part,)
    return flat


def _conjunction(kind: str, parts: Sequence[Term]) -> Term:
    conditions = dict.fromkeys(part for part in _flattened(kind, parts) if not truth(part))
    if any(truth(part) is False or negated(part) in conditions for part in conditions):
        return FALSE
    if len(conditions) < 2:
        return next(iter(conditions), TRUE)
    return _plain(kind, list(conditions))


def _disjunction(_: str, parts: Sequence[Term]) -> Term:
    return negated(make("And", *map(negated, parts)))


def _equality(_: str, parts: Sequence[Term]) -> Term | None:
    left, right = parts
    if left == right or (is_literal(left) and is_literal(right)):
        return _boolean(left == right)
    for one, other in ((left, right), (right, left)):
        if other == TRUE:
            return one
        if other == FALSE:
            return negated(one)
        if other == _ZERO and is_call(one, "len"):
            return negated(one.parts[-1])
    return None


def _less(_: str, parts: Sequence[Term]) -> Term | None:
    left, right = parts
    if left == right:
        return FALSE
    if left.kind == "integer":
        if right.kind == "integer":
            return _boolean(int(left.text) < int(right.text))
        return negated(make("Lt", right, integer(int(left.text) + 1)))
    if is_call(left, "len") and right.kind == "integer" and int(right.text) <= 1:
        return negated(left.parts[-1]) if right == ONE else FALSE
    return None


def _arithmetic(kind: str, parts: Sequence[Term]) -> Term | None:
    if len(parts) == 2 and parts[0].kind == parts[1].kind == "integer":
        with contextlib.suppress(ZeroDivisionError):
            return integer(_ARITHMETIC[kind](int(parts[0].text), int(parts[1].text)))
    if kind in ("Mod", "FloorDiv"):
        return None
    if kind == "Sub":
        left, right = parts
        return make("Add", left, integer(-int(right.text))) if right.kind == "integer" else None
    neutral = (ONE,) if kind == "Mult" else (_ZERO, Term("string"), EMPTY_LIST, Term("Tuple"))
    operands = [part for part in _flattened(kind, parts) if part not in neutral]
    if len(operands) < 2:
        return operands[0] if operands else parts[0]
    return _plain(kind, operands)


def _choice(kind: str, parts: Sequence[Term]) -> Term | None:
    test, chosen, otherwise = parts
    value = truth(test)
    if value is not None or chosen == otherwise:
        return chosen if value else otherwise
    if test.kind == "Not":
        return make(kind, negated(test), otherwise, chosen)
    if {chosen, otherwise} == {TRUE, FALSE}:
        return test if chosen == TRUE else negated(test)
    return None


def _item(_: str, parts: Sequence[Term]) -> Term | None:
    sequence, index = parts
    is_written_out = sequence.kind in ("List", "Tuple") and index.kind == "integer"
    if is_written_out and 0 <= int(index.text) < len(sequence.parts):
        return sequence.parts[int(index.text)]
    return None


def _call(kind: str, parts: Sequence[Term]) -> Term | None:
    callee, *arguments = parts
    if callee.kind == "Lambda" and not arguments:
        return callee.parts[0]
    if callee.kind != "name":
        return None
    if not arguments:
        return _EMPTY_CALLS.get(callee.text)
    first = arguments[0]
    if callee.text == "range" and len(arguments) == 3 and arguments[2] == ONE:
        return make(kind, callee, *arguments[:2])
    if callee.text == "range" and len(arguments) == 2 and first == _ZERO:
        return make(kind, callee, arguments[1])
    if callee.text == "bool" or (callee.text == "list" and first.kind == "comprehension"):
        return first
    if callee.text == "len" and (first.kind in _DISPLAYS or first.kind == "string"):
        return integer(len(first.parts or first.text))
    return None


_REWRITES: dict[str, Callable[[str, Sequence[Term]], Term | None]] = {
    "Not": lambda _, parts: negated(parts[0]),
    "And": _conjunction,
    "Or": _disjunction,
    "Eq": _equality,
    "Is": lambda _, parts: make("Eq", *parts),
    "NotEq": lambda _, parts: negated(make("Eq", *parts)),
    "IsNot": lambda _, parts: negated(make("Eq", *parts)),
    "NotIn": lambda _, parts: negated(make("In", *parts)),
    "Lt": _less,
    "Gt": lambda _, parts: make("Lt", parts[1], parts[0]),
    "GtE": lambda _, parts: negated(make("Lt", *parts)),
    "LtE": lambda _, parts: negated(make("Lt", parts[1], parts[0])),
    "USub": lambda _, parts: integer(-int(parts[0].text)) if parts[0].kind == "integer" else None,
    **dict.fromkeys(_ARITHMETIC, _arithmetic),
    "IfExp": _choice,
    "Call": _call,
    "Subscript": _item,
    "Slice": lambda kind, parts: make(kind, NONE, *parts[1:]) if parts[0] == _ZERO else None,
}
