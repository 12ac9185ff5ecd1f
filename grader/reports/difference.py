"""Marks where two texts differ, and cuts long ones down to the neighbourhood of the difference."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Literal

from grader.reports.wording import counted, printable, shortened

# Words are marked whole, but a long one in pieces, so that a mark is never far from its cause.
_TOKEN = re.compile(r"\w{1,24}|\\.|.", re.DOTALL)
_SURPRISING_SPACE = re.compile(r"[ \t]*[\t\n][ \t]*| {2,}")
_MOST_TOKENS = 300  # matching takes quadratic time
_CONTEXT = 60  # characters kept on each side of a cut
_LONGEST = 600  # characters shown of one text
_LONGEST_UNMARKED = 2000  # more, since the fault could be anywhere in it


@dataclass(frozen=True)
class Span:
    """A piece of a text. An empty "changed" one is where the other text has something more."""

    kind: Literal["same", "changed", "cut"]
    text: str


@dataclass(frozen=True)
class Symbols:
    """What stands for white space where it is the difference."""

    space: str
    tab: str
    newline: str

    def spelt(self, text: str) -> str:
        """Some white space made visible. Any other text stays as it is."""
        table = {" ": self.space, "\t": self.tab, "\n": f"{self.newline}\n"}
        return text.translate(str.maketrans(table)) if text.isspace() else text

    def legend(self, *texts: list[Span]) -> str:
        changed = "".join(span.text for text in texts for span in text if span.kind == "changed")
        meanings = ((self.space, "a space"), (self.tab, "a tab"), (self.newline, "a line break"))
        return ", ".join(f"{symbol} is {name}" for symbol, name in meanings if symbol in changed)


def difference(
    expected: str | None, actual: str | None, symbols: Symbols
) -> tuple[list[Span], list[Span]]:
    """Each text as printable spans. Where there is only one text, nothing is marked."""
    if expected is None or actual is None:
        return _unmarked(expected or ""), _unmarked(actual or "")
    left, right = _spans(_TOKEN.findall(expected), _TOKEN.findall(actual))
    return _visible(_windowed(left), symbols), _visible(_windowed(right), symbols)


def excerpts(expected: str | None, actual: str | None, limit: int) -> tuple[str | None, str | None]:
    """About `limit` characters of each text, from around their first difference."""
    start = max(_common_length(expected or "", actual or "") - limit // 2, 0)
    if max(len(expected or ""), len(actual or "")) <= limit:
        return expected, actual

    def excerpt(text: str | None) -> str | None:
        return text and ("..." if start else "") + shortened(text[start:], limit)

    return excerpt(expected), excerpt(actual)


def _unmarked(text: str) -> list[Span]:
    rest = len(text) - _LONGEST_UNMARKED
    return [Span("same", printable(text[:_LONGEST_UNMARKED])), *([_cut(rest)] if rest > 0 else [])]


def _spans(left: list[str], right: list[str]) -> tuple[list[Span], list[Span]]:
    start = _common_length(left, right)
    end = _common_length(left[start:][::-1], right[start:][::-1])
    before = Span("same", "".join(left[:start]))
    after = Span("same", "".join(left[len(left) - end :]))
    pairs = list(_middle(left[start : len(left) - end], right[start : len(right) - end]))
    return [before, *(a for a, _ in pairs), after], [before, *(b for _, b in pairs), after]


def _common_length(left: Sequence[str], right: Sequence[str]) -> int:
    differing = (index for index, (a, b) in enumerate(zip(left, right, strict=False)) if a != b)
    return next(differing, min(len(left), len(right)))


def _middle(left: list[str], right: list[str]) -> Iterator[tuple[Span, Span]]:
    for same, left_tokens, right_tokens in _blocks(left, right):
        kind: Literal["same", "changed"] = "same" if same else "changed"
        yield Span(kind, "".join(left_tokens)), Span(kind, "".join(right_tokens))


def _blocks(left: list[str], right: list[str]) -> list[tuple[bool, list[str], list[str]]]:
    if not left and not right:
        return []
    if len(left) == len(right):
        # Two values of one shape are compared place by place, not slid along each other.
        alike = [a == b for a, b in zip(left, right, strict=True)]
        if 2 * sum(alike) >= len(alike):
            edges = [0, *(i for i in range(1, len(alike)) if alike[i] != alike[i - 1]), len(alike)]
            return [(alike[i], left[i:j], right[i:j]) for i, j in pairwise(edges)]
    if max(len(left), len(right)) <= _MOST_TOKENS:
        matcher = SequenceMatcher(None, left, right, autojunk=False)
        if matcher.ratio() > 0.5:  # below that, what matches is chance
            return [
                (tag == "equal", left[i:j], right[k:m]) for tag, i, j, k, m in matcher.get_opcodes()
            ]
    return [(False, left, right)]


def _windowed(spans: list[Span]) -> list[Span]:
    total = sum(len(span.text) for span in spans)
    if total <= _LONGEST:
        return spans
    kept: list[Span] = []
    room = _LONGEST
    for span in spans:
        if span.kind == "same" and len(span.text) > 3 * _CONTEXT:
            head, tail = Span("same", span.text[:_CONTEXT]), Span("same", span.text[-_CONTEXT:])
            kept += [head, _cut(len(span.text) - 2 * _CONTEXT), tail]
            room -= 2 * _CONTEXT
        elif len(span.text) > room:
            shown = span.text[: max(room, 1)]
            rest = total - len(shown)
            return [*kept, Span(span.kind, shown), *([_cut(rest)] if rest else [])]
        else:
            kept.append(span)
            room -= len(span.text)
        total -= len(span.text)
    return kept


def _cut(length: int) -> Span:
    return Span("cut", f"[... {counted(length, 'more character')} ...]")


def _visible(spans: list[Span], symbols: Symbols) -> list[Span]:
    table = str.maketrans({" ": symbols.space, "\t": symbols.tab, "\n": f"{symbols.newline}\n"})
    spans = [span for span in spans if span.text or span.kind == "changed"]
    shown = []
    for span in spans:
        text = span.text
        if span.kind == "changed" and text.isspace():
            text = text.translate(table)
        elif span.kind == "changed":
            # A single space between words explains itself.
            text = _SURPRISING_SPACE.sub(lambda match: match[0].translate(table), text)
            if span is spans[-1] and text.endswith(" "):
                text = text[:-1] + symbols.space
        shown.append(Span(span.kind, printable(text)))
    return shown
