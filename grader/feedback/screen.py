"""Puts a run's output, prompts and typed lines together, as its terminal would show them."""

import re
from collections.abc import Iterator
from typing import Any

from grader.findings import ScreenText
from grader.plan.script_run import ScriptRun
from grader.plan.text_matching import TextDifference
from grader.worker.recorder import MOST_ASIDES

_END_OF_INPUT = "[no more input]\n"
_MOST_LINES = 30
_LINES_AT_START, _LINES_AROUND_MARK = 8, 6
_LONGEST_PIECE = 400  # characters, within one line
_MOST_PIECES_IN_LINE = 20


def screen_of(
    run: ScriptRun, mark: TextDifference | None, ending: list[ScreenText]
) -> list[ScreenText]:
    """A long one is cut down to its start, the marked place and its end."""
    lines = _lines([*_pieces(run, mark)])
    if len(run.asides) >= MOST_ASIDES:
        ending = [ScreenText("remark", "[later prompts and input are not shown]"), *ending]
    screen = [piece for line in _abridged(lines) for piece in line]
    for piece in ending:
        if screen and not screen[-1].text.endswith("\n"):
            screen.append(ScreenText("output", "\n"))
        screen.append(piece)
    return screen


def _pieces(run: ScriptRun, mark: TextDifference | None) -> Iterator[tuple[Any, str]]:
    """Each piece's kind and text."""
    start = mark.start if mark else -1
    end = start + len(mark.found) if mark else -1
    done = 0
    for index, (offset, kind, text) in enumerate([*run.asides, (len(run.output), "", "")]):
        offset = min(max(offset, done), len(run.output))
        is_last = index == len(run.asides)
        if done <= start < offset or (is_last and start == offset):
            yield "output", run.output[done:start]
            yield "marked", run.output[start : min(end, offset)]
            done = min(end, offset)
        yield "output", run.output[done:offset]
        done = offset
        yield ("remark", _END_OF_INPUT) if kind == "end" else (kind, text)


def _lines(pieces: list[tuple[Any, str]]) -> list[list[tuple[Any, str]]]:
    lines: list[list[tuple[Any, str]]] = [[]]
    for kind, text in pieces:
        if kind == "marked" and not text:
            lines[-1].append((kind, text))
        for part in re.findall(r"[^\n]*\n|[^\n]+", text):
            lines[-1].append((kind, part))
            if part.endswith("\n"):
                lines.append([])
    return lines if lines[-1] else lines[:-1]


def _abridged(lines: list[list[tuple[Any, str]]]) -> Iterator[list[ScreenText]]:
    kept = set(range(len(lines) if len(lines) <= _MOST_LINES else _LINES_AT_START))
    marked = (at for at, line in enumerate(lines) if any(kind == "marked" for kind, _ in line))
    focus = next(marked, len(lines))
    kept.update(range(max(focus - _LINES_AROUND_MARK, 0), focus + _LINES_AROUND_MARK))
    previous = -1
    for at in [*sorted(at for at in kept if at < len(lines)), len(lines)]:
        if at - previous == 2:
            yield _shortened(lines[at - 1])
        elif at - previous > 2:
            yield [ScreenText("remark", f"[... {at - previous - 1:,} more lines ...]\n")]
        if at < len(lines):
            yield _shortened(lines[at])
        previous = at


def _shortened(line: list[tuple[Any, str]]) -> list[ScreenText]:
    pieces, half = [], _LONGEST_PIECE // 2
    for kind, text in line[-_MOST_PIECES_IN_LINE:]:
        if len(text) <= _LONGEST_PIECE:
            pieces.append(ScreenText(kind, text))
        else:
            cut = ScreenText("remark", f"[... {len(text) - 2 * half:,} more characters ...]")
            pieces += [ScreenText(kind, text[:half]), cut, ScreenText(kind, text[-half:])]
    return pieces
