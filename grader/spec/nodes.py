"""A YAML file's content: nodes that hold only text and know their lines."""

from typing import NamedTuple

from grader.errors import Place


class Text(NamedTuple):
    place: Place
    text: str
    style: str = ""  # YAML's: nothing, a quote, | or >
    in_brackets: bool = False

    def line(self, number: int) -> Place:
        """Where a line of the text stands. Only a `|` block keeps its lines."""
        return Place(self.place.file, self.place.line + (number if self.style == "|" else 0))


class Items(NamedTuple):
    place: Place
    items: list["Node"]
    source: str  # as written, if that was in square brackets


class Entries(NamedTuple):
    place: Place
    entries: dict[str, tuple[Text, "Node"]]


Node = Text | Items | Entries
