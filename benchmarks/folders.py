"""Classes and courses on disk. They stay after a run, for profiling."""

import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from benchmarks import REPOSITORY, WORK, scripts
from benchmarks.cases import CORE_FILES, FUNCTIONS, Function
from benchmarks.release import release_source
from benchmarks.students import Student

CORE = "core"  # the assignment of 60 cases


@dataclass(frozen=True)
class Class:
    folder: Path
    students: list[Student]


@cache
def class_of(generate: Callable[[int], list[Student]], size: int) -> Class:
    folder, students = emptied(WORK / "classes" / f"{generate.__name__}_{size}"), generate(size)
    for student in students:
        write(folder / student.id, student.files)
    return Class(folder, students)


def write_course(course: Path) -> None:
    """hw6 is the release's, since today's has keys that the release cannot read."""
    emptied(course)
    for kind in ("specs", "reference"):
        shutil.copytree(REPOSITORY / kind / "hw4", course / kind / "hw4")
        shutil.copytree(release_source() / kind / "hw6", course / kind / "hw6")
    write(course / "specs" / scripts.SCRIPTS, scripts.spec())
    write(course / "reference" / scripts.SCRIPTS, {scripts.FILE: scripts.REFERENCE})
    write(course / "specs" / CORE, _core_spec())
    solutions = REPOSITORY / "reference" / "hw6"
    write(course / "reference" / CORE, {f: (solutions / f).read_text("utf-8") for f in CORE_FILES})


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def write(folder: Path, files: Mapping[str, str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")


def _core_spec() -> dict[str, str]:
    problems = {
        f"problem{number}.yaml": yaml.safe_dump(
            {"file": file, "parts": {f.name: _part(f) for f in FUNCTIONS if f.file == file}},
            sort_keys=False,
        )
        for number, file in enumerate(CORE_FILES, start=1)
    }
    return problems | {
        "assignment.yaml": yaml.safe_dump({"title": "Sixty cases", "problems": list(problems)}),
        "support.py": "".join(f"{f.name}_inputs = {f.inputs!r}\n" for f in FUNCTIONS),
    }


def _part(function: Function) -> dict[str, object]:
    inputs = f"{function.name}_inputs"
    if "," not in function.parameters:
        inputs = f"[only for [only] in {inputs}]"
    test = {
        "call": f"{function.name}({function.parameters})",
        "for": f"{function.parameters} in {inputs}",
    }
    return {"points": len(function.inputs), "tests": [test]}
