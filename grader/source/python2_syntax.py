"""Respells Python 2 so that Python 3 can parse it, leaving every line where it is.

What Python 3 has no spelling for is written as a name that begins with `HELPER` or `PATTERN`,
for `python2_meaning` to finish. Syntax that only Python 3 has passes through.
"""

import keyword
import re
from collections.abc import Iterator

from grader.source.tokens import CLOSERS, Token, bracket_pairs, tokenize

HELPER = "_python2_helper_"  # then the helper's name
PATTERN = "_python2_pattern_"  # then a tuple parameter's text, in hexadecimal

_FUTURE = re.compile(r"^from +__future__ +import *(\([^)]*|(?:\\\n|[^#\n])*)", re.MULTILINE)
_OCTAL = re.compile(r"0[0-7]+")
_ESCAPE = re.compile(r"\\([\s\S])")
_NEW_KEYWORDS = ("async", "await", "nonlocal")


def future_imports(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", " ".join(_FUTURE.findall(text))))


def respell(text: str, futures: frozenset[str]) -> str:
    return _Respeller(text, futures).run()


class _Respeller:
    def __init__(self, text: str, futures: frozenset[str]) -> None:
        self._futures = futures
        self._tokens: list[Token] = []
        self._pair_up(list(tokenize(text)))
        self._written = [token.text for token in self._tokens]

    def _pair_up(self, tokens: list[Token]) -> None:
        """Keep the tokens that matter: comments, and line ends in brackets, join the next gap."""
        partners = bracket_pairs(tokens)
        gap = ""
        joined_until = 0
        for index, token in enumerate(tokens):
            joined_until = max(joined_until, partners.get(index, 0))
            if token.kind == "comment" or (token.kind == "newline" and index < joined_until):
                gap += token.gap + token.text
            else:
                self._tokens.append(token._replace(gap=gap + token.gap) if gap else token)
                gap = ""
        self._partners = bracket_pairs(self._tokens)

    def run(self) -> str:
        # Single tokens first, since whole constructs add to what is written for them.
        for index in range(len(self._tokens) - 1):
            self._respell_token(index)
        for index in range(len(self._tokens) - 1):
            self._respell_construct(index)
        return "".join(t.gap + new for t, new in zip(self._tokens, self._written, strict=True))

    def _respell_token(self, index: int) -> None:
        kind, text, _ = self._tokens[index]
        if kind == "number":
            text = text.rstrip("lL")
            text = f"0o{text}" if _OCTAL.fullmatch(text) else text
        elif kind == "string":
            text = _string(text, "unicode_literals" in self._futures)
        elif text == "<>":
            text = "!="
        elif text == "`":
            text = "))" if self._ends_operand(index - 1) else f"({HELPER}repr)(("
        elif text in ("True", "False") and self._text(index + 1) == "=":
            # Old code defines these itself, as 1 and 0.
            text = HELPER + text if self._starts_statement(index) else text
        elif text in _NEW_KEYWORDS and not self._is_python3_keyword(index):
            # Python folds a full-width letter to ASCII only after it has looked for keywords.
            text = chr(ord(text[0]) + 0xFEE0) + text[1:]
        self._written[index] = text

    def _respell_construct(self, index: int) -> None:
        match self._text(index):
            case "print" if self._starts_statement(index) and "print_function" not in self._futures:
                self._print(index)
            case "exec" if self._starts_statement(index):
                self._exec(index)
            case "except":
                comma = self._find(index + 1, ",", ":")
                if self._text(comma) == ",":
                    self._written[comma] = " as "
            case "raise" if self._text(self._find(index + 1, ",")) == ",":
                self._enclose(index, f"raise {HELPER}exception(")
            case "def" if self._text(index + 2) == "(":
                self._tuple_parameters(index + 3, self._find(index + 3))
            case "lambda":
                self._tuple_parameters(index + 1, self._find(index + 1, ":"))
            case "[":
                self._bare_tuples(index)

    def _print(self, index: int) -> None:
        if self._text(index + 1) in ("=", ".", ",", *CLOSERS) or self._has_print_options(index + 1):
            return
        redirected = self._text(index + 1) == ">>"
        if redirected:
            self._written[index + 1] = ""
        ends_line = self._text(self._find(index + 1) - 1) != ","
        self._enclose(index, f"{HELPER}print({ends_line}, {'' if redirected else 'None, '}")

    def _has_print_options(self, index: int) -> bool:
        """Whether brackets here hold what only Python 3's print takes: keywords or a star."""
        return self._text(index) == "(" and any(
            self._text(inner - 1) in ("(", ",")
            and (self._text(inner) in ("*", "**") or self._text(inner + 1) == "=")
            for inner in self._level(index + 1)
        )

    def _exec(self, index: int) -> None:
        end = self._find(index + 1)
        if self._partners.get(index + 1) == end - 1 or self._text(index + 1) == "=":
            return
        if (scopes := self._find(index + 1, "in")) < end:
            self._written[scopes] = ","
        self._enclose(index, "exec(")

    def _tuple_parameters(self, start: int, end: int) -> None:
        for index in self._level(start):
            if index >= end:
                break
            if self._text(index) == "(" and (index == start or self._text(index - 1) == ","):
                span = range(index, self._partners.get(index, index) + 1)
                pattern = "".join(self._written[inner] for inner in span)
                if _is_pattern(pattern):
                    self._written[span.start : span.stop] = [""] * len(span)
                    self._written[index] = f" {PATTERN}{pattern.encode().hex()} "

    def _bare_tuples(self, bracket: int) -> None:
        """Put brackets round the tuple in `[x for x in 1, 2]`."""
        for index in self._level(bracket + 1):
            if self._text(index) == "for" and self._text(start := self._find(index, "in")) == "in":
                end = self._find(start + 1, "for", "if")
                if self._find(start + 1, ",", "for", "if") < end:
                    self._written[start] += " ("
                    self._written[end - 1] += ")"

    def _enclose(self, index: int, opening: str) -> None:
        """Make a call of the statement whose first word is at `index`."""
        self._written[index] = opening
        self._written[self._find(index + 1) - 1] += ")"

    def _level(self, index: int) -> Iterator[int]:
        """The tokens from `index` to the end of its statement or brackets, not going deeper."""
        while not self._ends_level(index):
            yield index
            index = self._partners.get(index, index) + 1

    def _find(self, index: int, *texts: str) -> int:
        """The first of `texts` on this level, or else the token that ends the level."""
        while not self._ends_level(index) and self._text(index) not in texts:
            index = self._partners.get(index, index) + 1
        return index

    def _ends_level(self, index: int) -> bool:
        return self._text(index) in ("", "\n", ";", ")", "]", "}")

    def _text(self, index: int) -> str:
        return self._tokens[index].text if 0 <= index < len(self._tokens) else ""

    def _starts_statement(self, index: int) -> bool:
        if self._text(index - 1) != ":":
            return self._text(index - 1) in ("", "\n", ";")
        # Not after the colon of a dictionary or slice, where the level ends with a bracket.
        return self._text(self._find(index)) not in CLOSERS

    def _ends_operand(self, index: int) -> bool:
        kind, text, _ = self._tokens[index]
        if kind == "name":
            return text in ("True", "False", "None") or not (
                keyword.iskeyword(text) or text == "print"
            )
        return kind in ("number", "string") or text in CLOSERS or self._written[index] == "))"

    def _is_python3_keyword(self, index: int) -> bool:
        following = self._tokens[index + 1]
        if self._text(index) == "async":
            return following.text in ("def", "for", "with")
        return following.kind == "name" and not keyword.iskeyword(following.text)


def _is_pattern(text: str) -> bool:
    """Whether text is names in nested brackets, with commas between."""
    text = re.sub(r"[^\W\d]\w*", lambda name: "?" if keyword.iskeyword(name[0]) else "x", text)
    replaced = 1
    while replaced:
        text, replaced = re.subn(r"\(x(?:,x)*,?\)", "x", text)
    return text == "x"


def _string(literal: str, unicode_literals: bool) -> str:
    body = literal.lstrip("rRbBuUfF")
    prefix = literal[: -len(body)].lower()
    if "f" in prefix:
        return literal
    if "r" in prefix:
        return "r" + body
    if "u" in prefix or (unicode_literals and not prefix):
        return body
    # A byte string knows no \u, so that "C:\users" is what it seems.
    return _ESCAPE.sub(lambda e: "\\" + e[0] if e[1] in "uUN" else e[0], body)
