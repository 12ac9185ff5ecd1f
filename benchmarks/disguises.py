"""What a student might do to a copied program. It shares no code with `grader.similar`."""

import ast
import builtins
import copy
import itertools
import random
from collections.abc import Callable, Iterator, Sequence

Disguise = Callable[[ast.Module, random.Random], None]

_NOUNS = ("acc", "buf", "cur", "data", "entry", "hold", "node", "out", "piece", "store", "val")
_DEAD_CODE = (
    "{new} = {number}",
    "{new} = [{old}, {number}]",
    "{new} = len(str({old})) * {number}",
    "{new} = []\n{new}.append({old})",
    "{new} = 0\nfor _ in range({number}):\n    {new} += 1",
    "{new} = {number}\nwhile {new} > 0:\n    {new} -= 2",
    "{new} = False\nif {new}:\n    print({old})",
    "if False:\n    {old} = {number}",
    "if {number} < 0:\n    return {old}",
    "while False:\n    print({number})",
    "def {new}(a):\n    return a * {number}",
    "{old} = {old}",
    "assert True",
    "pass",
)
# These never change the result either, but only running them could show it.
_LIVE_PADDING = (
    "if {old} is Ellipsis:\n    return {number}",
    "print(end='' * {number})",
    "assert id({old}) != {number}",
    "if hash(str({old})) == {number}:\n    raise ValueError({old})",
)
_MIRRORED = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE}


def rename(tree: ast.Module, chance: random.Random) -> None:
    """Variables, parameters and functions alike."""
    names = {node.name for node in _functions(tree)}
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
    new = {name: _new_name(chance) for name in sorted(names - set(dir(builtins)))}
    for node in ast.walk(tree):
        for field in ("id", "arg", "name"):
            if getattr(node, field, None) in new:
                setattr(node, field, new[getattr(node, field)])


def reorder(tree: ast.Module, chance: random.Random) -> None:
    """The functions, and neighbouring assignments that share no name."""
    places = [i for i, node in enumerate(tree.body) if isinstance(node, ast.FunctionDef)]
    shuffled = chance.sample([tree.body[i] for i in places], len(places))
    for place, function in zip(places, shuffled, strict=True):
        tree.body[place] = function
    for _, block in _blocks(tree):
        for index in range(len(block) - 1):
            one, other = block[index : index + 2]
            both_assign = isinstance(one, ast.Assign) and isinstance(other, ast.Assign)
            if both_assign and _names(one).isdisjoint(_names(other)):
                block[index : index + 2] = other, one


def pad_with_dead_code(tree: ast.Module, chance: random.Random) -> None:
    _pad(tree, chance, _DEAD_CODE, share=0.7)
    for function in _functions(tree):
        if isinstance(function.body[-1], ast.Return):
            function.body += ast.parse(f"print({chance.randrange(99)})").body
    for _ in range(3):
        unused = (
            f"def {_new_name(chance)}(a, b):\n return [a * k for k in b if k > {chance.random()}]"
        )
        tree.body.insert(chance.randrange(len(tree.body) + 1), ast.parse(unused).body[0])


def flip_conditions(tree: ast.Module, chance: random.Random) -> None:
    """Swapped branches, De Morgan's laws, and swapped operands."""
    for node in list(ast.walk(tree)):
        match node:
            case ast.If(ast.BoolOp(operator, values)) if chance.random() < 0.5:
                dual = ast.Or() if isinstance(operator, ast.And) else ast.And()
                node.test = _not(ast.BoolOp(dual, list(map(_not, values))))
            case ast.If(test, body, orelse):
                node.test, node.body, node.orelse = _not(test), orelse or [ast.Pass()], body
            case ast.Compare(left, [operator], [right]) if not isinstance(
                operator, ast.In | ast.NotIn
            ):
                mirrored = _MIRRORED.get(type(operator), type(operator))
                node.left, node.ops, node.comparators = right, [mirrored()], [left]
            case ast.BinOp(left, ast.Add() | ast.Mult(), ast.Constant(int()) as right):
                node.left, node.right = right, left


def respell_assignments(tree: ast.Module, _: random.Random) -> None:
    """`x += 1` to `x = x + 1`, and back."""
    for _, block in _blocks(tree):
        for index, node in enumerate(block):
            match node:
                case ast.AugAssign(target, operator, value):
                    block[index] = _assign(
                        target, ast.BinOp(copy.deepcopy(target), operator, value)
                    )
                case ast.Assign([ast.Name(name)], ast.BinOp(ast.Name(left), operator, value)):
                    if name == left:
                        block[index] = ast.AugAssign(_name(name), operator, value)


