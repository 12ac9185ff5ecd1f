"""Known right and wrong solutions, each of which must get the verdict that it declares."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from grader.errors import Fault, Place, SpecError
from grader.spec.course import Location, read_text, shown
from grader.spec.model import Assignment
from grader.spec.wording import listed, nearest, quoted, suggestion
from grader.verify.baseline import account
from grader.verify.context import VerifyContext, has_costly_violation
from grader.verify.model import Finding

FOLDER = "variants"

_KEYS = ("file", "fails", "breaks")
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


def load_variants(location: Location, assignment: Assignment) -> list[Variant]:
    folder, faults = location.reference / FOLDER, list[Fault]()
    paths = sorted(path for path in folder.rglob("*.py") if not path.name.startswith("."))
    variants = [_read(path, folder, assignment, faults) for path in paths]
    if faults:
        raise SpecError(faults)
    return variants


def check_variant(context: VerifyContext, variant: Variant) -> Iterator[Finding]:
    owner = next(id for id, (each, _) in context.parts.items() if variant.file in each.files)
    if not context.has_reference(owner):
        message = f"A variant is laid over the reference, and `{variant.file}` has none. Add it."
        yield Finding("variants", variant.name, "failed", message, place=variant.place)
        return
    file = context.file_of(context.parts[owner][0])
    outline = context.sources({file: variant.text}).outline(file)
    # A later definition replaces an earlier one. But Python 2 cannot share a file with Python 3,
    # and a script would run twice.
    is_script = any(part.runs_script for part in context.parts[owner][0].parts)
    stands_alone = outline.python == 2 or is_script
    text = variant.text if stands_alone else f"{context.text(file)}\n\n{variant.text}"
    affected = [
        id
        for id, (problem, _) in context.parts.items()
        if file in context.reference.program(problem).outlines
    ]
    found = context.verdicts({file: text}, affected)
    fails = {part.id for part in found if not part.correct}
    breaks = {part.id for part in found if has_costly_violation(part)}

    if variant.right or variant.fails or variant.breaks:
        surprises = [
            *_surprises("fail", variant.fails, fails),
            *_surprises("break a rule of", variant.breaks, breaks),
        ]
    else:
        surprises = [] if fails or breaks else ["It should fail, but passes every test."]
    if not surprises:
        yield Finding("variants", variant.name, place=variant.place)
        return
    unforeseen = (fails - variant.fails) | (breaks - variant.breaks)
    detail = [f"Line {fault.line} does not compile: {fault.message}." for fault in outline.faults]
    detail += [account(part) for part in found if part.id in unforeseen]
    detail.append(
        "If the variant is as it should be, correct the spec."
        if unforeseen
        else "Add a test or a rule that catches its mistake."
    )
    message = " ".join(surprises)
    yield Finding("variants", variant.name, "failed", message, "\n".join(detail), variant.place)


def _surprises(verb: str, declared: frozenset[str], found: set[str]) -> Iterator[str]:
    if missed := sorted(declared - found):
        yield f"It should {verb} {listed(missed, 'and')}, but does not."
    if extra := sorted(found - declared):
        yield f"It should not {verb} {listed(extra)}, but does."


def _read(path: Path, folder: Path, assignment: Assignment, faults: list[Fault]) -> Variant:
    name, text, top = path.relative_to(folder), read_text(path), Place(shown(path), 1)
    right = name.parts[0] == "right"
    if name.parts[0] not in ("right", "wrong"):
        faults.append(Fault(top, "Move this variant into right/ or wrong/, to say which it is."))

    header = dict(_header(text, top.file, faults))
    judged = [each for each in assignment.problems if not all(p.manual for p in each.parts)]
    files = [file for problem in judged for file in problem.files]
    one_file = len({problem.files for problem in judged}) == 1
    file, place = header.get("file", (files[0] if one_file else "", top))
    if file not in files:
        known = listed(dict.fromkeys(files)) if files else "none"
        faults.append(Fault(place, f"Start with `# file: NAME`. The files with tests: {known}."))

    ids = [part.id for part in assignment.parts if not part.manual]
    declared = {}
    for key in ("fails", "breaks"):
        value, place = header.get(key, ("", top))
        declared[key] = frozenset(value.replace(",", " ").split())
        if right and declared[key]:
            faults.append(Fault(place, f"A right variant {key} nothing. Move it into wrong/."))
        for id in declared[key].difference(ids):
            advice = suggestion(id, ids, "Name a part that has tests.")
            faults.append(Fault(place, f"There is no such part as {quoted(id)}. {advice}"))
    return Variant(name.as_posix(), top, text, file, right, declared["fails"], declared["breaks"])


def _header(text: str, file: str, faults: list[Fault]) -> Iterator[tuple[str, tuple[str, Place]]]:
    for number, line in enumerate(text.split("\n"), start=1):
        if line.strip() and not line.startswith("#"):
            return
        if match := _HEADER_LINE.match(line):
            key, place = match[1].lower(), Place(file, number)
            if key in _KEYS:
                yield key, (match[2].strip(), place)
            elif meant := nearest(key, _KEYS, 0.8):
                faults.append(Fault(place, f"Unknown key {quoted(key)}. Did you mean `{meant}`?"))
