"""Reads a part's `suite` and the files that go with it. None of their code is run."""

import ast
import importlib.util
import posixpath
import sys
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.errors import Fault, Place
from grader.kinds.suite import companions
from grader.kinds.suite.doctests import docstring_cases
from grader.kinds.suite.examples import PromptCase, UnreadableSuite, code_in
from grader.kinds.suite.ok_files import read_ok_file
from grader.kinds.suite.prompt_test import PromptTest
from grader.kinds.suite.pytest_test import PytestTest
from grader.kinds.suite.suite import SuiteTest
from grader.kinds.written_keys import WrittenTest
from grader.spec.course import ASSIGNMENT_FILE, SUPPORT_FILE, files_in, read_text
from grader.spec.wording import listed, quoted, suggestion

DOCTESTS = "doctests"

_NO_SECRET = (
    "`show: secret` cannot be kept for this suite, since its code and answers go into the "
    "student's process. Write `show: graded` to keep it out of the handout, or write the secret "
    "cases under `tests`."
)


class _Faulty(Exception):
    def __init__(self, cause: str, place: Place | None = None) -> None:
        super().__init__(cause)
        self.cause, self.place = cause, place


def read_suite(written: WrittenTest) -> SuiteTest | None:
    fields = written.fields
    if "suite" in fields.faulty or not written.scope.get("file"):
        return None
    try:
        return _SuiteReader(written).read(fields.get("suite"))
    except _Faulty as faulty:
        fields.faults.append(Fault(faulty.place or fields.places["suite"], faulty.cause))
        return None


