"""The statements, operators and literals that `forbid` and `require` can name.

Workers import this, so it knows the nodes of a syntax tree by name and does not import `ast`.
"""

from collections.abc import Iterator
from typing import Any

ANY_IMPORT = "import"

# The constructs that a node of each type, or an operator, is a spelling of.
_BY_NODE: dict[str, tuple[str, ...]] = {
    "For": ("for", "loops"),
    "AsyncFor": ("for", "loops", "async"),
    "While": ("while", "loops"),
    "comprehension": ("comprehensions", "loops"),
    "Lambda": ("lambda",),
    "Global": ("global",),
    "Nonlocal": ("nonlocal",),
    "Try": ("try",),
    "TryStar": ("try",),
    "If": ("if",),
    "IfExp": ("if", "else", "conditional expressions"),
    "Match": ("match",),
    "With": ("with",),
    "AsyncWith": ("with", "async"),
    "Break": ("break",),
    "Continue": ("continue",),
    "Pass": ("pass",),
    "Return": ("return",),
    "Raise": ("raise",),
    "Assert": ("assert",),
    "Delete": ("del",),
    "Yield": ("yield",),
    "YieldFrom": ("yield",),
    "Await": ("await",),
    "FunctionDef": ("def",),
    "AsyncFunctionDef": ("def", "async"),
    "ClassDef": ("class",),
    "Assign": ("=",),
    "NamedExpr": (":=",),
    "Starred": ("unpacking",),
    "List": ("lists",),
    "ListComp": ("lists",),
    "Tuple": ("tuples",),
    "Set": ("sets",),
    "SetComp": ("sets",),
    "Dict": ("dicts",),
    "DictComp": ("dicts",),
    "JoinedStr": ("f-strings", "strings"),
    "And": ("and",),
    "Or": ("or",),
    "Not": ("not",),
    "In": ("in",),
    "NotIn": ("in", "not"),
    "Is": ("is",),
    "IsNot": ("is", "not"),
    "USub": ("-",),
    "UAdd": ("+",),
}
# Each operator's node, and the name that it has as a special method and in `operator`.
_ARITHMETIC = {
    "+": ("Add", "add"),
    "-": ("Sub", "sub"),
    "*": ("Mult", "mul"),
    "/": ("Div", "truediv"),
    "//": ("FloorDiv", "floordiv"),
    "%": ("Mod", "mod"),
    "**": ("Pow", "pow"),
    "@": ("MatMult", "matmul"),
    "&": ("BitAnd", "and_"),
    "|": ("BitOr", "or_"),
    "^": ("BitXor", "xor"),
    "<<": ("LShift", "lshift"),
    ">>": ("RShift", "rshift"),
}
_OPERATORS = _ARITHMETIC | {
    "~": ("Invert", "invert"),
    "==": ("Eq", "eq"),
    "!=": ("NotEq", "ne"),
    "<": ("Lt", "lt"),
    "<=": ("LtE", "le"),
    ">": ("Gt", "gt"),
    ">=": ("GtE", "ge"),
}
_BY_NODE |= {node: (symbol,) for symbol, (node, _) in _OPERATORS.items()}
_BY_METHOD = {"__contains__": "in", "__getitem__": "indexing", "__setitem__": "indexing"} | {
    f"__{side}{name.rstrip('_')}__": symbol
    for symbol, (_, name) in _OPERATORS.items()
    for side in (("", "r", "i") if symbol in _ARITHMETIC else ("",))
}
_BY_CONSTANT = {
    str: "strings",
    bytes: "bytes literals",
    float: "floats",
    complex: "complex numbers",
}

# The functions that are other spellings of a construct.
FUNCTIONS: dict[str, tuple[str, ...]] = {
    **{symbol: (f"operator.{name}",) for symbol, (_, name) in _OPERATORS.items()},
    "in": ("operator.contains",),
    "is": ("operator.is_", "operator.is_not"),
    "not": ("operator.not_",),
    "indexing": ("operator.getitem", "operator.setitem", "operator.itemgetter"),
    "slices": ("slice",),
    "lists": ("list",),
    "tuples": ("tuple",),
    "sets": ("set", "frozenset"),
    "dicts": ("dict", "collections.defaultdict", "collections.Counter", "collections.OrderedDict"),
    "strings": ("str", "repr", "format", "ascii"),
    "floats": ("float",),
}

CONSTRUCTS = frozenset(
    {
        *(construct for constructs in _BY_NODE.values() for construct in constructs),
        *(f"{symbol}=" for symbol in _ARITHMETIC),
        *_BY_CONSTANT.values(),
        *FUNCTIONS,
        *("recursion", "elif", "except", "finally", "decorators", "True", "False", "None"),
        ANY_IMPORT,
    }
)


def functions_for(use: str) -> tuple[str, ...]:
    """The dotted names of the functions whose calls count as this use."""
    if use in CONSTRUCTS or use.startswith("import "):
        return FUNCTIONS.get(use, ())
    return (use,)


def constructs_of(node: Any) -> Iterator[str]:
    """Those that the node itself spells, whatever the nodes inside it do."""
    kind = type(node).__name__
    yield from _BY_NODE.get(kind, ())
    if kind == "Constant":
        if node.value is None or type(node.value) is bool:
            yield repr(node.value)
        elif type(node.value) in _BY_CONSTANT:
            yield _BY_CONSTANT[type(node.value)]
    elif kind == "Subscript":
        yield from _subscripts(node)
    elif kind == "Attribute" and node.attr in _BY_METHOD:
        yield _BY_METHOD[node.attr]
    elif kind == "AnnAssign" and node.value:
        yield "="
    elif kind == "AugAssign":
        (symbol,) = constructs_of(node.op)
        yield from (symbol, f"{symbol}=")
    elif kind in ("BinOp", "BoolOp", "Compare", "UnaryOp") and not _is_signed_number(node):
        for operator in node.ops if kind == "Compare" else [node.op]:
            yield from constructs_of(operator)
    yield from _clauses(node)


def constructs_within(tree: Any) -> Iterator[str]:
    pending = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, list):
            pending += node
        elif hasattr(node, "_fields"):
            yield from constructs_of(node)
            pending += [getattr(node, field, None) for field in node._fields]


def _subscripts(node: Any) -> Iterator[str]:
    for index in getattr(node.slice, "elts", None) or [node.slice]:
        yield "slices" if type(index).__name__ == "Slice" else "indexing"
    called = getattr(getattr(node.value, "func", None), "id", "")
    if called == "globals" and type(node.ctx).__name__ != "Load":
        yield "global"


def _is_signed_number(node: Any) -> bool:
    is_sign = type(getattr(node, "op", None)).__name__ in ("USub", "UAdd")
    return is_sign and type(node.operand).__name__ == "Constant"


def _clauses(node: Any) -> Iterator[str]:
    otherwise = getattr(node, "orelse", None)
    if isinstance(otherwise, list) and otherwise:
        first = otherwise[0]
        is_elif = type(first).__name__ == "If" and first.col_offset == node.col_offset
        yield "elif" if is_elif else "else"
    if getattr(node, "handlers", None):
        yield "except"
    if getattr(node, "finalbody", None):
        yield "finally"
    if getattr(node, "decorator_list", None):
        yield "decorators"
