"""Every design rule, in the order in which its violations are told."""

from grader.rules import (
    abstract_type,
    allow,
    functions,
    growth,
    helpers,
    names,
    sequence,
    unchanged,
    uses,
)
from grader.rules.protocol import RuleKind
from grader.rules.style.rule import Style

RULES: tuple[type[RuleKind], ...] = (
    uses.Forbid,
    uses.Require,
    allow.Allow,
    unchanged.Unchanged,
    functions.Functions,
    names.Names,
    sequence.Sequence,
    helpers.Helper,
    growth.Growth,
    Style,
    abstract_type.Abstract,
)
