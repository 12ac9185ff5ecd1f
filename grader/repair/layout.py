"""Reads a file as lines, and writes changed lines back in the student's own layout."""

import re
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from grader.repair.drafts import Draft, DraftLine, opens_block, top_level, words
from grader.source.tokens import BLANKS, Token, logical_lines, tokenize

_TAB_SIZES = (8, 4)  # as the parser tries them
_ASSIGNED = re.compile(r"(\w+)\s*(?::[^=]+)?=(?!=)")
_DEFINED = re.compile(r"(?:async\s+)?(?:def|class)\s+(\w+)")


class _Written(NamedTuple):
    """A logical line as it stands in the file."""

    number: int
    last: int
    indent: str
    code: str
    tail: str  # its closing comment, and any blanks


class SourceLayout:
    """Any text can be read, also one with syntax errors."""

    def __init__(self, text: str) -> None:
        self._rows = text.split("\n")
        written = [self._read(line.first, line.last) for line in logical_lines(text)]
        written = [line for line in written if words(line.code)]
        self._written = {line.number: line for line in written}
        self._next_number = {line.number: after.number for line, after in pairwise(written)}
        self._step = next((line.indent for line in written if line.indent), "    ")
        self.lines: Draft = _with_depths(written)
        self.statements = list(top_level(self.lines))
        # Of two statements that define one name, the later is in force.
        self.named = {name_of(statement): statement for statement in self.statements}
        self.named.pop("", None)

    def rewritten(self, original: Draft, draft: Draft) -> str:
        """The file's text, with `draft` in the place of the lines `original`."""
        old_depths = {line.number: line.depth for line in original}
        removed_numbers = old_depths.keys() - {line.number for line in draft}
        rows: list[str] = []
        position = 1  # the next row of the file

        def copy_up_to(number: int) -> None:
            nonlocal position
            while position < number:
                if position in old_depths:  # a line that was removed, all but its comment
                    removed = self._written[position]
                    if removed.tail.strip():
                        rows.append(removed.indent + removed.tail.strip())
                    position = removed.last + 1
                else:
                    rows.append(self._rows[position - 1])
                    position += 1

        indents = self._indents(draft, old_depths)
        latest = 0  # the number of the last line that the draft has kept
        for index, line in enumerate(draft):
            if line.number:
                written, latest = self._written[line.number], line.number
                copy_up_to(line.number)
                rows.append(indents[index] + respelt(written.code, line.code) + written.tail)
                position = written.last + 1
                continue
            if not latest or line.depth == 0:
                copy_up_to(next((later.number for later in draft[index:] if later.number), 0))
            elif draft[index - 1].number:
                # Below the comments that open a block, or that stood above the line it replaces.
                following = self._next_number.get(latest, 0)
                if opens_block(draft[index - 1].code) or following in removed_numbers:
                    copy_up_to(following)
            rows.append(indents[index] + line.code)
        copy_up_to(len(self._rows) + 1)
        return "\n".join(rows)

    def _indents(self, draft: Draft, old_depths: dict[int, int]) -> list[str]:
        """Each block keeps the indentation that its lines had, if they can still have it."""
        open_blocks, indents = [""], []
        for index, line in enumerate(draft):
            del open_blocks[line.depth + 1 :]
            if line.depth == len(open_blocks):
                open_blocks.append(self._block_indent(draft[index:], old_depths, open_blocks[-1]))
            indents.append(open_blocks[-1])
        return indents

    def _block_indent(self, onwards: Draft, old_depths: dict[int, int], outer: str) -> str:
        for line in onwards:
            if line.depth < onwards[0].depth:
                break
            if line.depth == onwards[0].depth == old_depths.get(line.number):
                indent = self._written[line.number].indent
                if indent.startswith(outer) and indent != outer:
                    return indent
                if len(indent.expandtabs()) > len(outer.expandtabs()) and len(indent) > len(outer):
                    return indent
        return outer + self._step

    def _read(self, first: int, last: int) -> _Written:
        text = "\n".join(self._rows[first - 1 : last])
        body = text.lstrip(BLANKS)
        end = position = 0
        for token in tokenize(body):
            position += len(token.gap) + len(token.text)
            if token.kind not in ("newline", "comment"):
                end = position
        return _Written(first, last, text[: len(text) - len(body)], body[:end], body[end:])


def name_of(statement: Draft) -> str:
    """What a top-level statement defines or assigns, if it is one name."""
    for line in statement:
        if not line.code.startswith("@"):
            match = _DEFINED.match(line.code) or _ASSIGNED.match(line.code)
            return match[1] if match and match[1] not in ("else", "try") else ""
    return ""


def respelt(old: str, new: str) -> str:
    """The code `new`, with the spacing, quotes and comments of `old` wherever they agree."""
    if old == new:
        return old
    old_pieces, new_pieces = _pieces(old), _pieces(new)
    old_keys, new_keys = list(map(_key, old_pieces)), list(map(_key, new_pieces))
    spelt: list[str] = []
    follows_change = False
    for step, a, b, c, d in SequenceMatcher(None, old_keys, new_keys, autojunk=False).get_opcodes():
        if step == "equal":
            pieces = old_pieces[a:b]
            if follows_change and "\n" not in pieces[0].gap:
                pieces[0] = pieces[0]._replace(gap=new_pieces[c].gap)
        elif b - a == d - c == 1 and old_pieces[a].kind == new_pieces[c].kind:
            spelt += [old_pieces[a].gap, new_pieces[c].text]
            continue
        else:
            pieces = new_pieces[c:d]
        follows_change = step != "equal"
        for token in pieces:
            spelt += [token.gap, token.text]
    code = "".join(spelt).strip(BLANKS)
    is_sound = list(map(_key, _pieces(code))) == new_keys and _breaks_in_brackets(code)
    return code if is_sound else new


def _pieces(code: str) -> list[Token]:
    """Its tokens, with comments and line ends counted in the next one's gap."""
    pieces, gap = [], ""
    for token in tokenize(code):
        if token.kind in ("newline", "comment"):
            gap += token.gap + token.text
        else:
            pieces.append(token._replace(gap=gap + token.gap))
            gap = ""
    return pieces


def _key(token: Token) -> str:
    is_plain_string = token.kind == "string" and not set(token.text[1:-1]) & set("'\"")
    return token.text.replace('"', "'") if is_plain_string else token.text


def _breaks_in_brackets(code: str) -> bool:
    return "\n" not in code or len(logical_lines(code)) == 1


def _with_depths(written: list[_Written]) -> Draft:
    starts = [index for index, line in enumerate(written) if not index or not line.indent]
    lines: list[DraftLine] = []
    for start, end in pairwise([*starts, len(written)]):
        readings = [_depths(written[start:end], tab_size) for tab_size in _TAB_SIZES]
        _, depths = min(readings, key=lambda reading: reading[0])
        for line, depth in zip(written[start:end], depths, strict=True):
            lines.append(DraftLine(depth, line.code, line.number))
    return tuple(lines)


def _depths(written: list[_Written], tab_size: int) -> tuple[int, list[int]]:
    """How many lines are out of step at this size of tab, and each line's depth."""
    widths, depths, faults = [0], [], 0
    expects_block = False
    for line in written:
        width = len(line.indent.expandtabs(tab_size))
        if expects_block:
            faults += width <= widths[-1]
            widths.append(max(width, widths[-1] + 1))
        else:
            while width < widths[-1]:
                widths.pop()
        faults += width != widths[-1]
        depths.append(len(widths) - 1)
        expects_block = opens_block(line.code)
    return faults, depths
