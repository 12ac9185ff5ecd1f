"""Every draft that is one edit away from another: small edits, and borrowed ones."""

import ast
from collections.abc import Container, Iterator, Sequence
from itertools import combinations

from grader.repair.drafts import (
    CLAUSES,
    DEFINING,
    Draft,
    DraftLine,
    as_new,
    block_end,
    is_bare_string,
    is_definition,
    opens_block,
    shifted,
    statement_end,
    top_level,
    words,
)
from grader.repair.layout import SourceLayout, name_of
from grader.repair.line_edits import (
    LIKELY_CONSTANTS,
    UsableNames,
    converted,
    line_edits,
    one_token_edits,
)
from grader.repair.line_syntax_tree import (
    Splice,
    names_bound,
    names_read,
    precedence,
    replacing,
    sites_of,
)

_MOST_NAMES = 12  # of each kind, that an edit may bring in
_MOST_SWAPPED = 4  # parameters
_LONGEST_BORROWED = 2  # lines
_ROLES = {"test": "test", "values": "test", "ifs": "test", "iter": "iter", "value": "value"}


class Editor:
    """Edits stay on the `suspect` lines, given by number, and next to them."""

    def __init__(self, layout: SourceLayout, suspect: Container[int]) -> None:
        self._suspect = suspect
        self._functions: dict[str, int] = {}
        self._constants: list[str] = []
        for name, statement in layout.named.items():
            heading = next(line.code for line in statement if not line.code.startswith("@"))
            if words(heading)[0] == "def":
                self._functions[name] = len(names_bound(heading)) - 1
            elif words(heading)[0] not in DEFINING:
                self._constants.append(name)

    def small(self, draft: Draft) -> Iterator[Draft]:
        for start, end, scope in self._scopes(draft):
            for index in range(start, end):
                if self._is_suspect(draft[index]):
                    for code in line_edits(draft[index].code, scope):
                        yield _with_code(draft, index, code)
                    yield from _moves(draft, index)
                    yield from _removals(draft, index)
            yield from _throughout(draft, start, end, scope)
            for name in scope.variables:
                yield from self._insertions(draft, start, end, (DraftLine(0, f"return {name}"),), 2)
            yield from self._insertions(draft, start, end, (DraftLine(0, "break"),))
            yield from _empty_cases(draft, start, scope)

    def one_token_edits(self, draft: Draft) -> Iterator[Draft]:
        """Anywhere, since an earlier edit may have led to lines that no case reached before."""
        for index, line in enumerate(draft):
            for code in one_token_edits(line.code):
                yield _with_code(draft, index, code)

    def borrowed(self, draft: Draft, solution: Draft) -> Iterator[Draft]:
        """`solution` is a right one, with its variables renamed as the student's."""
        right = {name_of(statement): statement for statement in top_level(solution)}
        for start, end, scope in self._scopes(draft):
            lines = right.get(name_of(draft[start:end]), solution)
            own = {line.code for line in draft[start:end] if words(line.code)[0] != "return"}
            for piece in _short_statements(lines):
                if all(line.code in own for line in piece) or _lacks_a_name(piece, lines, scope):
                    continue
                yield from self._insertions(draft, start, end, piece)
            usable = [line.code for line in lines if not _lacks_a_name((line,), lines, scope)]
            for index in range(start, end):
                if self._is_suspect(draft[index]):
                    for code in _borrowed_codes(draft[index].code, usable):
                        yield _with_code(draft, index, code)

    def _is_suspect(self, line: DraftLine) -> bool:
        return not line.number or line.number in self._suspect

    def _scopes(self, draft: Draft) -> Iterator[tuple[int, int, UsableNames]]:
        """Each definition, and each run of other statements, with the names that it can see."""
        starts, position, was_definition = [], 0, True
        for statement in top_level(draft):
            defines = is_definition(statement)
            if defines or was_definition:
                starts.append(position)
            position, was_definition = position + len(statement), defines
        for start, end in zip(starts, [*starts[1:], len(draft)], strict=True):
            yield start, end, self._scope(draft[start:end])

    def _scope(self, lines: Draft) -> UsableNames:
        variables: list[str] = []
        parameters: list[str] = []
        for line in lines:
            bound = names_bound(line.code)
            if words(line.code)[0] in DEFINING:
                parameters += bound[1:]
                variables += bound[0 if line.depth else 1 :]
            else:
                variables += bound
        return UsableNames(
            tuple(dict.fromkeys(variables))[:_MOST_NAMES],
            tuple(parameters),
            tuple(self._functions.items())[: 2 * _MOST_NAMES],
            tuple(self._constants[:_MOST_NAMES]),
        )

    def _insertions(
        self, draft: Draft, start: int, end: int, piece: Draft, deepest: int = 99
    ) -> Iterator[Draft]:
        """The piece after each line, at each depth that it could have there."""
        floor = int(is_definition(draft[start:end]))
        for index in range(start, end):
            line, following = draft[index], draft[index + 1 : end][:1]
            if following and is_bare_string(following[0].code):
                continue  # a docstring must stay first
            if opens_block(line.code):
                depths = range(line.depth + 1, line.depth + 2)
            else:
                depths = range(max(following[0].depth if following else 0, floor), line.depth + 1)
            for depth in depths:
                if depth <= deepest and (depth < line.depth or self._is_suspect(line)):
                    yield (*draft[: index + 1], *shifted(piece, depth), *draft[index + 1 :])


