"""Other ways to grade, in an environment of their own, with one process per student."""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from functools import cache
from importlib import metadata
from pathlib import Path
from xml.etree import ElementTree

from benchmarks import WORK, BenchmarkError, Verdicts, scripts
from benchmarks.cases import cases
from benchmarks.folders import Class, class_of, emptied, write
from benchmarks.meter import Command, Cost, measure, run
from benchmarks.students import core_class

_HERE = Path(__file__).parent
_ENVIRONMENT = WORK / "peers"
_PYTHON = _ENVIRONMENT / "bin" / "python"
_SUITES = WORK / "suites"
_PYTEST_SETTINGS = """\
[pytest]
addopts = -q -p pytest_timeout -p no:cacheprovider
timeout = 5
"""


@dataclass(frozen=True)
class Peer:
    name: str
    result_file: str
    command: Callable[[Path, Path], Command]  # from a hand-in to a result file
    read: Callable[[Path], Iterator[tuple[str, bool]]]  # each case's function, and if it passed
    cases: int = 60

    def grade(self, group: Class) -> Cost:
        commands = []
        for student in group.students:
            result = self._result(group, student.id)
            emptied(result.parent)
            commands.append(self.command(group.folder / student.id, result))
        return measure(commands)

    def verdicts(self, group: Class) -> Verdicts:
        """Of the last run on this class."""
        found: Verdicts = {}
        for student in group.students:
            outcomes = list(self.read(self._result(group, student.id)))
            if len(outcomes) != self.cases:
                raise BenchmarkError(f"{self.name} ran {len(outcomes)} cases for {student.id}.")
            failed = {function for function, passed in outcomes if not passed}
            found[student.id] = {function: function not in failed for function, _ in outcomes}
        return found

    def _result(self, group: Class, id: str) -> Path:
        return WORK / "reports" / self.name / group.folder.name / id / self.result_file


def _pytest_command(hand_in: Path, result: Path) -> Command:
    options = [f"--hand-in={hand_in}", f"--junitxml={result}"]
    return Command([_PYTHON, "-m", "pytest", _SUITES / "with_pytest.py", *options], (0, 1))


def _read_junit(result: Path) -> Iterator[tuple[str, bool]]:
    for case in ElementTree.parse(result).iter("testcase"):
        yield case.attrib["name"].partition("[")[2].partition("-")[0], len(case) == 0


def _gradescope_command(hand_in: Path, result: Path) -> Command:
    return Command([_PYTHON, _SUITES / "with_gradescope.py", hand_in, result])


def _read_gradescope(result: Path) -> Iterator[tuple[str, bool]]:
    for test in json.loads(result.read_bytes())["tests"]:
        yield test["name"], test["score"] == test["max_score"]


def _subprocess_command(hand_in: Path, result: Path) -> Command:
    return Command([_PYTHON, _SUITES / "with_subprocess.py", hand_in / scripts.FILE, result])


def _read_passes(result: Path) -> Iterator[tuple[str, bool]]:
    for passed in json.loads(result.read_bytes()):
        yield "marks", passed


def _script_case(lines: list[str]) -> dict[str, str]:
    typed = "".join(f"{line}\n" for line in lines)
    command = [sys.executable, "-c", scripts.REFERENCE]
    return {"typed": typed, "output": subprocess.check_output(command, input=typed, text=True)}


SUBPROCESS = Peer("subprocess", "passes.json", _subprocess_command, _read_passes, cases=20)
PYTEST = Peer("pytest", "junit.xml", _pytest_command, _read_junit)
GRADESCOPE = Peer("gradescope-utils", "results.json", _gradescope_command, _read_gradescope)


@cache
def prepare() -> None:
    """Installs the peers, gives them the cases, and runs each once to fill its bytecode caches."""
    if not _PYTHON.exists():
        run(Command([sys.executable, "-m", "venv", _ENVIRONMENT]))
    run(Command([_PYTHON, "-m", "pip", "install", "--quiet", "-r", _HERE / "peers.txt"]))
    shutil.copytree(_HERE / "suites", emptied(_SUITES), dirs_exist_ok=True)
    data = json.dumps([asdict(case) for case in cases()])
    write(_SUITES, {"cases.json": data, "pytest.ini": _PYTEST_SETTINGS})
    script_cases = list(map(_script_case, scripts.typed_lines()))
    write(_SUITES, {"script_cases.json": json.dumps(script_cases)})
    for peer in (PYTEST, GRADESCOPE):
        peer.grade(class_of(core_class, 1))


def versions() -> list[str]:
    """Of those that are installed."""
    wanted = (_HERE / "peers.txt").read_text("utf-8").split()
    folders = list(map(str, _ENVIRONMENT.glob("lib/*/site-packages")))
    return [
        f"{name} {found.version}"
        for name in wanted
        for found in metadata.distributions(name=name, path=folders)
    ]
