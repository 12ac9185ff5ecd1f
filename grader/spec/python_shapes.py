"""The shapes of keys whose values are Python."""

from grader.spec import snippets
from grader.spec.shapes import Block, Expression, Scalar

STRING = {"type": "string"}
_ANY = {"type": ["string", "number", "boolean", "array"]}

EXPRESSION = Expression("a Python expression", snippets.expression, _ANY)
TYPED_INPUT = Expression("a Python expression", snippets.typed_input, _ANY)
VALIDATOR = Expression("a Python expression", snippets.validator, _ANY)
LOOP = Scalar("`NAMES in EXPRESSION`", snippets.loop, {**STRING, "pattern": r"\sin\s"})
STATEMENTS = Block("Python statements", snippets.statements, STRING)
