"""Every design rule, in the order in which its violations are told."""

from grader.rules import abstract, functions, helpers, names, sequence, unchanged, uses
from grader.rules.protocol import RuleKind

RULES: tuple[type[RuleKind], ...] = (
    uses.Forbid,
    uses.Require,
    unchanged.Unchanged,
    functions.Functions,
    names.Names,
    sequence.Sequence,
    helpers.Helper,
    abstract.Abstract,
)
