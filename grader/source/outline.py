"""Lists a file's definitions, with the comments that belong to them."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import replace

from grader.source.bare_code import pieces_of
from grader.source.comments import Comments, opening_comment
from grader.source.model import Definition, Outline, Parsed, Variable
from grader.source.statement_roles import is_guard
from grader.spec.model import Python

_Compound = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def outline(text: str, parsed: Parsed, python: Python) -> Outline:
    lines = text.split("\n")
    statements = list(_walk(parsed.statements))
    comments = Comments(lines, [node for node, _ in statements])
    definitions: list[Definition] = []
    known: dict[tuple[str, str], Definition] = {}
    imports: list[str] = []
    from_imports: list[str] = []

    def add(found: Definition, first_line: int) -> None:
        own = "\n".join(lines[found.line - 1 : found.end_line])
        found = known[found.owner, found.name] = replace(
            found,
            comment=comments.above(first_line, found.line),
            inner_comment=opening_comment(pieces_of(own)),
            text="\n".join([*lines[first_line - 1 : found.line - 1], own]),
        )
        definitions.append(found)

    for node, owner in statements:
        line, end_line = node.lineno, node.end_lineno or node.lineno
        if isinstance(node, _Compound):
            parameters = () if isinstance(node, ast.ClassDef) else _parameters(node.args)
            started = not all(map(_is_placeholder, node.body))
            first_line = node.decorator_list[0].lineno if node.decorator_list else line
            add(Definition(node.name, line, end_line, owner, parameters, started), first_line)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            for name, parameters, started in _bound_functions(node, owner, known):
                add(Definition(name, line, end_line, owner, parameters, started), line)
        elif isinstance(node, ast.ImportFrom):
            imports += [node.module] if node.module else [alias.name for alias in node.names]
            prefix = "." * node.level + (f"{node.module}." if node.module else "")
            from_imports += [prefix + alias.name for alias in node.names]
        elif isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
    for lost in parsed.lost_definitions:
        add(
            Definition(lost.name, lost.line, lost.end_line, lost.owner, broken=True),
            lost.first_line,
        )

    definitions.sort(key=lambda found: found.line)
    header = comments.before(definitions[0].line if definitions else len(lines) + 1)
    return Outline(
        python,
        tuple(definitions),
        parsed.faults,
        header,
        imports=tuple(dict.fromkeys(imports)),
        from_imports=tuple(dict.fromkeys(from_imports)),
        variables=tuple(_variables(parsed.statements)),
    )


def _variables(statements: list[ast.stmt]) -> Iterable[Variable]:
    """Where each is first set, and under the guard only if nowhere else."""
    found: dict[str, Variable] = {}
    for statement in sorted(statements, key=is_guard):
        guarded = is_guard(statement)
        pending: list[ast.AST] = [] if isinstance(statement, ast.Assert) else [statement]
        for node in pending:
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                found.setdefault(node.id, Variable(node.id, node.lineno, statement.lineno, guarded))
            elif not isinstance(node, _Compound | ast.comprehension | ast.Constant):
                pending += ast.iter_child_nodes(node)
    return found.values()


def _walk(statements: list[ast.stmt]) -> Iterator[tuple[ast.stmt, str]]:
    """Every statement in order, with the top-level definition that it stands in."""
    pending = [(node, "") for node in reversed(statements)]
    while pending:
        node, owner = pending.pop()
        yield node, owner
        if hasattr(node, "body") or isinstance(node, ast.Match):
            if not owner and isinstance(node, _Compound):
                owner = node.name
            inner = list(getattr(node, "body", ()))
            for clause in getattr(node, "handlers", None) or getattr(node, "cases", ()):
                inner += clause.body
            inner += [*getattr(node, "orelse", ()), *getattr(node, "finalbody", ())]
            pending += [(child, owner) for child in reversed(inner)]


def _bound_functions(
    node: ast.Assign | ast.AnnAssign, owner: str, known: dict[tuple[str, str], Definition]
) -> list[tuple[str, tuple[str, ...], bool]]:
    """The names that an assignment binds to a function, its parameters, and if it is started."""
    value = node.value
    if isinstance(value, ast.Lambda):
        parameters, started = _parameters(value.args), True
    elif isinstance(value, ast.Name) and (
        original := known.get((owner, value.id)) or known.get(("", value.id))
    ):
        parameters, started = original.parameters, original.started
    else:
        return []
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    return [(target.id, parameters, started) for target in targets if isinstance(target, ast.Name)]


def _parameters(arguments: ast.arguments) -> tuple[str, ...]:
    return (
        *(argument.arg for argument in arguments.posonlyargs + arguments.args),
        *([f"*{arguments.vararg.arg}"] if arguments.vararg else []),
        *(argument.arg for argument in arguments.kwonlyargs),
        *([f"**{arguments.kwarg.arg}"] if arguments.kwarg else []),
    )


def _is_placeholder(node: ast.stmt) -> bool:
    match node:
        case (
            ast.Pass()
            | ast.Expr(ast.Constant())
            | ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError")))
        ):
            return True
    return False
