"""Turns a YAML file into nodes that hold only text and know their lines.

The nodes are composed here from the parser's events, because pyyaml's own composer follows
nesting until the process dies and lets an alias hold itself.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from grader.errors import Fault, Place, SpecError
from grader.spec.course import read_text, shown
from grader.spec.nodes import Entries, Items, Node, Text
from grader.spec.wording import quoted, suggestion

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_MOST_LEVELS = 30
_MOST_VALUES = 100_000  # with every alias written out
_QUOTE_IT = (
    "If a value holds `: ` or starts with a quote, a bracket or a sign, put all of it in quotes, "
    "or below a `|`. Otherwise check the indentation."
)
_CURES = {
    "\t": "Indent with spaces, not tabs.",
    "\N{NO-BREAK SPACE}": "This line or the one above has a no-break space. Retype it.",
    "```": "Remove the Markdown fence.",
}


def read_document(path: Path, faults: list[Fault]) -> Node | None:
    """The file's content, or None when it has a fault that stops the reading."""
    try:
        return _Composer(shown(path), read_text(path), faults).document()
    except SpecError as error:
        faults.extend(error.faults)
        return None


class _Composer:
    def __init__(self, file: str, text: str, faults: list[Fault]) -> None:
        self._file = file
        self._text = text
        self._faults = faults
        self._events: Iterator[Any] = yaml.parse(text, Loader=_LOADER)
        self._anchors: dict[str, tuple[Node, int] | None] = {}  # None while still open
        self._values = 0

    def document(self) -> Node:
        try:
            roots = [
                self._node(next(self._events), level=0, in_brackets=False)
                for event in self._events
                if isinstance(event, yaml.DocumentStartEvent)
            ]
        except yaml.MarkedYAMLError as error:
            raise SpecError([self._syntax_fault(error)]) from None
        except yaml.reader.ReaderError as error:
            raise SpecError([self._character_fault(error)]) from None
        roots = [root for root in roots if not isinstance(root, Text) or root.text]
        if not roots:
            raise _refusal(Place(self._file, 1), "This file is empty. Write its keys in it.")
        if len(roots) > 1:
            raise _refusal(roots[1].place, "A second document starts here. Remove the `---`.")
        return roots[0]

    def _node(self, event: Any, level: int, in_brackets: bool) -> Node:
        place = Place(self._file, event.start_mark.line + 1)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), place)
        if level > _MOST_LEVELS:
            raise _refusal(place, f"This is nested over {_MOST_LEVELS} levels deep. Flatten it.")
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            self._faults.append(Fault(place, "YAML reads `!` as a tag. Put the value in quotes."))
        if event.anchor:
            self._anchors[event.anchor] = None
        values_before = self._values
        self._values += 1
        node: Node
        if isinstance(event, yaml.ScalarEvent):
            node = Text(place, event.value, event.style or "", in_brackets)
        else:
            node = self._collection(event, place, level)
        if event.anchor:
            self._anchors[event.anchor] = (node, self._values - values_before)
        return node

    def _collection(self, start: Any, place: Place, level: int) -> Node:
        children = []
        event = next(self._events)
        while not isinstance(event, yaml.CollectionEndEvent):
            children.append(self._node(event, level + 1, bool(start.flow_style)))
            event = next(self._events)
        if isinstance(start, yaml.MappingStartEvent):
            return self._mapping(place, children)
        end: Any = event.end_mark
        written = slice(start.end_mark.index - 1, end.index)
        return Items(place, children, self._text[written] if start.flow_style else "")

    def _mapping(self, place: Place, children: list[Node]) -> Entries:
        entries: dict[str, tuple[Text, Node]] = {}
        own: dict[str, Text] = {}
        for key, value in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key, Text):
                self._faults.append(Fault(key.place, f"A key must be a word. {_QUOTE_IT}"))
            elif key.text in own:
                cause = f"{quoted(key.text)} is already given on line {own[key.text].place.line}."
                self._faults.append(Fault(key.place, f"{cause} Keep one of the two."))
            elif key.text == "<<":
                own[key.text] = key
                for name, entry in self._merged(key, value):
                    entries.setdefault(name, entry)
            else:
                own[key.text] = key
                entries[key.text] = (key, value)
        return Entries(place, entries)

    def _merged(self, key: Text, value: Node) -> Iterator[tuple[str, tuple[Text, Node]]]:
        for source in value.items if isinstance(value, Items) else [value]:
            if isinstance(source, Entries):
                yield from source.entries.items()
            else:
                self._faults.append(Fault(key.place, "`<<` merges keys. Give it an alias of some."))

    def _alias(self, name: str, place: Place) -> Node:
        if name not in self._anchors:
            advice = suggestion(name, self._anchors, "If it is no alias, put it in quotes.")
            raise _refusal(place, f"No anchor {quoted(name)} is set above in this file. {advice}")
        anchored = self._anchors[name]
        if anchored is None:
            raise _refusal(place, f"The alias {quoted(name)} is inside its own anchor. Move it.")
        node, values = anchored
        self._values += values
        if self._values > _MOST_VALUES:
            raise _refusal(
                place, f"Aliases make this file over {_MOST_VALUES} values long. Use a `for`."
            )
        return node

    def _syntax_fault(self, error: yaml.MarkedYAMLError) -> Fault:
        lines = self._text.rstrip().split("\n")
        mark: Any = error.problem_mark
        # An open quote or bracket, or a key with no colon, is only noticed further down.
        if error.context_mark and (
            "scanning" in str(error.context) or "flow" in str(error.context)
        ):
            mark = error.context_mark
        row = min(mark.line, len(lines) - 1)
        line = "".join(char if char.isprintable() else " " for char in lines[row])
        column = min(mark.column, len(line))
        nearby = "".join(lines[max(row - 1, 0) : row + 1])
        cure = next((cure for sign, cure in _CURES.items() if sign in nearby), _QUOTE_IT)
        return Fault(
            Place(self._file, row + 1),
            f"This is not valid YAML at column {column + 1}: {error.problem}. {cure}\n"
            f"    {line}\n    {' ' * column}^",
        )

    def _character_fault(self, error: yaml.reader.ReaderError) -> Fault:
        character = chr(error.character)
        line = self._text.partition(character)[0].count("\n") + 1
        return Fault(
            Place(self._file, line),
            f"YAML does not allow the character {quoted(character)}. "
            "Remove it, and save the file as UTF-8.",
        )


def _refusal(place: Place, cause: str) -> SpecError:
    return SpecError([Fault(place, cause)])
