"""A hand-in's files, with other text in some of them and every other byte as it was."""

import codecs
import contextlib
import json
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cached_property

from grader.intake.model import Submission
from grader.plan.model import Plan
from grader.runner.program import Program, Sources
from grader.runner.runner import Runner
from grader.source import cells
from grader.source.notebook import text_of
from grader.source.text import decode
from grader.spec.model import Python


class HandInCode:
    def __init__(self, runner: Runner, plan: Plan, submission: Submission) -> None:
        self._runner = runner
        self._plan = plan
        self.submission = submission

    @cached_property
    def _sources(self) -> Sources:
        plan = self._plan
        return Sources(
            self._runner, plan.assignment, self.submission.files, plan.materials.provided
        )

    def text(self, path: str) -> str:
        return self._sources.text(path)

    def program(self, path: str, python: Python) -> Program:
        return self._sources.program(path, python)

    def with_text(self, path: str, text: str) -> "HandInCode":
        files = self.submission.files
        encode = notebook_like if cells.is_notebook(path) else encoded_like
        changed = files | {path: encode(files[path], text)}
        return HandInCode(self._runner, self._plan, replace(self.submission, files=changed))


def notebook_like(data: bytes, text: str) -> bytes:
    """The notebook `data` with the cells of `text`, or else that text, which is graded alike."""
    with contextlib.suppress(ValueError, LookupError):
        notebook = json.loads(decode(data), strict=False)
        for old, new in zip(cells.spans(text_of(data)), cells.spans(text), strict=True):
            if old.lines != new.lines:
                cell = notebook["cells"][old.number - 1]
                rows = _edited_rows("".join(cell["source"]).split("\n"), old.lines, new.lines)
                cell["source"] = "\n".join(rows).splitlines(keepends=True)
        saved = f"{json.dumps(notebook, indent=1, ensure_ascii=False)}\n".encode()
        if text_of(saved) == text:
            return saved
    return text.encode("utf-8", "replace")


def _edited_rows(stored: list[str], old: Sequence[str], new: Sequence[str]) -> list[str]:
    """`old` is how the grader read the rows `stored`, with their magics made comments."""
    rows: list[str] = []
    for step, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        rows += stored[a:b] if step == "equal" else new[c:d]
    return rows + stored[len(old) :]


def encoded_like(data: bytes, text: str) -> bytes:
    """`text` as a file, with the encoding and the line ends of the file `data`."""
    ending = "\r\n" if b"\r\n" in data else "\r" if b"\r" in data and b"\n" not in data else "\n"
    is_utf8 = data.decode("utf-8", "replace").encode("utf-8") == data
    for encoding in ("utf-8",) if is_utf8 else ("cp1252", "utf-8"):
        spliced = _spliced(data, text, encoding, ending.encode())
        if decode(spliced) == text:
            return spliced
    for mark, encoding in ((codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be")):
        if data.startswith(mark):
            ending = "\r\n" if "\r\n".encode(encoding) in data else "\n"
            return mark + text.replace("\n", ending).encode(encoding, "replace")
    return text.encode("utf-8", "replace")


def _spliced(data: bytes, text: str, encoding: str, ending: bytes) -> bytes:
    """Only the lines that differ are encoded anew."""
    mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    old, new = decode(data).split("\n"), text.split("\n")
    stored = data.removeprefix(mark).splitlines(keepends=True)
    stored += [b""] * (len(old) - len(stored))
    stored[-1] += ending  # the last line has none of its own, and this one is taken off again
    rows: list[bytes] = []
    for step, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if step == "equal":
            rows += stored[a:b]
        else:
            rows += [row.encode(encoding, "replace") + ending for row in new[c:d]]
    return mark + b"".join(rows).removesuffix(ending)
