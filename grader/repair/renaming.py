"""Gives a right solution's variables the names of the student's that do the same job."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from itertools import pairwise

from grader.repair.drafts import DEFINING, Draft, DraftLine, words
from grader.repair.line_syntax_tree import names_bound
from grader.source.tokens import CLOSERS, OPENERS, tokenize

_IN_BRACES = re.compile(r"\{[^{}]*\}")
_VARIABLE = re.compile(r"""(?<![\w.'"!])[^\W\d]\w*""")
_SELF = "<this variable>"
_OTHER = "<variable>"


def variables_of(lines: Draft, fixed: Collection[str]) -> list[str]:
    """What the lines bind, but for imports and the `fixed` names."""
    names = []
    for line in lines:
        if words(line.code)[0] not in ("import", "from"):
            bound = names_bound(line.code)
            is_heading = line.depth == 0 and words(line.code)[0] in DEFINING
            names += [name for name in bound if not (is_heading and name == bound[0] in fixed)]
    return list(dict.fromkeys(names))


def masked(lines: Draft, variables: Collection[str]) -> list[list[str]]:
    """Each line's tokens, alike whatever its variables are called."""
    return [[_OTHER if word in variables else word for word in words(line.code)] for line in lines]


def renamed(right: Draft, own: Draft, fixed: Collection[str]) -> Draft:
    theirs, mine = variables_of(right, fixed), variables_of(own, fixed)
    names = _by_position(right, own, theirs)
    their_uses, my_uses = _uses(right, theirs), _uses(own, mine)
    ranked: list[tuple[int, bool, int, str, str]] = []
    for their_name in theirs:
        for my_name in mine:
            shared = (their_uses[their_name] & my_uses[my_name]).total()
            ranked.append((-shared, their_name != my_name, len(ranked), their_name, my_name))
    # A name that the solution takes from outside must not come to mean a variable.
    outer = {word for line in right for word in _free_words(line.code)} - set(theirs)
    names = {their_name: name for their_name, name in names.items() if name not in outer}
    for *_, their_name, my_name in sorted(ranked):
        if their_name not in names and my_name not in names.values() and my_name not in outer:
            names[their_name] = my_name
    taken = {*mine, *theirs, *outer}
    for name in theirs:
        if name not in names and name in names.values():
            names[name] = next(f"{name}{n}" for n in range(2, 99) if f"{name}{n}" not in taken)
    return tuple(DraftLine(line.depth, _with_names(line.code, names)) for line in right)


def _by_position(right: Draft, own: Draft, theirs: Collection[str]) -> dict[str, str]:
    """Pairs the definitions in order, and their parameters."""
    headings = [[line for line in side if words(line.code)[0] == "def"] for side in (right, own)]
    names: dict[str, str] = {}
    for their_line, my_line in zip(*headings, strict=False):
        pairs = zip(names_bound(their_line.code), names_bound(my_line.code), strict=False)
        for their_name, my_name in pairs if their_line.depth == my_line.depth else ():
            if their_name in theirs and their_name not in names and my_name not in names.values():
                names[their_name] = my_name
    return names


def _uses(lines: Draft, variables: Collection[str]) -> dict[str, Counter[object]]:
    """For each variable, the tokens among which it stands."""
    uses: dict[str, Counter[object]] = defaultdict(Counter)
    for line, tokens in zip(lines, masked(lines, variables), strict=True):
        padded = ["", "", *tokens, "", ""]
        for index, word in enumerate(words(line.code)):
            if word in variables:
                far_left, left, _, right, far_right = padded[index : index + 5]
                uses[word].update(
                    [
                        (left, _SELF),
                        (_SELF, right),
                        (far_left, left, _SELF),
                        (_SELF, right, far_right),
                        (tokens[0], index, *tokens[-2:]),
                    ]
                )
    return uses


def _free_words(code: str) -> list[str]:
    found = words(code)
    return [word for before, word in zip(("", *found), found, strict=False) if before != "."]


def _with_names(code: str, names: Mapping[str, str]) -> str:
    def in_braces(field: re.Match[str]) -> str:
        return _VARIABLE.sub(lambda name: names.get(name[0], name[0]), field[0])

    tokens = [token for token in tokenize(code) if token.kind != "comment"]
    has_parameters = tokens[0].text == "def"
    pieces, brackets, before = [], 0, ""
    for token, following in pairwise(tokens):
        text = token.text
        is_keyword_argument = brackets and following.text == "=" and not has_parameters
        if token.kind == "name" and before != "." and not is_keyword_argument:
            text = names.get(text, text)
        elif token.kind == "string" and re.match(r"[rR]?[fF]", text):
            text = _IN_BRACES.sub(in_braces, text)
        brackets += (text in OPENERS) - (text in CLOSERS)
        pieces += [token.gap, text]
        before = text
    return "".join(pieces)