def add_temporaries(tree: ast.Module, chance: random.Random) -> None:
    fields = {ast.Return: "value", ast.If: "test", ast.For: "iter", ast.Assign: "value"}
    for _, block in _blocks(tree):
        for node in list(block):
            field = fields.get(type(node))
            if field and getattr(node, field) and chance.random() < 0.6:
                name = _new_name(chance)
                block.insert(block.index(node), _assign(_name(name), getattr(node, field)))
                setattr(node, field, _name(name))


def remove_temporaries(tree: ast.Module, _: random.Random) -> None:
    for function, block in _blocks(tree):
        for node, following in list(itertools.pairwise(block)):
            match node, following:
                case ast.Assign([ast.Name(name)], value), ast.Return() | ast.Assign() | ast.Expr():
                    if _count(function, name) == 2 and _count(following, name) == 1:
                        _Replace(name, value).visit(following)
                        block.remove(node)


def pad_with_live_code(tree: ast.Module, chance: random.Random) -> None:
    _pad(tree, chance, _LIVE_PADDING, share=0.25)


def rewrite_loops(tree: ast.Module, chance: random.Random) -> None:
    """Each `for` becomes a `while` with an index."""
    for _, block in _blocks(tree):
        for node in list(block):
            if isinstance(node, ast.For):
                items, index = _new_name(chance), _new_name(chance)
                *start, loop = ast.parse(
                    f"{items} = list({ast.unparse(node.iter)})\n{index} = 0\n"
                    f"while {index} < len({items}):\n"
                    f"    {ast.unparse(node.target)} = {items}[{index}]\n    {index} += 1"
                ).body
                assert isinstance(loop, ast.While)
                node.body[:0] = loop.body
                loop.body, loop.orelse = node.body, node.orelse
                place = block.index(node)
                block[place : place + 1] = [*start, loop]


def extract_helpers(tree: ast.Module, chance: random.Random) -> None:
    """Conditions and returned values move into new functions."""
    for _, block in _blocks(tree):
        for node in block:
            field = {ast.If: "test", ast.Return: "value"}.get(type(node))
            if field and getattr(node, field) and chance.random() < 0.5:
                value = getattr(node, field)
                call = (
                    f"{_new_name(chance)}({', '.join(sorted(_names(value) - set(dir(builtins))))})"
                )
                tree.body += ast.parse(f"def {call}:\n    return {ast.unparse(value)}").body
                setattr(node, field, ast.parse(call, mode="eval").body)


# `grader similar` sets out to undo the first, and makes no attempt at the second.
CHEAP: tuple[Disguise, ...] = (
    rewrite_loops,
    remove_temporaries,
    respell_assignments,
    flip_conditions,
    add_temporaries,
    reorder,
    pad_with_dead_code,
    rename,
)
COSTLY: tuple[Disguise, ...] = (extract_helpers, pad_with_live_code)


def disguised(text: str, disguises: Sequence[Disguise], chance: random.Random) -> str:
    """Comments and layout are always lost."""
    for disguise in disguises:
        tree = ast.parse(text)
        disguise(tree, chance)
        text = ast.unparse(ast.fix_missing_locations(tree)) + "\n"
    return text


class _Replace(ast.NodeTransformer):
    def __init__(self, name: str, value: ast.expr) -> None:
        self._name, self._value = name, value

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self._value if node.id == self._name else node


def _pad(tree: ast.Module, chance: random.Random, templates: Sequence[str], share: float) -> None:
    for function, block in _blocks(tree):
        old = function.args.args[0].arg if function.args.args else "__name__"
        for index in reversed(range(len(block))):
            if chance.random() < share:
                template = chance.choice(templates)
                code = template.format(new=_new_name(chance), old=old, number=chance.randint(2, 99))
                block[index:index] = ast.parse(code).body


def _functions(tree: ast.Module) -> list[ast.FunctionDef]:
    return [node for node in tree.body if isinstance(node, ast.FunctionDef)]


def _blocks(tree: ast.Module) -> Iterator[tuple[ast.FunctionDef, list[ast.stmt]]]:
    """Every list of statements inside a function, as they were before any change."""
    for function in _functions(tree):
        for node in list(ast.walk(function)):
            if isinstance(node, ast.FunctionDef | ast.If | ast.For | ast.While):
                yield function, node.body
                yield function, getattr(node, "orelse", [])


def _new_name(chance: random.Random) -> str:
    return f"{chance.choice(_NOUNS)}_{chance.randrange(100_000)}"


def _names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _count(tree: ast.AST, name: str) -> int:
    return sum(isinstance(node, ast.Name) and node.id == name for node in ast.walk(tree))


def _name(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def _not(value: ast.expr) -> ast.expr:
    return ast.UnaryOp(ast.Not(), value)


def _assign(target: ast.expr, value: ast.expr) -> ast.Assign:
    return ast.Assign([target], value)
