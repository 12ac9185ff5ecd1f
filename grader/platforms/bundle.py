"""Builds what staff upload: the grader's own source, the plan, and the platform's scripts."""

import io
import tarfile
from fractions import Fraction
from pathlib import Path

from grader.errors import UserError
from grader.files import write_file
from grader.handout.archive import zipped
from grader.plan.model import Plan
from grader.planner.stored import dump_plan
from grader.platforms import autolab, feedback, gradescope
from grader.platforms.model import PLAN_FILE, SETTINGS_FILE, Settings
from grader.records import to_json
from grader.scoring.points import display
from grader.spec.model import Assignment

_HERE = Path(__file__).parent
_EXECUTABLE = ("run_autograder", "setup.sh")


def write_bundle(plan: Plan, settings: Settings, out: Path) -> list[str]:
    """Returns what staff must do next, a line at a time."""
    assignment = plan.assignment
    if all(part.manual for part in assignment.parts):
        raise UserError(
            f"Every part of {assignment.name} is marked by hand, so an autograder has nothing to "
            "do. Use `grader grade` and `grader review`."
        )
    files = {
        **_grader_source(),
        "__main__.py": (_HERE / "start.py").read_bytes(),
        "python.sh": _script("python.sh"),
        PLAN_FILE: dump_plan(plan),
        SETTINGS_FILE: to_json(settings).encode("ascii"),
    }
    write = _write_gradescope if settings.platform == "gradescope" else _write_autolab
    return [
        *write(files, assignment, out),
        f"Keep the job's time limit above {settings.seconds} seconds.",
        "The bundle holds the solutions and every test. Keep it from students.",
    ]


def _write_gradescope(files: dict[str, bytes], assignment: Assignment, out: Path) -> list[str]:
    if out.is_dir():
        raise UserError(f"{out} is a folder. Give --out a file's name, such as autograder.zip.")
    scripts = {name: _script(name) for name in _EXECUTABLE}
    files = files | scripts | {"unfinished.json": gradescope.UNFINISHED.encode()}
    write_file(out, zipped(files, executable=scripts))
    tested = (part.points for part in assignment.parts if not (part.manual or part.bonus))
    steps = [
        f"Wrote {out}. Upload it to Gradescope as the assignment's autograder.",
        f"Set the autograder's points to {display(sum(tested, Fraction()))}.",
    ]
    if manual := [part for part in assignment.parts if part.manual]:
        listed = ", ".join(f"{part.id} ({display(part.points)})" for part in manual)
        steps.append(f"Add these for manual grading: {listed}.")
    return steps


def _write_autolab(files: dict[str, bytes], assignment: Assignment, out: Path) -> list[str]:
    if out.is_file():
        raise UserError(f"{out} is a file. Autolab needs two files, so give --out a folder.")
    makefile = _script(autolab.MAKEFILE).replace(b"@UNFINISHED@", autolab.UNFINISHED.encode())
    write_file(out / autolab.ARCHIVE, _tar(files))
    write_file(out / autolab.MAKEFILE, makefile.replace(b"@APOLOGY@", feedback.UNFINISHED.encode()))
    problems = [
        (part.id, display(part.points), "bonus: make it optional" * part.bonus, bool(part.manual))
        for part in assignment.parts
    ]
    problems.append((autolab.FAULT_PROBLEM, "0", "scored only if the grader fails", False))
    width = max(len(name) for name, *_ in problems)
    return [
        f"Wrote {autolab.ARCHIVE} and {autolab.MAKEFILE} in {out}. Upload both to Autolab.",
        "Create these problems, with exactly these names and maxima:",
        *(
            f"  {name:<{width}} {most:>5}  {'marked by hand  ' * manual}{remark}".rstrip()
            for name, most, remark, manual in problems
        ),
    ]


def _grader_source() -> dict[str, bytes]:
    package = _HERE.parent
    return {
        path.relative_to(package.parent).as_posix(): path.read_bytes()
        for path in sorted(package.rglob("*.py"))
    }


def _script(name: str) -> bytes:
    # A checkout on Windows may have given it line ends that no shell accepts.
    return (_HERE / "scripts" / name).read_bytes().replace(b"\r\n", b"\n")


def _tar(files: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()
