"""Saves what can be saved of a file that does not parse.

The file is cut into blocks, one for each top-level statement, and each is parsed alone. Two
mistakes put a cut in the wrong place, and are undone: a line of a function that slipped to the
margin, and a top-level line that slipped under a function. A function is never kept in part.
"""

import ast
import keyword
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from grader.source.model import LostDefinition, Parsed, SyntaxFault
from grader.source.tokens import Line, logical_lines

_CLAUSES = frozenset({"else", "elif", "except", "finally"})
# Lines that begin so can look like a header that lacks its `def`.
_NOT_HEADERS = frozenset({"match", "case", "print", "Traceback"})
_BAD_UNINDENT = "unindent does not match any outer indentation level"
_MERGE_MARKER = re.compile(r"<{7}|={7}\s*$|>{7}")


@dataclass
class _Block:
    lines: list[Line]
    statements: list[ast.stmt] = field(default_factory=list)
    fault: SyntaxFault | None = None

    @property
    def header(self) -> Line:
        return next((line for line in self.lines if line.words[0] != "@"), self.lines[0])

    @property
    def is_definition(self) -> bool:
        return _defined_name(self.header) is not None


def salvage(text: str, read: Callable[[str], list[ast.stmt]]) -> Parsed:
    """Parse `text` piece by piece with `read`, which raises SyntaxError for a piece in error."""
    salvager = _Salvager(text, read)
    statements = salvager.suite(logical_lines(text), margin=0, owner="")
    return Parsed(statements, tuple(salvager.faults), tuple(salvager.lost_definitions))


class _Salvager:
    def __init__(self, text: str, read: Callable[[str], list[ast.stmt]]) -> None:
        self._source = text.split("\n")
        self._read = read
        self.faults: list[SyntaxFault] = []
        self.lost_definitions: list[LostDefinition] = []

    def suite(self, lines: list[Line], margin: int, owner: str) -> list[ast.stmt]:
        """The sound statements of the module, or of the class `owner`."""
        blocks = [
            block for cut in _cut(lines, margin) for block in self._without_strays(cut, margin)
        ]
        statements = []
        in_junk = False
        for block in self._rejoined(blocks, margin):
            if not block.fault:
                statements += block.statements
            elif mended := self._class_without_faults(block, margin, owner):
                statements.append(mended)
            else:
                lost = list(_lost_in(block, owner))
                self.lost_definitions += lost
                # Pasted text is one mistake, however many lines it has.
                if lost or not in_junk:
                    names = () if owner else tuple(each.name for each in lost)
                    self.faults.append(SyntaxFault(block.fault.line, block.fault.message, names))
                in_junk = not lost
                continue
            in_junk = False
        return statements

    def _parse(self, lines: list[Line], margin: int, ending: str = "") -> _Block:
        first, last = lines[0].first, lines[-1].last
        if lines[0].indent < margin:
            return _Block(lines, fault=SyntaxFault(first, _BAD_UNINDENT))
        source = "\n".join(self._source[first - 1 : last]) + ending + "\n"
        shift = first - (2 if margin else 1)
        try:
            statements = self._read("if 1:\n" + source if margin else source)
        except SyntaxError as error:
            line = min(max((error.lineno or 1) + shift, first), last)
            if _MERGE_MARKER.match(self._source[line - 1]):
                return _Block(lines, fault=SyntaxFault(line, "unresolved merge conflict"))
            return _Block(lines, fault=SyntaxFault(line, _reworded(error.msg, shift)))
        if margin:
            wrapper, *rest = statements
            statements = [*wrapper.body, *rest] if isinstance(wrapper, ast.If) else rest
        return _Block(lines, [ast.increment_lineno(node, shift) for node in statements])

    def _without_strays(self, lines: list[Line], margin: int) -> list[_Block]:
        """One block, or more if lines that are no part of it were indented under it."""
        whole = self._parse(lines, margin)
        if not whole.fault:
            return [whole]
        start = lines.index(whole.header) + 1
        if start > 1 and whole.fault.line <= lines[start - 2].last < whole.header.first - 1:
            # A broken line that begins with "@", but stands apart, decorates nothing.
            junk = _Block(lines[: start - 1], fault=whole.fault)
            return [junk, *self._without_strays(lines[start - 1 :], margin)]
        for index in _possible_ends(whole, start):
            head = self._parse(lines[:index], margin)
            outdented = lines[index].indent < lines[start].indent
            if not whole.is_definition or _ends_before(head, lines[index:], outdented):
                strays = _cut_at_definitions(lines[index:])
                return [head, *(self._parse(stray, margin) for stray in strays)]
        return [whole]

    def _rejoined(self, blocks: list[_Block], margin: int) -> list[_Block]:
        """The blocks, with each function given back the rest of its body."""
        joined = []
        index = 0
        while index < len(blocks):
            block = blocks[index]
            end = _end_of_function(blocks, index, margin) if block.is_definition else index
            if end > index:
                pieces = blocks[index : end + 1]
                first_fault = next(piece.fault for piece in pieces if piece.fault)
                block = self._parse([line for piece in pieces for line in piece.lines], margin)
                block.fault = block.fault or first_fault
            joined.append(block)
            index = end + 1
        return joined

    def _class_without_faults(self, block: _Block, margin: int, owner: str) -> ast.stmt | None:
        start = block.lines.index(block.header) + 1
        body = block.lines[start:]
        if owner or block.header.words[0] != "class" or not body:
            return None
        # On the next line, since a comment may end this one.
        empty = self._parse(block.lines[:start], margin, ending="\n pass").statements
        if not empty or not isinstance(node := empty[0], ast.ClassDef):
            return None
        node.body = self.suite(body, max(body[0].indent, 1), node.name) or node.body
        node.end_lineno = body[-1].last
        return node


