"""The comments and names in a hand-in. They are shown as evidence, and add nothing to a score."""

import builtins
import keyword
import re
from collections.abc import Iterable
from dataclasses import dataclass

from grader.similar.features import digest
from grader.source.tokens import STRING

_PIECE = re.compile(rf"""(#.*)|({STRING}|["'].*)|(\.?[^\W\d]\w*)""")
_STANDARD_NAMES = frozenset([*keyword.kwlist, *dir(builtins)])
_SHORTEST_NAME = 3
_FEWEST_WORDS = 3  # in a comment


@dataclass(frozen=True)
class WrittenWords:
    """Each is kept under a digest that ignores case and spacing."""

    comments: dict[int, str]  # with the lines of docstrings and messages
    names: dict[int, str]

    @property
    def digests(self) -> set[int]:
        return {*self.comments, *self.names}


def words_in(texts: Iterable[str]) -> WrittenWords:
    lines: dict[str, None] = {}  # as ordered sets
    names: dict[str, None] = {}
    for text in texts:
        for comment, string, name in _PIECE.findall(text):
            if name:
                names[name] = None
            else:
                lines |= dict.fromkeys((comment or string).split("\n"))
    comments = {}
    for line in lines:
        words = re.findall(r"\w+", line.lower())
        if len(words) >= _FEWEST_WORDS:
            comments[digest(" ".join(words))] = line.strip("#\"' \t")
    return WrittenWords(comments, {digest(name): name for name in names if _is_chosen(name)})


def _is_chosen(name: str) -> bool:
    """Whether it may be a name that the student thought of."""
    return len(name) >= _SHORTEST_NAME and name[0] != "." and name not in _STANDARD_NAMES
