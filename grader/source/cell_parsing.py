"""Parses a notebook cell by cell, as Jupyter does: no part of a cell with a syntax error runs."""

import ast
from dataclasses import replace

from grader.source.cells import EXPORTED_HEADING
from grader.source.model import LostDefinition, Parsed, SyntaxFault
from grader.source.parse import parse
from grader.source.statement_roles import DEFINITIONS, is_guard


def cell_starts(text: str) -> list[int]:
    """The lines that head the cells. An export may have none."""
    return [at for at, line in enumerate(text.split("\n"), 1) if EXPORTED_HEADING.fullmatch(line)]


def parse_cells(text: str) -> Parsed:
    starts = cell_starts(text)
    parsed = _parse_apart(text, starts) if starts else parse(text, 3)
    for statement in parsed.statements:
        if isinstance(statement, ast.If) and is_guard(statement):  # a notebook is the main program
            statement.test = ast.copy_location(ast.Constant(True), statement.test)
    return parsed


def _parse_apart(text: str, starts: list[int]) -> Parsed:
    lines = text.split("\n")
    statements: list[ast.stmt] = []
    faults: list[SyntaxFault] = []
    lost_definitions: list[LostDefinition] = []
    for start, following in zip([0, *starts], [*starts, len(lines) + 1], strict=True):
        cell = parse("\n".join(lines[start : following - 1]) + "\n", 3)
        if not cell.faults:
            statements += [ast.increment_lineno(node, start) for node in cell.statements]
            continue
        lost = [_moved(each, start) for each in _definitions(cell)]
        names = [each.name for each in lost if not each.owner]
        names += _assigned(lines[start : following - 1])
        first = min(cell.faults, key=lambda fault: fault.line)
        faults.append(SyntaxFault(first.line + start, first.message, tuple(dict.fromkeys(names))))
        lost_definitions += lost
    return Parsed(statements, tuple(faults), tuple(lost_definitions))


def _definitions(cell: Parsed) -> list[LostDefinition]:
    sound = [
        LostDefinition(node.name, node.lineno, node.lineno, node.end_lineno or node.lineno)
        for node in cell.statements
        if isinstance(node, DEFINITIONS)
    ]
    return [*sound, *cell.lost_definitions]


def _assigned(lines: list[str]) -> list[str]:
    """Read from the text, since the assignment may be the very statement that does not parse."""
    targets = [line.partition("=")[0].rstrip() for line in lines if "=" in line]
    return [target for target in targets if target.isidentifier()]


def _moved(lost: LostDefinition, by: int) -> LostDefinition:
    return replace(
        lost, first_line=lost.first_line + by, line=lost.line + by, end_line=lost.end_line + by
    )
