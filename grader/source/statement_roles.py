"""Tells what a top-level statement is for, which decides how patient the worker is with it."""

import ast

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def role_of(statement: ast.stmt) -> str:
    """A "function" runs nothing as it is defined, and a "guard" is `if __name__ == "__main__"`."""
    match statement:
        case ast.FunctionDef(decorator_list=[], args=arguments) if _runs_nothing(arguments):
            return "function"
        case ast.Assert() | ast.Expr():
            return "check"
    if is_guard(statement):
        return "guard"
    binds = isinstance(statement, (*DEFINITIONS, ast.Import, ast.ImportFrom))
    return "definition" if binds else "other"


def is_guard(statement: ast.stmt) -> bool:
    match statement:
        case ast.If(
            ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])
            | ast.Compare(ast.Constant("__main__"), [ast.Eq()], [ast.Name("__name__")])
        ):
            return True
    return False


def is_bare_string(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Constant(str())):
            return True
    return False


def may_build(statement: ast.stmt) -> bool:
    """False if more steps could not help it to leave something that is of use."""
    match statement:
        case ast.Assert() | ast.Expr(ast.Call(ast.Name("print"))):
            return False
        case ast.While(ast.Constant(condition)) if condition:
            return any(isinstance(node, ast.Break) for node in ast.walk(statement))
    return True


def _runs_nothing(arguments: ast.arguments) -> bool:
    defaults = (*arguments.defaults, *arguments.kw_defaults)
    return all(isinstance(default, ast.Constant | None) for default in defaults)