def _with_code(draft: Draft, index: int, code: str) -> Draft:
    line = draft[index]
    return (*draft[:index], DraftLine(line.depth, code, line.number), *draft[index + 1 :])


def _moves(draft: Draft, index: int) -> Iterator[Draft]:
    """A statement indented or dedented, swapped with the next, or taken out of its block."""
    line = draft[index]
    is_clause = words(line.code)[0] in CLAUSES
    end = block_end(draft, index) if is_clause else statement_end(draft, index)
    before, moved, after = draft[:index], draft[index:end], draft[end:]
    for by in (-1, 1, -2):
        if line.depth + by > 0 or (line.depth + by == 0 and not _is_in_definition(draft, index)):
            yield (*before, *shifted(moved, by), *after)
    if is_clause:  # such as an `else: return` that should come after the loop
        for by in (-1, -2):
            if line.depth + by >= 0:
                yield (*before, *shifted(moved[1:], by), *after)
    elif after and after[0].depth == line.depth and not is_definition(moved):
        following = statement_end(draft, end)
        yield (*before, *draft[end:following], *as_new(moved), *draft[following:])
        yield (*before, *as_new(draft[end:following]), *moved, *draft[following:])
    heading = max((at for at in range(index) if draft[at].depth < line.depth), default=None)
    if heading is not None and not is_clause and not is_definition(draft[heading:]):
        outside, close = as_new(shifted(moved, -1)), statement_end(draft, heading)
        yield (*draft[:heading], *outside, *draft[heading:index], *after)
        yield (*before, *draft[end:close], *outside, *draft[close:])


def _is_in_definition(draft: Draft, index: int) -> bool:
    outermost = max(at for at in range(index + 1) if draft[at].depth == 0)
    return is_definition(draft[outermost:])


def _removals(draft: Draft, index: int) -> Iterator[Draft]:
    line, end = draft[index], block_end(draft, index)
    if is_bare_string(line.code) or is_definition((line,)):
        return
    yield (*draft[:index], *draft[end:])
    if opens_block(line.code):
        yield (*draft[:index], *shifted(draft[index + 1 : end], -1), *draft[end:])
    else:
        yield _with_code(draft, index, "pass")
        if index and opens_block(draft[index - 1].code):
            yield (*draft[: index - 1], *draft[end:])


