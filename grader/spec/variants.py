"""Known right and wrong solutions, and what the comments at their top declare."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from grader.errors import Fault, Place, SpecError
from grader.spec.course import VARIANTS_FOLDER, Location, shown, text_of, variant_files
from grader.spec.model import AssignmentSpec
from grader.spec.wording import listed, nearest, quoted, suggestion

_KEYS = ("file", "fails", "breaks", "bug")
_HEADER_LINE = re.compile(r"#\s*(\w+)\s*:(.*)")


@dataclass(frozen=True)
class Variant:
    name: str  # like right/recursive.py
    place: Place
    text: str
    file: str  # the student's file that it is a version of
    right: bool
    fails: frozenset[str]
    breaks: frozenset[str]
    bug: str = ""  # what a student is told whose own tests miss it

    def laid_over(self, reference: str, assignment: AssignmentSpec) -> str:
        """The whole file. A later definition replaces an earlier one. A script is not added to."""
        problems = [problem for problem in assignment.problems if self.file in problem.files]
        if any(part.runs_script for problem in problems for part in problem.parts):
            return self.text
        if self.file.endswith(".ipynb"):
            return f"{reference}# %%\n{self.text}"  # as its last cell
        return f"{reference}\n\n{self.text}"


def load_variants(location: Location, assignment: AssignmentSpec) -> list[Variant]:
    folder = Path(shown(location.reference / VARIANTS_FOLDER))
    return read_variants(variant_files(location), assignment, folder)


def read_variants(
    files: Mapping[str, bytes], assignment: AssignmentSpec, folder: Path
) -> list[Variant]:
    """`folder` is for messages. Raises one SpecError with the faults of all the files."""
    faults: list[Fault] = []
    variants = []
    for name, data in files.items():
        top = Place(str(folder / name), 1)
        variants.append(_read(name, text_of(data, top), top, assignment, faults))
    if faults:
        raise SpecError(faults)
    return variants


def _read(
    name: str, text: str, top: Place, assignment: AssignmentSpec, faults: list[Fault]
) -> Variant:
    side = name.partition("/")[0]
    if side not in ("right", "wrong"):
        faults.append(Fault(top, "Move this variant into right/ or wrong/, to say which it is."))
    right = side == "right"

    header = dict(_header(text, top.file, faults))
    files, usual = _files_with_tests(assignment)
    file, place = header.get("file", (usual, top))
    if file not in files:
        known = listed(files) if files else "none"
        faults.append(Fault(place, f"Start with `# file: NAME`. The files with tests: {known}."))

    ids = [part.id for part in assignment.tested_parts]
    declared = {}
    for key in ("fails", "breaks"):
        value, place = header.get(key, ("", top))
        declared[key] = frozenset(value.replace(",", " ").split())
        if right and declared[key]:
            faults.append(Fault(place, f"A right variant {key} nothing. Move it into wrong/."))
        for id in declared[key].difference(ids):
            advice = suggestion(id, ids, "Name a part that has tests.")
            faults.append(Fault(place, f"There is no such part as {quoted(id)}. {advice}"))

    bug, place = header.get("bug", ("", top))
    if right and bug and any(part.tested_file for part in assignment.parts):
        faults.append(Fault(place, "A right variant has no bug. Move it into wrong/."))
    return Variant(name, top, text, file, right, declared["fails"], declared["breaks"], bug)


def _files_with_tests(assignment: AssignmentSpec) -> tuple[list[str], str]:
    """Those that a variant may name, and the one that it means if it names none."""
    files: list[str] = []
    solutions: list[tuple[str, ...]] = []  # each with its right names; no file of students' tests
    for problem in assignment.problems:
        parts = [part for part in problem.parts if not part.manual]
        files += problem.files if parts else ()
        if not all(part.tested_file for part in parts):
            solutions.append(problem.files)
    for part in assignment.parts:
        if part.tested_file and part.tested_file not in files:
            files.append(part.tested_file)
            solutions.append((part.tested_file,))
    usual = solutions[0][0] if len(set(solutions)) == 1 else ""
    return list(dict.fromkeys(files)), usual


def _header(text: str, file: str, faults: list[Fault]) -> Iterator[tuple[str, tuple[str, Place]]]:
    for number, line in enumerate(text.split("\n"), start=1):
        if line.strip() and not line.startswith("#"):
            return
        if match := _HEADER_LINE.match(line):
            key, place = match[1].lower(), Place(file, number)
            if key in _KEYS:
                yield key, (match[2].strip(), place)
            elif meant := nearest(key, _KEYS[:-1], 0.8):  # `# Bugs: ...` may be any comment
                faults.append(Fault(place, f"Unknown key {quoted(key)}. Did you mean `{meant}`?"))
