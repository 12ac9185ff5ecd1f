"""Code as the search sees it: logical lines, each with its depth. Comments stay in the file."""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from grader.source.tokens import tokenize

CLAUSES = frozenset({"elif", "else", "except", "finally"})  # they go on with an earlier statement
DEFINING = frozenset({"def", "class", "async"})
_HEADINGS = CLAUSES | DEFINING | {"if", "for", "while", "try", "with"}
_JUMPS = frozenset({"return", "break", "continue", "raise"})


class DraftLine(NamedTuple):
    depth: int
    code: str  # without its indentation and its closing comment
    number: int = 0  # where it starts in the file; 0 for a line that is new


Draft = tuple[DraftLine, ...]


@lru_cache(maxsize=1 << 16)
def words(code: str) -> tuple[str, ...]:
    return tuple(token.text for token in tokenize(code) if token.kind not in ("newline", "comment"))


@lru_cache(maxsize=1 << 16)
def opens_block(code: str) -> bool:
    """True also of a heading that has lost its colon."""
    found = words(code)
    return found[-1] == ":" or (found[0] in _HEADINGS and ":" not in found)


def is_bare_string(code: str) -> bool:
    found = words(code)
    return len(found) == 1 and found[0][-1] in "'\""


def is_definition(statement: Draft) -> bool:
    return words(statement[0].code)[0] in DEFINING or statement[0].code.startswith("@")


def block_end(draft: Draft, index: int) -> int:
    """The index after a line and all that is indented under it."""
    end = index + 1
    while end < len(draft) and draft[end].depth > draft[index].depth:
        end += 1
    return end


def statement_end(draft: Draft, index: int) -> int:
    """As `block_end`, but with the statement's `else` and other clauses."""
    end = block_end(draft, index)
    while end < len(draft) and draft[end].depth == draft[index].depth:
        if words(draft[end].code)[0] not in CLAUSES:
            break
        end = block_end(draft, end)
    return end


def shifted(lines: Iterable[DraftLine], by: int) -> Draft:
    return tuple(DraftLine(line.depth + by, line.code, line.number) for line in lines)


def as_new(lines: Iterable[DraftLine]) -> Draft:
    return tuple(DraftLine(line.depth, line.code) for line in lines)


def levelled(lines: Iterable[DraftLine]) -> Draft | None:
    """With each block one deeper than its heading, or None if a heading has no block."""
    depths, expects_block, draft = [0], False, []
    for line in lines:
        if expects_block:
            if line.depth <= depths[-1]:
                return None
            depths.append(line.depth)
        while len(depths) > 1 and line.depth < depths[-1]:
            depths.pop()
        depth = len(depths) - 1
        draft.append(line if line.depth == depth else DraftLine(depth, line.code, line.number))
        expects_block = opens_block(line.code)
    return None if expects_block else tuple(draft)


def top_level(draft: Draft) -> Iterator[Draft]:
    """Each top-level statement, with its decorators."""
    start = index = 0
    while index < len(draft):
        decorates = draft[index].code.startswith("@")
        index = statement_end(draft, index)
        if not decorates or index == len(draft):
            yield draft[start:index]
            start = index


def source(draft: Draft) -> str:
    return "\n".join([" " * line.depth + line.code for line in draft])


def unreachable_lines(draft: Draft) -> int:
    """How many lines stand directly after a `return` or another jump."""
    return sum(
        line.depth == following.depth and words(line.code)[0] in _JUMPS
        for line, following in pairwise(draft)
    )


def size_of(line: DraftLine) -> int:
    """Its tokens, of which its end is one."""
    return len(words(line.code)) + 1


def distance(original: Draft, draft: Draft) -> int:
    """The tokens that are changed, added or removed. A block's move counts as a few."""
    remaining = {line.number: line for line in original}
    total = moved = 0
    for line in draft:
        before = remaining.pop(line.number, None)
        if before is None:
            total += size_of(line)
            continue
        if before.code is not line.code:
            total += code_distance(before.code, line.code)
        if line.depth - before.depth not in (0, moved):
            total += 2 * abs(line.depth - before.depth) - 1
        moved = line.depth - before.depth
    return total + sum(map(size_of, remaining.values()))


@lru_cache(maxsize=1 << 16)
def code_distance(before: str, after: str) -> int:
    old, new = words(before), words(after)
    while old and new and old[0] == new[0]:
        old, new = old[1:], new[1:]
    while old and new and old[-1] == new[-1]:
        old, new = old[:-1], new[:-1]
    if set(old).isdisjoint(new):
        return max(len(old), len(new))
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return sum(max(b - a, d - c) for step, a, b, c, d in steps if step != "equal")