class _SuiteReader:
    def __init__(self, written: WrittenTest) -> None:
        self._written = written
        self._folder = Path(written.fields.place.file).parent
        self._student_files: tuple[str, ...] = written.scope.get("file")
        self._stems = [posixpath.splitext(file)[0] for file in self._student_files]
        self._on_disk = files_in(self._folder)
        self._provided = {
            path.split("/")[1].removesuffix(".py")
            for path in self._on_disk
            if path.startswith("provided/")
        }
        own = {ASSIGNMENT_FILE, SUPPORT_FILE, Path(written.fields.place.file).name}
        self._available = {
            path
            for path in self._on_disk
            if not path.startswith(("provided/", "starter/"))
            and path not in own
            and posixpath.basename(path) not in self._student_files
        }

    def read(self, given: Sequence[str]) -> SuiteTest:
        if list(given) == [DOCTESTS]:
            return self._prompt_suite(DOCTESTS, self._doctests(), [])
        paths = [path for each in dict.fromkeys(given) for path in self._paths(each)]
        cases: list[PromptCase] = []
        left_out: Counter[str] = Counter()
        plain = []
        for path in paths:
            try:
                found = read_ok_file(self._parse(path))
            except UnreadableSuite as error:
                raise _Faulty(error.cause, self._place(path, error.line)) from None
            if found is None:
                plain.append(path)
                continue
            prefix = f"{Path(path).stem}::" if len(paths) > 1 else ""
            file = self._place(path, 1).file
            cases += [replace(case, name=prefix + case.name, file=file) for case in found.cases]
            left_out.update(found.left_out)
        if len(plain) == len(paths):
            return self._pytest_suite(paths)
        if plain:
            raise _Faulty(
                f"{quoted(plain[0])} is for pytest, and the others are for OK or Otter. "
                "Give each format a part of its own."
            )
        told = [f"{what}, are left out: {count}." for what, count in left_out.items()]
        if not cases:
            why = "".join(f" {sentence}" for sentence in told)
            raise _Faulty(
                f"This suite has no tests that can be run.{why}", self._place(paths[0], 1)
            )
        return self._prompt_suite(", ".join(given), cases, told)

    def _paths(self, given: str) -> list[str]:
        path = posixpath.normpath(given.replace("\\", "/"))
        if path in self._on_disk and path.endswith(".py"):
            if path.startswith(("provided/", "starter/")):
                raise _Faulty(
                    f"All of {path.partition('/')[0]}/ is handed out as it stands. "
                    f"Move {quoted(posixpath.basename(path))} up, beside {ASSIGNMENT_FILE}."
                )
            return [path]
        within = sorted(file for file in self._available if file.startswith(f"{path}/"))
        if tests := [file for file in within if is_test_file(file, self._bytes(file))]:
            return tests
        scripts = [file for file in self._available if file.endswith(".py")]
        advice = suggestion(
            path, [*scripts, DOCTESTS], f"Put it beside {ASSIGNMENT_FILE}, or below."
        )
        raise _Faulty(
            f"There is no Python test file {quoted(given)} in the spec's folder. {advice}"
        )

    def _doctests(self) -> list[PromptCase]:
        starters = [f"starter/{file}" for file in self._student_files]
        path = next((path for path in starters if path in self._on_disk), "")
        if not path:
            raise _Faulty(
                f"`doctests` are read from {starters[0]}, which is missing. Put it there."
            )
        tree, part_id = self._parse(path), self._written.part_id
        defined = [getattr(statement, "name", "") for statement in tree.body]
        functions = self._written.fields.get("functions") or [part_id] * (part_id in defined)
        try:
            cases = docstring_cases(tree, functions)
        except UnreadableSuite as error:
            raise _Faulty(error.cause, self._place(path, error.line)) from None
        if not cases:
            whose = f" of {listed(functions)}" if functions else ""
            raise _Faulty(f"No docstring{whose} in {path} has an example that starts with `>>>`.")
        return [replace(case, file=self._place(path, 1).file) for case in cases]

    def _pytest_suite(self, paths: list[str]) -> PytestTest:
        if self._written.fields.get("show") == "secret":
            raise _Faulty(_NO_SECRET, self._written.fields.places["show"])
        wanted = companions.with_settings(paths, self._available)
        files = {path: self._bytes(path) for path in wanted}
        files |= companions.companions(files, self._available, self._bytes)
        trees = [self._parse(path) for path in files if path.endswith(".py")]
        fields = self._common(", ".join(paths), files, trees, among_them=False)
        return PytestTest(**fields, paths=tuple(paths), folder=str(self._folder))

    def _prompt_suite(self, name: str, cases: list[PromptCase], left_out: list[str]) -> PromptTest:
        fields = self._written.fields
        if fields.get("show") == "secret" and any(case.rules == "function" for case in cases):
            raise _Faulty(_NO_SECRET, fields.places["show"])
        code = code_in(cases)
        tree = companions.parse(code)
        files = companions.companions({".py": code}, self._available, self._bytes)
        trees = [tree, *(self._parse(path) for path in files if path.endswith(".py"))]
        common = self._common(name, files, trees, among_them=True)
        return PromptTest(**common, cases=_named_apart(cases), left_out=tuple(left_out))

    def _common(
        self, name: str, files: dict[str, bytes], trees: list[ast.Module], *, among_them: bool
    ) -> dict[str, Any]:
        fields, stems = self._written.fields, self._stems
        own = {Path(path).stem for path in files} | {path.partition("/")[0] for path in files}
        names, modules, installed = [], [], []
        for tree in trees:
            for module in companions.imported(tree) + companions.named_in_strings(tree, stems):
                top = module.partition(".")[0]
                if top in stems or not (top in own | self._provided or _is_installed(top)):
                    modules.append(module)
                elif top not in own | self._provided:
                    installed.append(top)
        theirs = {*stems, *(word for module in modules for word in module.split(".")[:-1])}
        for tree in trees:
            is_among = among_them and tree is trees[0]
            names += companions.students_names(tree, theirs, among_them=is_among)
        return {
            "name": name,
            "place": fields.places["suite"],
            "limits": self._written.scope.limits,
            "show": fields.get("show", "public"),
            "weights": tuple(fields.get("weights", {}).items()),
            **fields.only("only", "withhold", "ignore", "hint"),
            "files": files,
            "names": tuple(dict.fromkeys(names)),
            "modules": tuple(dict.fromkeys(modules)),
            "installed": tuple(dict.fromkeys(installed)),
        }

    def _bytes(self, path: str) -> bytes:
        """Code is passed on as UTF-8, however it was saved."""
        file = self._on_disk[path]
        try:
            data = file.read_bytes()
            if path.endswith(".py") and not companions.parse(data).body:
                return read_text(file).encode("utf-8-sig") if data.strip() else data
        except OSError as error:
            cause = f"Cannot read this file: {error.strerror}."
            raise _Faulty(cause, self._place(path, 1)) from None
        return data

    def _parse(self, path: str) -> ast.Module:
        source = self._bytes(path)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                compile(source, path, "exec", dont_inherit=True)
                return ast.parse(source)
        except (SyntaxError, ValueError) as error:
            place = self._place(path, getattr(error, "lineno", None) or 1)
            cause = f"This file is not valid Python: {getattr(error, 'msg', error)}."
            raise _Faulty(cause, place) from None

    def _place(self, path: str, line: int) -> Place:
        return Place(str(self._folder / path), line)


def is_test_file(path: str, source: bytes) -> bool:
    """By its name, or by the marks of OK and Otter."""
    name = posixpath.basename(path)
    if not name.endswith(".py"):
        return False
    is_for_ok = b"suites" in source or b"test_case(" in source
    try:
        if is_for_ok and read_ok_file(companions.parse(source)):
            return True
    except UnreadableSuite:
        return True
    return name.startswith("test") or name.endswith(("_test.py", "_tests.py"))


def _is_installed(package: str) -> bool:
    if package in sys.stdlib_module_names:
        return True
    try:
        spec = importlib.util.find_spec(package)
    except (ImportError, ValueError):
        return False
    return spec is not None and "-packages" in f"{spec.origin} {spec.submodule_search_locations}"


def _named_apart(cases: list[PromptCase]) -> tuple[PromptCase, ...]:
    by_name: dict[str, PromptCase] = {}
    for number, case in enumerate(cases, 1):
        name = f"{case.name} #{number}" if case.name in by_name else case.name
        by_name[name] = replace(case, name=name)
    return tuple(by_name.values())
