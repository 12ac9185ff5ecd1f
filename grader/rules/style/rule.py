"""The rule's keys, and what its faults cost."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import ClassVar

from grader.errors import UserError
from grader.feedback import style as words
from grader.findings import StyleFault, TestFindings, Violation
from grader.kinds.planning import Planning, Refused
from grader.kinds.protocol import findings_of
from grader.plan.case import Case
from grader.plan.model import Plan, PlannedTest
from grader.rules.evidence import Evidence
from grader.rules.protocol import RuleKind
from grader.rules.style import ruff
from grader.rules.style.settings import CHECKS, StyleSettings
from grader.rules.style.starter_filter import (
    CheckedFile,
    checked_file,
    has_own_code,
    once_each,
    own_faults,
)
from grader.rules.style.style_only_test import OwnWork
from grader.rules.written_keys import WrittenPart
from grader.source.model import Outline
from grader.spec.course import files_in, read_text
from grader.spec.scalars import COST, COUNT, TEXT, choice
from grader.spec.shapes import Fields, Key, ListOf, Record
from grader.spec.wording import quoted, suggestion
from grader.values.codec import encode

_RULE = Record(
    "rule",
    {
        "checks": Key(
            ListOf(choice(*CHECKS, "all", true="all", false="none")),
            "What is checked. Default: all.",
        ),
        "line_length": Key(COUNT, "The most characters on a line. Default: 79."),
        "statements": Key(COUNT, "The most statements in a function. Default: 25."),
        "settings": Key(TEXT, "A file of ruff's settings in the spec's folder."),
        "each": Key(COST, "What one fault costs. Default: 5%, or 10% in a part of its own."),
        "cost": Key(COST, "The most that all cost. Default: 20%, or 100% in a part of its own."),
    },
    short="checks",
)
_MOST_FAULTS_KEPT = 200
# A notebook's cells are joined with no regard for these, and `;` there hides a cell's result.
_NOT_IN_NOTEBOOKS = (
    *("E301", "E302", "E303", "E305", "E402", "E703", "W292", "W391"),
    *("D100", "B018", "I001"),
)


@dataclass(frozen=True)
class Style(RuleKind):
    """On a part with tests: in its functions, and in those that they use."""

    TAG = "style"
    KEYS: ClassVar[dict[str, Key]] = {"style": Key(_RULE, "How the code must be written.")}
    LEVELS = ("assignment", "problem", "part")

    each: Fraction = Fraction(0)
    settings: StyleSettings = StyleSettings()

    @property
    def packages(self) -> tuple[str, ...]:
        return ("ruff",)

    @classmethod
    def read(cls, written: WrittenPart) -> Iterator["Style"]:
        rule = written.scope.get("style")
        is_whole_part = any(isinstance(test, OwnWork) for test in written.part.tests)
        if rule is None:
            return
        if "none" in rule.get("checks", ()):
            if is_whole_part:
                written.fields.refuse("style", "With `style: false`, this part needs `tests`.")
        elif is_whole_part:
            each = rule.get("each", Fraction(1, 10))
            yield StylePart(rule.get("cost", Fraction(1)), each, _settings(rule))
        else:
            each = rule.get("each", Fraction(1, 20))
            yield Style(rule.get("cost", Fraction(1, 5)), each, _settings(rule))

    def plan(self, planning: Planning) -> PlannedTest:
        """Its one case is ruff's version, so that another ruff makes the findings stale."""
        try:
            ruff.lint("", "empty.py", self.settings)
        except ruff.RuffFailed as error:
            if not self.settings.text:
                raise
            raise Refused(f"ruff cannot use the `settings`. {error}", mismatch=False) from None
        case = Case(encode({}), given=ruff.version())
        return PlannedTest(OwnWork("ruff", planning.part.place), (), (case,))

    def violations(self, evidence: Evidence) -> Iterator[Violation]:
        program, functions = evidence.program, evidence.part.functions
        reached = set(program.reachable(functions))
        faults = []
        for path, outline in program.outlines.items():
            if len(program.texts[path]) > ruff.LONGEST_TEXT:
                message = words.too_long(path, ruff.LONGEST_TEXT)
                yield Violation("style", "", path, 1, message, self.cost)
                return
            for fault in self._faults(evidence, path):
                if not functions or outline.function_at(fault.line) in reached:
                    faults.append(fault)
        if faults:
            yield self._violation(evidence, faults)

    def _violation(self, evidence: Evidence, faults: list[StyleFault]) -> Violation:
        functions, first = evidence.part.functions, faults[0]
        return Violation(
            "style",
            evidence.program.outlines[first.file].function_at(first.line),
            first.file,
            first.line,
            words.summary(functions, len(faults), self.each, self.cost),
            min(self.cost, self.each * len(faults)),
            faults=tuple(faults[:_MOST_FAULTS_KEPT]),
        )

    def _faults(self, evidence: Evidence, path: str) -> list[StyleFault]:
        file, starter = _files(evidence, path)
        is_main = path == evidence.program.path
        name = posixpath.basename(evidence.work.problem.files[0] if is_main else path)
        found = self._lint(file, name)
        if starter:
            found = own_faults(file, found, starter, self._lint(starter, name))
        faults = []
        for lint in once_each(file, found):
            if not (lint.code in ("N801", "N802") and evidence.is_given(lint.marked)):
                message = words.explained(lint.code, lint.marked, lint.message)
                faults.append(StyleFault(path, lint.line, lint.code, message))
        return sorted(faults, key=lambda fault: fault.line)

    def _lint(self, file: CheckedFile, name: str) -> list[ruff.Lint]:
        stem, suffix = posixpath.splitext(name)
        # ruff asks for no docstring in a module whose name begins with `_`.
        found = ruff.lint(file.text, f"{stem.lstrip('_') or 'module'}.py", self.settings)
        return [lint for lint in found if suffix != ".ipynb" or lint.code not in _NOT_IN_NOTEBOOKS]


