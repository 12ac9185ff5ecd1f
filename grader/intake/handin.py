"""A hand-in that has been found, and the reading of it into a submission."""

import re
from dataclasses import dataclass, field, replace

from grader.intake import archives, limits, names, notebooks, signatures, tree
from grader.intake.limits import Budget, Refusal, Unreadable
from grader.intake.model import Receipt, Submission
from grader.intake.signatures import Packing
from grader.intake.tree import Entry, File, Folder, MemoryFile, RefusedEntry
from grader.spec.model import AssignmentSpec
from grader.spec.policy import Form

_CODE = re.compile(rb"(?:\A\W{0,3}|[\r\n])(?:(?:def|class|import|from|print)\b|\w+ ?= ?\S)")
_MOST_NOTES = 10


@dataclass(frozen=True)
class HandIn:
    """Says where one student's files lie, so that any process can read them later."""

    receipt: Receipt
    uploads: tuple[Entry, ...]
    given_names: tuple[tuple[str, str], ...] = ()  # as in a submission, by the upload's name
    expected: tuple[str, ...] = ()  # the files that the assignment asks for
    working: bool = False  # a folder in use, where reports and older zips of the work lie about

    def open(self) -> Submission:
        """Never raises for a bad hand-in: the receipt's `refusal` says what is wrong with it."""
        reading = _Reading(self, self.receipt.form)
        try:
            files = reading.read()
        except Refusal as refusal:
            return Submission(replace(self.receipt, form=reading.form, refusal=str(refusal)))
        notes = (*self.receipt.notes, *reading.notes[:_MOST_NOTES])
        bare = {found.steps[0] for found in reading.found if len(found.steps) == 1}
        given = {name: given for name, given in self.given_names if name in bare}
        return Submission(replace(self.receipt, form=reading.form, notes=notes), files, given)


def expected_files(assignment: AssignmentSpec) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for problem in assignment.problems for name in problem.files))


@dataclass(frozen=True)
class _Found:
    steps: tuple[str, ...]
    data: bytes
    nesting: int


