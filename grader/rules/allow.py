"""`allow`: the only modules, or the only built-in functions, that the code may use."""

import builtins
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from grader.findings import Violation
from grader.rules.evidence import Evidence
from grader.rules.observed_uses import MOST_PLACES, outside_module, places, worded
from grader.rules.protocol import OWN_COST, RuleKind
from grader.rules.use_name_check import objection
from grader.rules.written_keys import WrittenPart
from grader.spec.constructs import ANY_IMPORT
from grader.spec.scalars import DOTTED_NAME, NAME
from grader.spec.shapes import Key, ListOf, Record
from grader.spec.wording import listed

# Exceptions are always allowed, and so is what any class needs.
_ALWAYS = ("super", "object")
_BUILT_INS = tuple(
    name
    for name, value in sorted(vars(builtins).items())
    if name.islower() and not name.startswith("_") and name not in _ALWAYS
    if getattr(value, "__module__", "") in ("builtins", "io", "_io")
)
_RULE = Record(
    "rule",
    {
        "imports": Key(ListOf(DOTTED_NAME, may_be_empty=True), "The only modules to use."),
        "builtins": Key(ListOf(NAME, may_be_empty=True), "The only built-ins to call."),
        **OWN_COST,
    },
)


@dataclass(frozen=True)
class Allow(RuleKind):
    TAG = "allow"
    KEYS: ClassVar[dict[str, Key]] = {
        "allow": Key(_RULE, "The only `imports` or `builtins` that the code may use.")
    }
    LEVELS = ("assignment", "problem", "part")

    imports: tuple[str, ...] | None = None  # None allows them all
    builtins: tuple[str, ...] | None = None

    @classmethod
    def read(cls, written: WrittenPart) -> Iterator["Allow"]:
        rule = written.scope.get("allow")
        if rule is None:
            return
        if not any(rule.written("imports", "builtins")):
            rule.refuse("imports", "`allow` needs `imports`, `builtins` or both.")
        for key, prefix in (("imports", "import "), ("builtins", "")):
            for name in rule.get(key, ()):
                if cause := objection(prefix + name, "allow", written.provided):
                    rule.refuse(key, f"In `allow`: {cause}")
        yield cls(written.cost(rule), rule.get("imports"), rule.get("builtins"))

    @property
    def uses(self) -> tuple[str, ...]:
        modules = () if self.imports is None else (ANY_IMPORT,)
        allowed = _BUILT_INS if self.builtins is None else self.builtins
        return (*modules, *(name for name in _BUILT_INS if name not in allowed))

    def violations(self, evidence: Evidence) -> Iterator[Violation]:
        banned = set(self.uses)

        def counts(what: str) -> bool:
            module = outside_module(evidence.program, what)
            return not self._allows_module(module) if module else what in banned

        for use, secret in places(evidence, counts)[:MOST_PLACES]:
            is_import = use.what.startswith("import ")
            allowed = self.imports if is_import else self.builtins
            others = f"You may use only {listed(allowed, 'and')}." if allowed else ""
            # A worker may lie, and a module's name must not carry an input.
            named = use.what.removeprefix("import ") in evidence.program.texts.get(use.file, "")
            what = worded(use.what) if named or not is_import else "a module"
            message = f"{{function}} uses {what}, which is not allowed here. {others}".strip()
            yield evidence.violation(self, message, use.file, use.line, secret=secret)

    def _allows_module(self, module: str) -> bool:
        if self.imports is None:
            return True
        return any(f"{module}.".startswith(f"{allowed}.") for allowed in self.imports)