def _empty_cases(draft: Draft, start: int, scope: UsableNames) -> Iterator[Draft]:
    """A function that begins by answering for an empty or a zero argument."""
    if words(draft[start].code)[0] != "def":
        return
    first = start + 1
    while first < len(draft) and is_bare_string(draft[first].code):
        first += 1
    for name in scope.parameters:
        for answer in (name, *LIKELY_CONSTANTS):
            case = DraftLine(1, f"if not {name}:"), DraftLine(2, f"return {answer}")
            yield (*draft[:first], *case, *draft[first:])


def _throughout(draft: Draft, start: int, end: int, scope: UsableNames) -> Iterator[Draft]:
    """One mistake on several lines: a value left unconverted, or a name swapped or misspelt."""
    lines = draft[start:end]

    def with_codes(codes: list[str]) -> Draft:
        changed = [line._replace(code=code) for line, code in zip(lines, codes, strict=True)]
        return (*draft[:start], *changed, *draft[end:])

    for function in scope.converters:
        for names in (scope.parameters, *((name,) for name in scope.parameters)):
            yield with_codes([converted(line.code, function, names, scope) for line in lines])
    for first, second in combinations(scope.parameters[:_MOST_SWAPPED], 2):
        swap = {first: second, second: first}
        yield with_codes([_with_names(line.code, swap) for line in lines])
    known = {*scope.variables, *scope.constants, *dict(scope.functions)}
    used = set().union(*(_variables_read(line.code) for line in lines))
    for unknown in sorted(used - known):
        for name in scope.variables:
            yield with_codes([_with_names(line.code, {unknown: name}) for line in lines])


def _variables_read(code: str) -> set[str]:
    sites = [site for site in sites_of(code) if site.field != "func"]
    return {site.node.id for site in sites if isinstance(site.node, ast.Name)}


def _with_names(code: str, names: dict[str, str]) -> str:
    for site in sorted(sites_of(code), key=lambda site: -site.start):
        if isinstance(site.node, ast.Name) and site.node.id in names:
            code = Splice(site.start, site.end, names[site.node.id]).applied(code)
    return code


def _short_statements(lines: Draft) -> Iterator[Draft]:
    for index, line in enumerate(lines):
        end = block_end(lines, index)
        keyword = words(line.code)[0]
        if end - index <= _LONGEST_BORROWED and keyword not in DEFINING:
            piece = as_new(shifted(lines[index:end], -line.depth))
            yield (DraftLine(0, line.code[2:]), *piece[1:]) if keyword == "elif" else piece


def _lacks_a_name(piece: Draft, solution: Draft, scope: UsableNames) -> bool:
    """Whether it uses a variable of the solution that the student's code does not have."""
    theirs = {name for line in solution if line.depth for name in names_bound(line.code)}
    needed = set().union(*(names_read(line.code) for line in piece))
    bound = {name for line in piece for name in names_bound(line.code)}
    return bool((needed & theirs) - bound - set(scope.variables))


def _borrowed_codes(code: str, right: Sequence[str]) -> Iterator[str]:
    """The line with a condition, a value or a range from a right line, or that line itself."""
    if is_bare_string(code) or words(code)[0] in DEFINING:
        return
    for other in right:
        if not opens_block(code) and not opens_block(other):
            yield other
        for theirs in sites_of(other):
            role = _role(theirs.field, theirs.parent)
            text = other[theirs.start : theirs.end]
            for site in sites_of(code) if role else ():
                if _role(site.field, site.parent) == role:
                    yield replacing(code, site, text, precedence(theirs.node)).applied(code)
                    if site.field == "test":
                        own = code[site.start : site.end]
                        for joined in (f"{own} and {text}", f"{text} or {own}"):
                            yield Splice(site.start, site.end, joined).applied(code)


def _role(field: str, parent: ast.AST) -> str:
    if field == "value" and not isinstance(parent, ast.Return | ast.Assign | ast.AugAssign):
        return ""
    return _ROLES.get(field, "")