@dataclass
class _Reading:
    hand_in: HandIn
    form: Form
    budget: Budget = field(default_factory=Budget)
    found: list[_Found] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unreadable: list[Unreadable] = field(default_factory=list)

    def read(self) -> dict[str, bytes]:
        for upload in self.hand_in.uploads:
            self._visit(upload, (), 0)
        if self.unreadable and not any(self._is_work(found.steps[-1]) for found in self.found):
            raise self.unreadable[0]
        if not self.found:
            cause = self.notes[0] if self.notes else "The hand-in holds no files."
            raise Refusal(f"{cause} Hand in the assignment's files.")
        self.notes += (f"An archive was passed over: {cause}" for cause in self.unreadable)
        if self.hand_in.working:
            loose = {found.steps[-1] for found in self.found if not found.nesting}
            self.found = [f for f in self.found if not f.nesting or f.steps[-1] not in loose]
        return self._by_path(self._wrapping())

    def _visit(self, entry: Entry, parents: tuple[str, ...], nesting: int) -> None:
        if isinstance(entry, RefusedEntry):
            raise Refusal(entry.refusal)
        if names.escapes(entry.name):
            raise names.escape_refusal(entry.name)
        # Some tools unpack a Windows zip into files with backslashes in their names.
        steps = (*parents, *(names.steps(entry.name) or ["unnamed"]))
        if parents and any(map(names.is_litter, steps[len(parents) :])):
            return
        try:
            if isinstance(entry, Folder):
                self._visit_folder(entry, steps, nesting)
            elif isinstance(entry, File):
                self._visit_file(entry, steps, nesting)
        except OSError as error:
            raise Refusal(
                f"{entry.name} cannot be read: {error.strerror}. "
                "Check that it is still there and that you may read it, then try again."
            ) from error

    def _visit_folder(self, folder: Folder, steps: tuple[str, ...], nesting: int) -> None:
        if len(steps) > limits.FOLDER_DEPTH:
            raise limits.too_deep()
        entries = folder.entries()
        if not nesting:
            self.budget.count_entries(len(entries))
        if self._is_reports(steps, nesting):
            return
        folders = {entry.name for entry in entries if isinstance(entry, Folder)}
        for entry in tree.own_entries(entries):
            # An archive beside its unpacked folder goes inside it, so that the two never tie.
            stem, extension = names.split_extension(entry.name)
            beside = isinstance(entry, File) and names.is_archive(extension) and stem in folders
            self._visit(entry, (*steps, stem) if beside else steps, nesting)

    def _visit_file(self, file: File, steps: tuple[str, ...], nesting: int) -> None:
        if nesting and not isinstance(
            file, MemoryFile
        ):  # a tar's files were counted as it was read
            self.budget.count_unpacked(file.size)
        head = file.read(tree.HEAD_BYTES)
        if packing := signatures.packing(file.name, head):
            self._visit_archive(file, packing, steps, nesting)
        elif notebooks.is_notebook(file.name, head):
            self._visit_notebook(file, steps, nesting)
        elif file.size <= names.size_limit(file.name):
            self._keep(file, head, steps, nesting)
        else:
            self._too_large(file.name, names.size_limit(file.name))

    def _visit_notebook(self, file: File, steps: tuple[str, ...], nesting: int) -> None:
        if file.size > limits.NOTEBOOK_BYTES:
            self._too_large(file.name, limits.NOTEBOOK_BYTES)
            return
        saved = file.read(file.size)
        cleared = notebooks.without_outputs(saved)
        if cleared and len(cleared) > limits.DATA_BYTES:
            self._too_large(file.name, limits.DATA_BYTES)
            return
        data = cleared or saved  # whoever reads a damaged one can say what is wrong with it
        self.budget.count_kept(len(data))
        self.found.append(_Found(steps, data, nesting))

    def _too_large(self, name: str, limit: int) -> None:
        if self._is_work(name):
            raise limits.too_large(name, limit)
        self.notes.append(f"{name} was passed over: it is over {limit // limits.MB} MB.")

    def _visit_archive(
        self, file: File, packing: Packing, steps: tuple[str, ...], nesting: int
    ) -> None:
        if len(steps) == 1 and packing in ("zip", "tar"):
            self.form = "zip" if packing == "zip" else "tar"
        if nesting >= limits.NESTING:
            raise Refusal(
                f"The hand-in has archives within archives more than {limits.NESTING} deep. "
                "Put your files in a single zip."
            )
        before = len(self.found)
        try:
            if file.size > limits.ARCHIVE_BYTES:
                raise Unreadable(str(limits.too_large(file.name, limits.ARCHIVE_BYTES)))
            self._visit_folder(archives.unpack(file, packing, self.budget), steps, nesting + 1)
        except Unreadable as cause:
            del self.found[before:]
            self.unreadable.append(cause.with_traceback(None))

    def _keep(self, file: File, head: bytes, steps: tuple[str, ...], nesting: int) -> None:
        self.budget.count_kept(file.size)
        data = head if len(head) == file.size else file.read(file.size)
        # Code that was renamed to .zip is still code. Anything else was meant to be an archive.
        if names.is_archive(file.name) and not _CODE.search(data.replace(b"\0", b"")):
            self.unreadable.append(limits.damaged(file.name))
        else:
            self.found.append(_Found(steps, data, nesting))

    def _is_reports(self, steps: tuple[str, ...], nesting: int) -> bool:
        if not self.hand_in.working or nesting or steps[1:] != ("reports",):
            return False
        return not any(path.startswith("reports/") for path in self.hand_in.expected)

    def _is_work(self, name: str) -> bool:
        expected = [path.rpartition("/")[2] for path in self.hand_in.expected]
        if names.is_notebook(name):  # beside Python files, it is the student's own notes
            return any(map(names.is_notebook, expected))
        return names.is_source(name) or name in expected

    def _wrapping(self) -> int:
        """How many folders wrap everything, short of those that the assignment asks for."""
        paths = {found.steps for found in self.found}
        folders = {steps[:-1] for steps in paths}
        first, last = min(folders), max(folders)  # what these two share, all share
        expected = [tuple(path.split("/")) for path in self.hand_in.expected]
        depth = 0
        while depth < len(first) and first[depth] == last[depth]:
            if depth and any((*first[:depth], *steps) in paths for steps in expected):
                break
            depth += 1
        return depth

    def _by_path(self, wrapping: int) -> dict[str, bytes]:
        """Of entries with one path the last keeps it, as it would if the archive were unpacked."""
        folders: set[tuple[str, ...]] = set()
        for parents in {found.steps[:-1] for found in self.found}:
            while parents and parents not in folders:
                folders.add(parents)
                parents = parents[:-1]
        files: dict[str, bytes] = {}
        for number, found in reversed(list(enumerate(self.found, 1))):
            path = "/".join(found.steps[wrapping:])
            if found.steps in folders or files.setdefault(path, found.data) != found.data:
                files[f"earlier copy {number}/{path}"] = found.data
                self.notes.append(f"The hand-in holds {path} twice. The later copy comes first.")
        return dict(sorted(files.items()))
