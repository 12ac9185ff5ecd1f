"""A folder in Exercism's layout, whose .meta/config.json names the stub, example and tests."""

import json
import posixpath

from grader.errors import UserError
from grader.importing.draft import Draft, ImportedFolder
from grader.importing.suites import add_suite, test_files
from grader.kinds.suite.companions import companions

_CONFIG = ".meta/config.json"


def read(folder: ImportedFolder) -> Draft | None:
    if _CONFIG not in folder.names:
        return None
    try:
        named = json.loads(folder.take(_CONFIG))["files"]
        stubs, tests = list(named["solution"]), list(named["test"])
        examples = list(named.get("example") or named.get("exemplar") or ())
        main = posixpath.basename(stubs[0])
    except (ValueError, LookupError, TypeError, AttributeError):
        cause = "its `files` must list the `solution` and the `test`"
        raise UserError(f"{folder.path / _CONFIG} cannot be read: {cause}.") from None

    draft = Draft(folder.path.name)
    draft.starter = {posixpath.basename(stub): folder.take(stub) for stub in stubs}
    draft.reference = dict(zip(draft.starter, map(folder.take, examples), strict=False))
    others = [name for name in folder.names if name not in stubs and not name.startswith(".")]
    draft.provided = companions(draft.reference | draft.starter, others, folder.take)
    others = [name for name in others if name not in draft.provided]
    for test in test_files(folder, tests):
        add_suite(draft, folder, test, main, others)
    return draft
