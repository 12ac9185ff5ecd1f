"""Tells a class from one student's folder.

In a folder that staff name, a doubt means "a class": a student split in two shows as an extra row,
but two students merged into one lose a grade. What lies in that folder, and any archive, is one
student's unless it proves to be more.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from grader.intake import limits, names
from grader.intake.code_reader import CodeReader
from grader.intake.listings import FolderListings, is_container, stem
from grader.intake.tree import Entry, Folder
from grader.spec.model import AssignmentSpec

# What students call the parts of their work. Nobody has one of these for an ID.
_PARTS = frozenset(
    """
    archive assets assignment build code common config conftest data dist doc docs env examples
    figures files handin helper helpers homework hw images img init inputs lab lib main outputs
    project provided readme resources screenshots scripts setup source src submission tests util
    utils variants venv writeup
    """.split()  # noqa: SIM905
)
# What they call its copies and drafts. Staff give such names to trial hand-ins too.
_COMMON_WORDS = _PARTS | frozenset(
    """
    a an and answer answers attempt backup backups bak bonus copy debug draft drafts example
    exercise extra extras file final first fixed folder given hand handout in input last latest
    mine misc my new notebook notes of old orig original other out output part pdf previous problem
    problems program public py python question report reports run scratch script second skeleton
    solution solutions starter submit task temp template test testing the third tmp try txt untitled
    updated version work zip
    """.split()  # noqa: SIM905
)
_VERSION = re.compile(r"(?<![^\W_])(v|version|copy|untitled)[ _-]?\d\d?(?!\d)")
_PROBLEM = re.compile(r"(?<![^\W_])(p|part|prob|problem|q|question|ex|task)[ _-]?\d\d?(?!\d)")
_COPY_NUMBER = re.compile(r"\(\d+\)|(?<=copy )\d+")
_COPY_SUFFIXES = re.compile(r"( ?\(\d+\)|[ -]+copy( ?\d+)?|\.py|\.ipynb)+\Z")
_DEFINITION = re.compile(r"(?:^|\r)\W{0,3}(?:(?:def|class)[ \t]+(\w+)|(\w+) *= *lambda)", re.M)
_ENTRIES_TO_SAMPLE = 200
_MOST_TO_JUDGE = 500  # files, and as many folders and archives, tell a class from one student
_MOST_PARTS = 50  # of one student's folder that has no rightly named file
_MOST_DRAFTS = 4  # more copies of one problem are a class, whatever they are called


class Layout:
    """Judges folders by the names and the functions that one assignment asks for."""

    def __init__(self, assignment: AssignmentSpec) -> None:
        self.listings = FolderListings()
        self._code = CodeReader()
        self._work: dict[Entry, set[str]] = {}
        # Problems that share a file count as one.
        self._functions: dict[str, set[str]] = {}
        self._files: dict[str, str] = {}
        titles = {assignment.name, assignment.title, names.split_extension(assignment.archive)[0]}
        for problem in assignment.problems:
            usual = problem.files[0]
            self._functions.setdefault(usual, set()).update(problem.functions)
            titles.update([problem.name, *problem.functions])
            for path in problem.files:
                *folders, name = path.split("/")
                self._files[_bare(name)] = usual
                titles.update([*folders, names.split_extension(name)[0]])
        self._title = re.compile("|".join(map(_spelling, sorted(titles, key=len, reverse=True))))

    def is_personal(self, entry: Entry, owner: str) -> bool:
        """Whether the name could be a student's, other than `owner`, whose folder it lies in."""
        text = names.fold(stem(entry))
        if not is_container(entry):
            text = _COPY_NUMBER.sub("", text)
        text = re.sub(_spelling(owner), " ", self._title.sub(" ", text))
        if len(self._functions) > 1:
            text = _PROBLEM.sub(" ", text)
        words = re.findall(r"[^\W_]+", _VERSION.sub(" ", text))
        return not _COMMON_WORDS.issuperset(words)

    def could_be_id(self, entry: Entry, owner: str) -> bool:
        """Less than `is_personal`: true of `solution` and `p1`, but not of `src` or `hw1_final`."""
        text = names.fold(stem(entry))
        if self._named(entry) or text in _PARTS:
            return False
        titled = self._title.search(text) or re.search(_spelling(owner), text)
        return not titled or self.is_personal(entry, owner)

    def is_class(self, entries: Sequence[Entry], owner: str) -> bool:
        """Whether a folder that staff named holds the work of several students."""
        if len(entries) < 2:
            return False
        entries = self._to_judge(entries)
        if own := self._all_named(entries):
            personal = self._personal(entries, owner)
            # Beside several rightly named files, other loose files are the same student's drafts.
            suspects = filter(is_container, personal) if len(own) > 1 else personal
            return self._is_done_more_than(1, suspects, own) or self._is_crowd(entries)
        if self._is_one_students_problems(entries, owner):
            return False
        named = (entry for entry in entries if self.could_be_id(entry, owner))
        if self._is_done_more_than(1, named) or self._is_crowd(entries):
            return True
        return self._has_outsider(entries, owner)

    def is_packed_class(self, entries: Sequence[Entry], owner: str) -> bool:
        """The same for an archive or an inner folder, which is more often one student's."""
        entries = self._to_judge(entries)
        personal = self._personal(entries, owner)
        containers = [entry for entry in personal if is_container(entry)]
        own = self._all_named(entries)
        if self._is_done_more_than(1, containers):
            return True
        if not own and len(containers) > 1 and not self._is_divided(containers):
            return True
        loose = [entry for entry in personal if not is_container(entry)]
        if own or self._is_one_set_of_files(loose):
            return self._is_crowd(loose)
        return self._is_done_more_than(1, personal)

    def is_section(self, entry: Entry, *, among_sections: bool) -> bool:
        """Whether an entry of a class is a class itself, which takes the most proof."""
        if not (among_sections or isinstance(entry, Folder)):
            return False
        entries = self._to_judge(self.listings.entries_of(entry, limits.CLASS_ENTRIES))
        if any(map(self._named, entries)):
            return False
        personal = self._personal(entries, stem(entry))
        if among_sections:
            loose = [inner for inner in personal if not is_container(inner)]
            return not self._is_one_set_of_files(loose) and self._is_done_more_than(1, personal)
        archives = (inner for inner in personal if names.is_archive(inner.name))
        return self._is_done_more_than(1, archives) or self._is_crowd(personal)

    def _to_judge(self, entries: Sequence[Entry]) -> Sequence[Entry]:
        """Of very many entries, some of each kind."""
        if len(entries) <= _MOST_TO_JUDGE:
            return entries
        containers, named, others = [], [], []
        for entry in entries:
            if is_container(entry):
                containers.append(entry)
            elif self._named(entry):
                named.append(entry)
            else:
                others.append(entry)
        return [*_thinned(named), *_thinned(containers), *_thinned(others)]

    def _personal(self, entries: Sequence[Entry], owner: str) -> list[Entry]:
        return [e for e in entries if self.is_personal(e, owner) and not self._named(e)]

    def _all_named(self, entries: Sequence[Entry]) -> set[str]:
        return set(map(self._named, entries)) - {""}

    def _is_crowd(self, entries: Sequence[Entry]) -> bool:
        return self._is_done_more_than(_MOST_DRAFTS, entries)

    def _is_one_set_of_files(self, files: Sequence[Entry]) -> bool:
        """Whether they solve different problems. One may still repeat another's functions."""
        return self._is_spread(files) and not self._is_crowd(files)

    def _is_one_students_problems(self, entries: Sequence[Entry], owner: str) -> bool:
        """As `part1/` and `part2/` are, and `ann.py` and `bob.py` are not."""
        if len(entries) > _MOST_PARTS:
            return False
        impersonal = [entry for entry in entries if not self.is_personal(entry, owner)]
        return 2 * len(impersonal) >= len(entries) and self._is_one_set_of_files(entries)

    def _is_spread(self, entries: Sequence[Entry]) -> bool:
        """Whether together they solve more problems than any one of them does."""
        works = [self._work_in(entry) for entry in entries[:_ENTRIES_TO_SAMPLE]]
        return len(set().union(*works)) > max(map(len, works), default=0)

    def _is_done_more_than(
        self, times: int, entries: Iterable[Entry], done: Iterable[str] = ()
    ) -> bool:
        """Whether some problem is. Reads no more entries than it takes to tell."""
        copies = Counter(done)
        for entry in entries:
            copies.update(self._work_in(entry))
            if max(copies.values(), default=0) > times:
                return True
        return False

    def _is_divided(self, containers: Sequence[Entry]) -> bool:
        """Whether these are folders over which one student spread the problems."""
        return all(isinstance(entry, Folder) and self._work_in(entry) for entry in containers)

    def _has_outsider(self, entries: Sequence[Entry], owner: str) -> bool:
        """With no rightly named file and no problem done twice: is some entry another student's?"""
        named = [entry for entry in entries if self.could_be_id(entry, owner)]
        work = [entry for entry in entries if self._work_in(entry)]
        if not work or sum(map(is_container, named)) > 1:
            return len(named) > 1
        if not any(entry in named for entry in work):
            return any(names.is_archive(entry.name) for entry in named)
        if len(work) > 1:
            return True
        code = self._code.of(work[0])
        return any(entry not in work and not _is_used(entry, code) for entry in named)

    def _named(self, entry: Entry) -> str:
        """The problem's file that this one is named for, if any."""
        return "" if is_container(entry) else self._files.get(_bare(entry.name), "")

    def _work_in(self, entry: Entry) -> set[str]:
        """The problems' files that `entry` is or holds, by name or by what they define."""
        if entry not in self._work:
            if names.is_archive(entry.name) and not self.listings.entries_of(entry):
                work = set(self._functions)  # a broken archive is somebody's whole hand-in
            else:
                files = self.listings.sample(entry)
                work = {self._named(file) or self._defined(file) for file in files} - {""}
            self._work[entry] = work
        return self._work[entry]

    def _defined(self, file: Entry) -> str:
        if names.is_notebook(file.name):
            wanted = list(filter(names.is_notebook, self._functions))
            if len(wanted) < 2:  # the assignment's only notebook need define no function at all
                return wanted[0] if wanted else ""
        defined = {
            function or alias for function, alias in _DEFINITION.findall(self._code.of(file))
        }
        best = max(self._functions, key=lambda usual: len(self._functions[usual] & defined))
        return best if self._functions[best] & defined else ""


def _bare(name: str) -> str:
    """A file's name without what downloading and copying do to it."""
    text = names.fold(names.split_extension(name)[0])
    return _COPY_SUFFIXES.sub("", text)


def _spelling(title: str) -> str:
    """A pattern for `title` with any punctuation between its words and numbers."""
    pieces = re.findall(r"\d+|[^\W\d_]+", names.fold(title))
    return r"(?<![^\W_])" + r"[\W_]*".join(pieces) + r"(?![^\W_])" if pieces else r"(?!)"


def _thinned(entries: Sequence[Entry]) -> Sequence[Entry]:
    """Evenly spaced, and few enough to read."""
    return entries[:: len(entries) // _MOST_TO_JUDGE + 1]


def _is_used(entry: Entry, code: str) -> bool:
    """Whether `code` imports or opens this file or folder."""
    if stem(entry) not in code:
        return False
    module, name = re.escape(stem(entry)), re.escape(entry.name)
    use = rf"(^|[\r;:])[ \t]*(import|from) [\w, ]{{0,200}}\b{module}\b|['\"/]{name}['\"/]"
    return re.search(use, code, re.M) is not None
