"""Tells of a function that is missing, broken or not started, which explains all that follows."""

import re
from collections.abc import Callable, Sequence

from grader.feedback.notes import why_skipped
from grader.feedback.traceback_lines import frames_of
from grader.findings import Failure, FailureKind, Frame
from grader.runner.messages import Effect
from grader.runner.program import Program, SkippedStatement
from grader.source.cells import cell_and_line
from grader.spec.model import Part
from grader.spec.names import names_in

_UNDEFINED = re.compile(r"name '(\w+)' is not defined")


class Readiness:
    def __init__(self, part: Part, program: Program, is_unwritten: Callable[[str], bool]) -> None:
        self._part = part
        self._program = program
        self._is_unwritten = is_unwritten

    def fault(self, sources: Sequence[str], effect: Effect) -> Failure | None:
        named = [name for source in sources for name in names_in(source)]
        raised = effect.raised
        if raised and "NameError" in raised.types:
            undefined = _UNDEFINED.match(raised.message)
            if undefined and (failure := self._undefined(undefined[1], effect)):
                return failure
        for name in self._part.functions:
            if name in named and self._is_unwritten(name) and (found := self._program.find(name)):
                place = Frame(found[0], found[1].line, name)
                return Failure("not started", f"`{name}` is not written yet.", traceback=(place,))
        return None

    def unwritten_script(self) -> Failure | None:
        path = self._program.path
        if not self._is_unwritten(path):
            return None
        return Failure("not started", f"`{path}` is not written yet.")

    def _undefined(self, name: str, effect: Effect) -> Failure | None:
        for path, outline in self._program.outlines.items():
            for fault in outline.faults:
                if name in fault.names:
                    at = self._program.line_name(fault.line, path)
                    return Failure(
                        "syntax",
                        f"`{name}` has a syntax error at {at}: {fault.sentence}",
                        "Python cannot run it until that is mended. Check the line above it too.",
                        traceback=(Frame(path, fault.line, name),),
                    )
        frames = frames_of(self._program, effect)
        path = frames[-1].file if frames else self._program.path
        if failure := self._never_set(name, path, frames):
            return failure
        if frames:
            return None  # an ordinary NameError inside the student's own code
        return Failure("missing", f"`{name}` is not defined in `{path}`.", self._where_is(name))

    def _never_set(self, name: str, path: str, frames: tuple[Frame, ...]) -> Failure | None:
        """For a variable that top-level code would set, had it run."""
        variables = self._program.outlines[path].variables
        variable = next((variable for variable in variables if variable.name == name), None)
        if variable is None:
            return None
        if variable.guarded:
            cause = f'line {variable.line} sets it only under `if __name__ == "__main__":`.'
            advice = (
                "That block does not run when your file is imported, as it is for testing. "
                f"Set `{name}` above the block, or pass it to the function as an argument."
            )
        elif skipped := self._program.skipped.get((path, variable.statement_line)):
            at = self._program.line_name(variable.statement_line, path)
            cause = f"{at} was skipped while loading: {why_skipped(skipped)}"
            advice = f"Mend that statement, or pass `{name}` to the function as an argument."
        elif failed := self._failure_in_cell(path, variable.statement_line):
            at, why = self._program.line_name(failed[0], path), why_skipped(failed[1])
            cause = f"its cell stopped at {at}: {why}"
            advice = "Mend that statement, then restart the kernel and run all the cells."
        else:
            return None
        place = frames or (Frame(path, variable.line, ""),)
        kind: FailureKind = "error" if frames else "missing"
        return Failure(kind, f"`{name}` is not defined, since {cause}", advice, traceback=place)

    def _failure_in_cell(self, path: str, line: int) -> tuple[int, SkippedStatement] | None:
        place = cell_and_line(self._program.texts[path], line)
        for earlier in range(line - 1, line - place[1], -1) if place else ():
            if skipped := self._program.skipped.get((path, earlier)):
                return earlier, skipped
        return None

    def _at(self, line: int) -> str:
        return self._program.line_name(line).capitalize()

    def _where_is(self, name: str) -> str:
        import difflib

        outline = self._program.outlines[self._program.path]
        for found in outline.definitions:
            if found.name == name and found.owner:
                return f"{self._at(found.line)} defines it inside `{found.owner}`. Unindent it."
            if found.name == name:
                at = self._at(found.line)
                return f"{at} defines it, but is not reached when the file is imported."
        spellings = {found.name.lower(): found for found in outline.definitions}
        for close in difflib.get_close_matches(name.lower(), spellings, 1, 0.8):
            found = spellings[close]
            return f"{self._at(found.line)} has `{found.name}`. Spell it exactly `{name}`."
        return f"Write it under exactly that name: `{name}`."
