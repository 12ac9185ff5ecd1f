"""Marks the statements, operators and literals that a rule names, so that each tells as it runs."""

import ast
from collections.abc import Collection
from typing import Any

from grader.source.bindings import made_at_top_level
from grader.source.hooks import after, as_statement, hook
from grader.spec.constructs import constructs_of
from grader.worker.watch import SAW

# Fields that hold no code that runs in a case, or that must stay as they are written.
LEFT_ALONE = {"ctx", "op", "ops", "annotation", "returns", "pattern", "names", "type_params"}

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class ConstructMarker:
    """Rewrites in place."""

    def __init__(self, statements: list[ast.stmt], watched: Collection[str]) -> None:
        self._watched = watched
        # What the top level made was made before any case, so it counts where a case uses it.
        self._made = made_at_top_level(statements, watched)
        self._locals: list[set[str]] = []

    def mark(self, statement: ast.stmt) -> None:
        """Mark all that is inside a top-level statement."""
        self._visit(statement)

    def _visit(self, node: Any) -> list[ast.expr]:
        """Mark what is inside the node, and give the marks that belong before it."""
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            return []  # a docstring, or a remark
        marks = self._marks(node)
        if isinstance(node, _FUNCTIONS):
            self._visit_function(node)
        else:
            self._visit_children(node)
        # A loop counts once it turns, and a lambda once it is called.
        if isinstance(node, ast.For | ast.AsyncFor | ast.While):
            node.body[:0] = map(as_statement, marks)
        elif isinstance(node, ast.Lambda):
            node.body = after(marks, node.body)
        elif isinstance(node, ast.comprehension):
            node.ifs[:0] = marks
        elif isinstance(node, ast.Subscript | ast.Starred) and not _gives_a_value(node):
            node.value = after(marks, node.value) if _gives_a_value(node.value) else node.value
        elif isinstance(node, ast.stmt) or _gives_a_value(node):
            return marks
        return []

    def _visit_function(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        own = _own_nodes(node)
        declarations = [inner for inner in own if isinstance(inner, ast.Global | ast.Nonlocal)]
        names = {inner.arg for inner in own if isinstance(inner, ast.arg)}
        names |= {inner.id for inner in own if isinstance(inner, ast.Name) and not _is_read(inner)}
        self._locals.append(names)
        self._visit_children(node)
        self._locals.pop()
        # A declaration holds for the whole function, whichever branch it stands in.
        marks = [mark for declaration in declarations for mark in self._marks(declaration)]
        if not self._locals:
            marks += self._marks_of_name(node.name, node)
        start = int(ast.get_docstring(node, clean=False) is not None)
        node.body[start:start] = map(as_statement, marks)

    def _visit_children(self, node: ast.AST) -> None:
        for field, content in ast.iter_fields(node):
            if field in LEFT_ALONE:
                continue
            if isinstance(content, list):
                content[:] = [new for child in content for new in self._marked(node, child)]
            elif isinstance(content, ast.AST):
                (marked,) = self._marked(node, content)
                setattr(node, field, marked)

    def _marked(self, parent: ast.AST, child: Any) -> list[Any]:
        if not isinstance(child, ast.AST):
            return [child]
        if _is_only_syntax(parent, child):
            self._visit_children(child)
            return [child]
        marks = self._visit(child)
        if isinstance(child, ast.stmt):
            return [*map(as_statement, marks), child]
        return [after(marks, child) if isinstance(child, ast.expr) else child]

    def _marks(self, node: ast.AST) -> list[ast.expr]:
        place = node.iter if isinstance(node, ast.comprehension) else node
        used = [use for use in dict.fromkeys(constructs_of(node)) if use in self._watched]
        marks: list[ast.expr] = [hook(SAW, place, use) for use in used]
        if isinstance(node, ast.Name) and _is_read(node):
            marks += self._marks_of_name(node.id, node)
        return marks

    def _marks_of_name(self, name: str, place: ast.AST) -> list[ast.expr]:
        if any(name in names for names in self._locals):
            return []
        return [hook(SAW, place, use) for use in self._made.get(name, ())]


def _is_read(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", ast.Load()), ast.Load)


def _gives_a_value(node: ast.AST) -> bool:
    is_expression = isinstance(node, ast.expr) and not isinstance(node, ast.Starred | ast.Slice)
    return is_expression and _is_read(node)


def _is_only_syntax(parent: ast.AST, child: ast.AST) -> bool:
    """Whether a node that looks like a literal makes no value of the student's."""
    match parent, child:
        case (ast.JoinedStr(), _) | (ast.ExceptHandler() | ast.Subscript(), ast.Tuple()):
            return True
        case ast.FormattedValue(format_spec=spec), _:
            return child is spec
        case ast.Assign(targets=[ast.Tuple()]), ast.Tuple():  # as in `a, b = b, a`
            return True
        case ast.Call(func=ast.Name(id=name)), ast.Constant():
            return name.startswith("<")  # put there to give Python 2 its meaning
    return False


def _own_nodes(function: ast.AST) -> list[ast.AST]:
    """The nodes of a function, but for those of the functions and classes inside it."""
    nodes = list(ast.iter_child_nodes(function))
    for node in nodes:
        if not isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
            nodes += ast.iter_child_nodes(node)
    return nodes
