"""Turns a syntax tree's expressions into terms."""

import ast
from collections.abc import Sequence

from grader.similar import normal_expressions
from grader.similar.normal_expressions import ITEM, NONE, Term, make, substitute
from grader.source.python2_syntax import HELPER

_PYTHON2_NAMES = {"xrange": "range", "raw_input": "input", f"{HELPER}repr": "repr"}


def term_of(node: ast.AST | None) -> Term:
    match node:
        case ast.Name(name):
            return normal_expressions.name(_PYTHON2_NAMES.get(name, name))
        case ast.Constant(value):
            return _literal(value)
        case ast.Call(ast.Name(name), [_, _, *printed]) if name == f"{HELPER}print":
            return _python2_print(printed)
        case ast.Call(callee, arguments, keywords):
            return make("Call", *map(term_of, (callee, *arguments, *keywords)))
        case ast.Attribute(value, attribute):
            return make("Attribute", term_of(value), text=attribute)
        case ast.BinOp(left, operator, right):
            return make(type(operator).__name__, term_of(left), term_of(right))
        case ast.Compare(left, operators, others):
            return _comparison([term_of(side) for side in (left, *others)], operators)
        case ast.BoolOp(operator, values):
            return make(type(operator).__name__, *map(term_of, values))
        case ast.UnaryOp(operator, operand):
            return make(type(operator).__name__, term_of(operand))
        case ast.Slice(lower, upper, step):
            return make("Slice", term_of(lower), term_of(upper), term_of(step))
        case ast.ListComp(item, loops) | ast.GeneratorExp(item, loops) | ast.SetComp(item, loops):
            return _comprehension(term_of(item), loops)
        case ast.DictComp(key, value, loops):
            return _comprehension(make("Dict", term_of(key), term_of(value)), loops)
        case ast.Lambda(parameters, body):
            return lambda_of(parameter_names(parameters), term_of(body))
        case ast.NamedExpr(_, value) | ast.Await(value):
            return term_of(value)
        case None:
            return NONE
    children = [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
    return make(type(node).__name__, *map(term_of, children))


def comprehension_of(item: Term, target: Term, source: Term, condition: Term) -> Term:
    unnamed = _unpacked(target, ITEM)
    return make("comprehension", substitute(item, unnamed), source, substitute(condition, unnamed))


def lambda_of(parameters: Sequence[str], body: Term) -> Term:
    positions = {name: Term("argument", str(index)) for index, name in enumerate(parameters)}
    return make("Lambda", substitute(body, positions))


def parameter_names(parameters: ast.arguments) -> tuple[str, ...]:
    named = [*parameters.posonlyargs, *parameters.args, *parameters.kwonlyargs]
    starred = [each for each in (parameters.vararg, parameters.kwarg) if each]
    return tuple(parameter.arg for parameter in (*named, *starred))


def bound_names(target: ast.AST | None) -> tuple[str, ...]:
    if target is None:
        return ()
    return tuple(node.id for node in ast.walk(target) if isinstance(node, ast.Name))


def _unpacked(target: Term, value: Term) -> dict[str, Term]:
    if target.kind == "name":
        return {target.text: value}
    values: dict[str, Term] = {}
    for index, inner in enumerate(target.parts):
        values |= _unpacked(inner, make("Subscript", value, normal_expressions.integer(index)))
    return values


def _literal(value: object) -> Term:
    if isinstance(value, str):
        return Term("string", value)
    if isinstance(value, int) and not isinstance(value, bool):
        return normal_expressions.integer(value)
    return Term("constant", repr(value))


def _python2_print(printed: Sequence[ast.expr]) -> Term:
    if len(printed) == 1 and isinstance(printed[0], ast.Tuple):  # print(a, b)
        printed = printed[0].elts
    return make("Call", normal_expressions.name("print"), *map(term_of, printed))


def _comparison(sides: Sequence[Term], operators: Sequence[ast.cmpop]) -> Term:
    links = [
        make(type(operator).__name__, sides[index], sides[index + 1])
        for index, operator in enumerate(operators)
    ]
    return links[0] if len(links) == 1 else make("And", *links)


def _comprehension(item: Term, loops: Sequence[ast.comprehension]) -> Term:
    for loop in reversed(loops):
        condition = make("And", *map(term_of, loop.ifs))
        item = comprehension_of(item, term_of(loop.target), term_of(loop.iter), condition)
    return item