def _reworded(message: str, shift: int) -> str:
    message = re.sub(r" \(detected at line \d+\)", "", message)
    return re.sub(r"(?<=on line )\d+", lambda number: str(int(number[0]) + shift), message)


def _cut(lines: list[Line], margin: int) -> list[list[Line]]:
    """Cut before each line at the margin, unless it goes on with the statement above."""
    blocks: list[list[Line]] = []
    for line in lines:
        if blocks and (line.indent > margin or _goes_on(blocks[-1], line)):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return blocks


def _goes_on(block: list[Line], line: Line) -> bool:
    if line.words[0] in _CLAUSES:
        return block[0].words[0] in ("if", "for", "while", "try")
    decorated = block[-1].words[0] == "@" and block[-1].indent == line.indent
    return decorated and (line.words[0] == "@" or _defined_name(line) is not None)


def _cut_at_definitions(lines: list[Line]) -> list[list[Line]]:
    blocks = [[lines[0]]]
    for line in lines[1:]:
        inside = _defined_name(blocks[-1][0]) is not None and line.indent > blocks[-1][0].indent
        if _defined_name(line) is None or inside:
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return blocks


def _defined_name(line: Line) -> str | None:
    """The name that a header defines, even a mistyped one: "" if unreadable, None if no header."""
    words = line.words[line.words[0] == "async" :]
    match words:
        case ["def" | "class", *rest]:
            return next((word for word in rest[:2] if word.isidentifier()), "")
        case ["Def" | "DEF" | "Class" | "define" | "function", name, "(" | ":", *_]:
            return name if name.isidentifier() else ""
        case [first, *_] if keyword.iskeyword(first) or first in _NOT_HEADERS:
            return None
        case [_, name, "(", *_, ":"] if name.isidentifier():
            return name
        case [name, "(", *_, ")", ":"] if name.isidentifier():
            return name
    return None


def _possible_ends(block: _Block, start: int) -> list[int]:
    """Where strays may begin in a broken block whose body begins at `start`."""
    lines, header = block.lines, block.header
    body = range(start, len(lines))
    if not block.is_definition:
        is_compound = header.words[-1] == ":" or header.words[0] in ("if", "for", "while", "try")
        return [] if is_compound else list(body[:1])
    fault_line = block.fault.line if block.fault else 0
    set_apart = [i for i in body if lines[i].first >= max(fault_line, lines[i - 1].last + 2)]
    outdented = [i for i in body if lines[i].indent < lines[start].indent]
    return sorted({*set_apart[:1], *outdented[:1]})


def _ends_before(head: _Block, rest: list[Line], outdented: bool) -> bool:
    """Whether a definition is over, although `rest` is indented under it."""
    if outdented and _Block(rest).is_definition:
        return head.header.words[0] != "class" and not _returns(rest)
    if head.fault or _returns(rest):
        return False
    if _is_complete(head):
        return True
    return outdented and _mentions(rest, head) and rest[0].words[0] not in _CLAUSES


def _mentions(lines: list[Line], definition: _Block) -> bool:
    """Whether these lines name a definition, as the code that tries it out does."""
    name = _defined_name(definition.header)
    return any(name in line.words for line in lines)


def _end_of_function(blocks: list[_Block], start: int, margin: int) -> int:
    """The last block that is really part of the definition at `start`."""
    function = blocks[start]
    end = start
    if _is_complete(function) or function.header.words[0] == "class":
        return end
    touching = True
    for index in range(start + 1, len(blocks)):
        block = blocks[index]
        if block.is_definition:
            break
        touching = touching and block.lines[0].first == blocks[index - 1].lines[-1].last + 1
        if not block.fault:
            continue
        if block.lines[0].indent > margin and index == start + 1:
            break  # already found to be a stray
        resumes_body = touching and block.lines[-1].indent > margin
        if _returns(block.lines) or (resumes_body and not _mentions(block.lines, function)):
            end = index
    return end


def _returns(lines: list[Line]) -> bool:
    """Whether these lines return from a function that they do not define."""
    inside: int | None = None  # the indentation of the definition that we are in
    for line in lines:
        if inside is not None and line.indent > inside:
            continue
        inside = line.indent if _defined_name(line) is not None else None
        if inside is None and line.words[0] in ("return", "yield"):
            return True
    return False


def _is_complete(block: _Block) -> bool:
    """Whether it is a sound function in which no further line could ever run."""
    match block.statements:
        case [ast.FunctionDef(body=body) | ast.AsyncFunctionDef(body=body)]:
            return _always_leaves(body)
    return False


def _always_leaves(body: list[ast.stmt]) -> bool:
    while body and isinstance(body[-1], ast.If) and _always_leaves(body[-1].body):
        body = body[-1].orelse
    return bool(body) and isinstance(body[-1], ast.Return | ast.Raise)


def _lost_in(block: _Block, owner: str) -> Iterator[LostDefinition]:
    """The definition that a broken block is, or those in a broken `if` or `try`."""
    lines = block.lines
    if block.is_definition:
        if name := _defined_name(block.header):
            yield LostDefinition(name, lines[0].first, block.header.first, lines[-1].last, owner)
        return
    for header, *body in _cut_at_definitions(lines):
        if header.words[0] in ("def", "class") and (name := _defined_name(header)):
            last = max(
                line.last
                for line in [header, *body]
                if line is header or line.indent > header.indent
            )
            yield LostDefinition(name, header.first, header.first, last, owner)
