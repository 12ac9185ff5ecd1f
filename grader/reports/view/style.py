"""A list of faults of style, each of which also stands beside its line."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from grader.findings import StyleFault
from grader.reports.view.files import Listings, PlaceView

_MOST_LINES = 12


@dataclass(frozen=True)
class StyleEvidence:
    template: ClassVar[str] = "style.html"

    lines: tuple[tuple[PlaceView, tuple[str, ...]], ...]  # each with what to change there
    further_lines: int


def style_evidence(
    faults: Sequence[StyleFault], listings: Listings, *, costly: bool
) -> StyleEvidence:
    by_line: dict[tuple[str, int], list[str]] = defaultdict(list)
    for fault in faults:
        by_line[fault.file, fault.line].append(fault.message)
    lines = []
    for (file, line), messages in by_line.items():
        listings.remark(file, line, " ".join(messages), costly=costly)
        lines.append((listings.place(file, line), tuple(messages)))
    return StyleEvidence(tuple(lines[:_MOST_LINES]), len(lines[_MOST_LINES:]))
