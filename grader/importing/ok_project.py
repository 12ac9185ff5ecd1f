"""A folder with an OK configuration, which names the student's files and the tests."""

import json
import posixpath
from fnmatch import fnmatchcase

from grader.errors import UserError
from grader.importing.draft import Draft, ImportedFolder
from grader.importing.suites import add_doctests, add_suite, code_of, ok_cases, without_bodies
from grader.kinds.suite.companions import companions, imported, parse

_CARRIED_OVER = ("grading", "file_contents")


def read(folder: ImportedFolder) -> Draft | None:
    config = next((name for name in folder.names if name.endswith(".ok") and "/" not in name), "")
    if not config:
        return None
    try:
        keys = json.loads(folder.take(config))
        given, patterns = [str(name) for name in keys["src"]], dict(keys["tests"])
        protocols = [str(name) for name in keys.get("protocols", ()) if name not in _CARRIED_OVER]
        defaults = [str(name) for name in keys.get("default_tests", ())]
    except (ValueError, LookupError, TypeError):
        cause = "it must be JSON, with `src` and `tests`"
        raise UserError(f"{folder.path / config} cannot be read: {cause}.") from None
    files = [name for name in given if name.endswith(".py")]
    if not files:
        return None

    draft = Draft(str(keys.get("name") or folder.path.name), unsure=True)
    draft.reference = {name: folder.take(name) for name in files}
    draft.notes += [f"{name}, which is not Python." for name in given if name not in files]
    if protocols:
        draft.notes.append(f"OK's protocols: {', '.join(protocols)}.")
    others = [name for name in folder.names if name not in given]
    draft.provided = companions(draft.reference, others, folder.take)
    others = [name for name in others if name not in draft.provided]

    for pattern, kind in patterns.items():
        wanted, _, function = pattern.partition(":")
        for name in (name for name in folder.names if fnmatchcase(name, wanted)):
            if kind == "doctest" and name in files:
                source = draft.reference[name]
                tested = add_doctests(draft, folder, name, source, [function] if function else ())
                draft.starter[name] = without_bodies(draft.starter.get(name, source), tested)
            elif kind == "ok_test" and ok_cases(folder, name):
                add_suite(draft, folder, name, _file_tested(code_of(folder, name), files), others)
            elif kind not in ("ok_test", "doctest"):
                draft.notes.append(f"{name}, whose tests are of the kind `{kind}`.")
    _make_optional(draft, defaults)
    return draft


def _file_tested(code: bytes, files: list[str]) -> str:
    modules = imported(parse(code))
    return next((file for file in files if posixpath.splitext(file)[0] in modules), files[0])


def _make_optional(draft: Draft, defaults: list[str]) -> None:
    """What OK runs only when it is asked to earns no points."""
    parts = {id: keys for parts in draft.problems.values() for id, keys in parts.items()}
    if not parts.keys().isdisjoint(defaults):
        for id in parts.keys() - set(defaults):
            parts[id]["points"] = 0
