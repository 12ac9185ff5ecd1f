"""Any folder with test files or doctests, and a solution, a starter or both."""

import posixpath
import re
from collections.abc import Container
from dataclasses import dataclass

from grader.errors import UserError
from grader.importing.draft import Draft, ImportedFolder
from grader.importing.suites import (
    add_doctests,
    add_suite,
    code_of,
    ok_cases,
    test_files,
    without_bodies,
)
from grader.kinds.suite.companions import companions, imported, parse, strings_in

_MARKS = {
    "solution": "solutions?|solved|soln?|reference|answers?|exemplar",
    "starter": "starter|stubs?|skeleton|template|handout",
}
_NOT_WORK = re.compile(r"(^|/)(tests?/|conftest\.py|setup\.py|test_[^/]*$|[^/]*_test\.py)")
_HELPER = re.compile(r"helper|util|fixture|support|common|__init__")


@dataclass(frozen=True)
class _Script:
    path: str
    module: str  # its name, less any mark such as `_solution`
    role: str  # one of those marks, or none


def read(folder: ImportedFolder) -> Draft | None:
    all_tests = test_files(folder, folder.names)
    # The same tests may lie beside both the solution and the starter.
    tests = sorted({folder.read(test): test for test in reversed(all_tests)}.values())
    words = {test: _words(folder, test) for test in tests}
    in_use = {word for each in words.values() for word in each}
    names = [name for name in folder.names if name.endswith(".py") and name not in all_tests]
    scripts = [_script(name, in_use) for name in names if not _NOT_WORK.search(name)]
    draft = Draft(folder.path.name)
    if not tests:
        return _with_doctests(draft, folder, scripts)

    tested = {test: _module_tested(folder, test, words[test], scripts) for test in tests}
    for module in dict.fromkeys(tested.values()):
        _add_work(draft, folder, module, scripts, all_tests)
    _provide_what_is_alike(draft, {f"{module}.py" for module in tested.values()})
    others = [name for name in folder.names if name not in folder.taken]
    for test, module in tested.items():
        add_suite(draft, folder, test, f"{module}.py", others)
    return draft


def _script(path: str, in_use: Container[str]) -> _Script:
    """A name by which the tests import a file is no mark of its role."""
    *folders, stem = path.removesuffix(".py").split("/")
    for role, marks in _MARKS.items():
        bare = re.sub(rf"(?i)^({marks})([-_.]|$)|[-_.]({marks})$", "", stem)
        if bare != stem and stem not in in_use:
            return _Script(path, bare, role)
        if any(re.fullmatch(rf"(?i)({marks})([-_]code)?", name) for name in folders):
            return _Script(path, stem, role)
    return _Script(path, stem, "")


def _words(folder: ImportedFolder, test: str) -> list[str]:
    """The names of all that a test file may mean to import or run."""
    tree = parse(code_of(folder, test))
    texts = [text for text in strings_in(tree) if re.fullmatch(r"[\w/-]+\.[\w.]+", text)]
    if b"import_module" in folder.read(test) or b"run_module" in folder.read(test):
        texts += filter(str.isidentifier, strings_in(tree))
    return [word for name in imported(tree) + texts for word in re.split(r"[./]", name)]


def _module_tested(
    folder: ImportedFolder, test: str, words: list[str], scripts: list[_Script]
) -> str:
    own_name = posixpath.basename(test).removesuffix(".py")
    named = [each.module for each in scripts if each.module in words]
    packaged = [each.module for each in scripts if set(each.path.split("/")[:-1]) & set(words)]
    if candidates := named or packaged:
        return min(candidates, key=lambda name: (name not in own_name, bool(_HELPER.search(name))))
    subject = own_name.removeprefix("test_").removesuffix("_test")
    if subject in words and any(not each.module for each in scripts):
        return subject
    # OK and Otter cases run among the student's names, and need not import them.
    modules = {each.module for each in scripts if each.module and not _HELPER.search(each.module)}
    if len(modules) == 1 and ok_cases(folder, test):
        return modules.pop()
    raise UserError(
        f"Cannot tell which file {folder.path / test} is to test. Put that solution or starter "
        "in the folder, under the name by which the tests import it."
    )


def _add_work(
    draft: Draft, folder: ImportedFolder, module: str, scripts: list[_Script], tests: list[str]
) -> None:
    by_role: dict[str, _Script] = {}
    for wanted in (module, ""):  # the second is a file called only `solution.py`, or the like
        for script in scripts:
            if script.module == wanted:
                by_role.setdefault(script.role, script)
    solution, starter, plain = map(by_role.get, ("solution", "starter", ""))
    if solution:
        starter = starter or plain
    else:
        solution = plain
        draft.unsure |= starter is None
    for version, files in ((solution, draft.reference), (starter, draft.starter)):
        if version:
            files |= _with_its_files(draft, folder, version, f"{module}.py", tests)


def _provide_what_is_alike(draft: Draft, graded: set[str]) -> None:
    """A module that the starter has just as the solution does is not the student's to write."""
    for name in sorted((draft.reference.keys() & draft.starter.keys()) - graded):
        if draft.reference[name] == draft.starter[name] and "__init__" not in name:
            draft.provided[name] = draft.reference.pop(name)
            del draft.starter[name]


def _with_its_files(
    draft: Draft, folder: ImportedFolder, script: _Script, file: str, tests: list[str]
) -> dict[str, bytes]:
    """The script and the modules that go with it, by their paths from its folder."""
    home = script.path[: script.path.rfind("/") + 1]
    within = [name for name in folder.names if name.startswith(home) and name not in tests]
    beside = [name.removeprefix(home) for name in within if not _NOT_WORK.search(name)]
    files = {file: folder.take(script.path)}
    if home:  # a package, or a folder of sources: any of it may be imported under a longer name
        modules = [name for name in beside if name.endswith(".py") and home + name != script.path]
        files = {name: folder.take(home + name) for name in modules} | files
    beside = [name for name in beside if name != file]
    for name, data in companions(files, beside, lambda name: folder.take(home + name)).items():
        (files if name.endswith(".py") else draft.provided)[name] = data
    data_files = [name for name in folder.names if not name.endswith(".py")]
    draft.provided |= companions(files, data_files, folder.take) if home else {}
    return files


def _with_doctests(draft: Draft, folder: ImportedFolder, scripts: list[_Script]) -> Draft | None:
    documented = [
        each.module for each in scripts if each.module and b">>>" in folder.read(each.path)
    ]
    for module in dict.fromkeys(documented):
        file = f"{module}.py"
        _add_work(draft, folder, module, scripts, [])
        source = draft.starter.get(file) or draft.reference[file]
        tested = add_doctests(draft, folder, file, source)
        draft.starter.setdefault(file, without_bodies(source, tested))
    return draft if draft.problems else None
