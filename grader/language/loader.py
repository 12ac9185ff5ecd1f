"""Loads an assignment from its spec folder, or reports everything that is wrong with it."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from grader.errors import Fault, SpecError
from grader.language import keys
from grader.language.design import with_design
from grader.language.parts import build_part, is_manual
from grader.language.policy import build_policy
from grader.spec.course import ASSIGNMENT_FILE, SUPPORT_FILE, Location, as_written, shown
from grader.spec.document import read_document
from grader.spec.inherited_keys import Scope
from grader.spec.model import AssignmentSpec, Header, Part, Problem
from grader.spec.shapes import Fields, Record
from grader.spec.trusted_names import TrustedNames, support_names
from grader.spec.wording import quoted, suggestion


def load_assignment(location: Location) -> AssignmentSpec:
    """Raises one SpecError with the faults of all the spec's files. No code of the spec is run."""
    faults: list[Fault] = []
    names = support_names(location.spec / SUPPORT_FILE, faults)
    fields = _read(location.spec / ASSIGNMENT_FILE, keys.ASSIGNMENT, faults)
    if fields is None:
        raise SpecError(faults)
    written = _read_problems(location, fields)
    scope = Scope().entering(fields)
    header = fields.get("header")
    assignment = AssignmentSpec(
        name=location.name,
        title=fields.get("title", ""),
        problems=tuple(
            _build_problem(name, problem, scope, location, names)
            for name, problem in written.items()
            if problem
        ),
        policy=build_policy(fields),
        python=tuple(dict.fromkeys(fields.get("python", AssignmentSpec.python))),
        header=Header(header.get("fields", {}), **header.only("cost")) if header else None,
        archive=fields.get("archive", f"{as_written(location.name)}.zip"),
        **fields.only("repairs"),
    )
    faults += _repeated_ids(assignment.parts)
    if "problems" not in fields.faulty and written and all(map(_has_all_points, written.values())):
        _check_total(assignment, fields)
    if faults:
        raise SpecError(faults)
    return assignment


def _read(path: Path, record: Record, faults: list[Fault]) -> Fields | None:
    node = read_document(path, faults)
    fields: Fields | None = record.read(node, path.name, faults) if node else None
    return fields


def _entries(folder: Path) -> dict[str, Path]:
    """Names are matched against these, so that letter case counts on every system."""
    return {as_written(path.name): path for path in sorted(folder.glob("*"))}


def _read_problems(location: Location, assignment: Fields) -> dict[str, Fields | None]:
    """Each problem's keys by its name; None for one that cannot be read."""
    faults = assignment.faults
    present = _entries(location.spec)
    present.pop(ASSIGNMENT_FILE, None)
    problems: dict[str, Fields | None] = {}
    for file, place in assignment.get("problems", ()):
        name = Path(file).stem
        if name in problems:
            faults.append(Fault(place, f"The problem {quoted(name)} is listed twice. Keep one."))
        elif file in present:
            problems[name] = _read(present[file], keys.PROBLEM, faults)
        else:
            problems[name] = None
            advice = suggestion(
                file if "." in file else f"{file}.yaml",
                (other for other in present if other.endswith((".yaml", ".yml"))),
                "Write it, with `file` and `parts` in it.",
            )
            cause = f"There is no problem file {quoted(file)} beside this one. {advice}"
            faults.append(Fault(place, cause))
    return problems


def _build_problem(
    name: str, fields: Fields, outer: Scope, location: Location, names: TrustedNames
) -> Problem:
    scope = outer.entering(fields)
    provided = [file.removesuffix(".py") for file in _entries(location.spec / "provided")]
    written: dict[str, Fields] = fields.get("parts", {})
    problem = Problem(
        name=name,
        files=tuple(dict.fromkeys(fields.get("file", ()))),
        parts=tuple(build_part(id, part, scope, names) for id, part in written.items()),
        **fields.only("anywhere"),
    )
    if problem.files and problem.needs_reference:
        _check_reference(problem.files, fields, location.reference)
    parts = []
    for part in problem.parts:
        if not is_manual(written[part.id]):
            part = with_design(problem, part, written[part.id], scope, provided, names)
        parts.append(part)
    return replace(problem, parts=tuple(parts))


def _check_reference(files: tuple[str, ...], fields: Fields, reference: Path) -> None:
    present = _entries(reference)
    if not any(file in present and present[file].is_file() for file in files):
        others = (name for name in present if name not in files)
        advice = suggestion(files[0], others, "Put your solution there: it gives the answers.")
        fields.refuse("file", f"The reference {shown(reference / files[0])} is missing. {advice}")


def _repeated_ids(parts: tuple[Part, ...]) -> list[Fault]:
    """Letter case does not tell ids apart, since staff type them into spreadsheets."""
    first: dict[str, Part] = {}
    return [
        Fault(part.place, f"The id {quoted(part.id)} is taken at {earlier.place}. Rename one.")
        for part in parts
        if (earlier := first.setdefault(part.id.casefold(), part)) is not part
    ]


def _has_all_points(problem: Fields | None) -> bool:
    return problem is not None and "parts" not in problem.faulty


def _check_total(assignment: AssignmentSpec, fields: Fields) -> None:
    total: Fraction = fields.get("points", assignment.max_score)
    if total != assignment.max_score:
        parts = ", ".join(
            f"{part.id} {float(part.points):g}" for part in assignment.parts if not part.bonus
        )
        fields.refuse(
            "points",
            f"`points` is {float(total):.12g}, but without bonus the parts add up to "
            f"{float(assignment.max_score):.12g} ({parts}). Correct one or the other.",
        )