@dataclass(frozen=True)
class StylePart(Style):
    """A part of its own. Its points are earned by writing some code, and lost by its faults."""

    TAG = "style part"
    DECIDES_TESTS = True

    def decide_tests(self, evidence: Evidence) -> tuple[list[TestFindings], list[Violation]]:
        (planned,), program = evidence.planned.tests, evidence.program
        if any(has_own_code(*_files(evidence, path)) for path in program.outlines):
            return [findings_of(planned)], list(self.violations(evidence))
        faults = program.outlines[program.path].faults
        failure = words.nothing_to_check(program.path, faults, program.line_name)
        return [findings_of(planned, failure)], []

    def _faults(self, evidence: Evidence, path: str) -> list[StyleFault]:
        """Code that cannot be read cannot be checked, so it counts as a fault."""
        starter = evidence.given_file(path)
        broken = evidence.program.outlines[path].faults
        unread = [StyleFault(path, fault.line, "syntax", words.UNREADABLE) for fault in broken]
        excused = len(starter[1].faults) if starter else 0
        faults = [*super()._faults(evidence, path), *unread[excused:]]
        return sorted(faults, key=lambda fault: fault.line)


def require_same_ruff(plan: Plan) -> None:
    """In one class, a score must not depend on which machine gave it."""
    for problem in plan.problems.values():
        for part in problem.parts.values():
            for tag in part.for_rules.keys() & {Style.TAG, StylePart.TAG}:
                wanted = part.for_rules[tag].cases[0].given
                if wanted != ruff.version():
                    raise UserError(f"It has ruff {ruff.version()}. Install ruff {wanted} there.")


def _files(evidence: Evidence, path: str) -> tuple[CheckedFile, CheckedFile | None]:
    """The student's file, and the starter's for it."""
    program = evidence.program

    def parses(text: str) -> bool:
        compiled = evidence.work.runner.compile(path, text, (program.python,), None, None)
        return not compiled.outline.faults

    def checked(text: str, outline: Outline) -> CheckedFile:
        return checked_file(text, outline, parses)

    given = evidence.given_file(path)
    return checked(program.texts[path], program.outlines[path]), checked(*given) if given else None


def _settings(rule: Fields) -> StyleSettings:
    checks = rule.get("checks", ("all",))
    name, text = rule.get("settings", ""), ""
    if name:
        present = files_in(Path(rule.place.file).parent, without="provided")
        if name in present:
            text = read_text(present[name])
        else:
            advice = suggestion(name, present, "Put it there, or a link to it.")
            rule.refuse("settings", f"The spec's folder has no file {quoted(name)}. {advice}")
    if rule.get("line_length", 0) > 320:
        rule.refuse("line_length", "ruff allows a `line_length` of at most 320.")
    return StyleSettings(
        tuple(check for check in CHECKS if check in checks or "all" in checks),
        text=text,
        is_pyproject=name.endswith("pyproject.toml"),
        **rule.only("line_length", "statements"),
    )
