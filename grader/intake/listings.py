"""Looks into folders and archives while a class is being found, listing each only once."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from grader.intake import archives, limits, names, tree
from grader.intake.limits import Budget, Refusal
from grader.intake.tree import Entry, File, Folder

_PAPERWORK = re.compile(
    r"(readme|license|licence|notes|makefile|requirements|index)(\.(md|txt|rst|html|pdf))?"
    r"|.*(roster|grades|gradebook).*\.(csv|tsv|xlsx)|\.(git\w+|editorconfig|env)"
)
_ENTRIES_TO_SAMPLE, _ARCHIVES_TO_SAMPLE = 200, 3
_REMEMBERED_BYTES = 300 * limits.MB
_BYTES_PER_ENTRY = 500


@dataclass(frozen=True)
class _Listing:
    entries: list[Entry]
    limit: int  # on an archive's members, under which it was read
    members: int = 0  # at every depth
    memory: int = 0  # roughly, in bytes


class FolderListings:
    def __init__(self) -> None:
        self._remembered: dict[Entry, _Listing] = {}
        self._oldest_first: deque[Entry] = deque()
        self._memory = 0

    def entries_of(self, entry: Entry, most: int = limits.ENTRIES) -> list[Entry]:
        """What a folder or an archive holds; nothing where that cannot be told."""
        listing = self._remembered.get(entry)
        if listing is None or (not listing.entries and listing.limit < most):
            listing = _list(entry, most)
            self._remember(entry, listing)
        return listing.entries if listing.members <= most else []

    def is_paperwork(self, entry: Entry) -> bool:
        """What staff and course systems leave among the hand-ins."""
        if not isinstance(entry, Folder):
            return is_paperwork_file(entry.name)
        inside = self.entries_of(entry)
        if entry.name == "reports":
            return not any(names.is_source(e.name) or names.is_archive(e.name) for e in inside)
        return entry.name in (".github", "venv") or tree.is_output(inside)

    def sample(self, entry: Entry) -> Iterator[Entry]:
        """The least deeply nested files in `entry`: few enough that none can hold up a class."""
        waiting = deque([entry])
        archives_seen = 0
        for _ in range(_ENTRIES_TO_SAMPLE):
            if not waiting:
                return
            inner = waiting.popleft()
            if not is_container(inner):
                yield inner
                continue
            archives_seen += not isinstance(inner, Folder)
            if isinstance(inner, Folder) or archives_seen <= _ARCHIVES_TO_SAMPLE:
                waiting += tree.own_entries(self.entries_of(inner))[:_ENTRIES_TO_SAMPLE]

    def _remember(self, entry: Entry, listing: _Listing) -> None:
        if entry not in self._remembered:
            self._oldest_first.append(entry)
        self._remembered[entry] = listing
        self._memory += listing.memory
        while self._memory > _REMEMBERED_BYTES and len(self._oldest_first) > 1:
            self._memory -= self._remembered.pop(self._oldest_first.popleft()).memory


def is_container(entry: Entry) -> bool:
    return isinstance(entry, Folder) or names.is_archive(entry.name)


def is_paperwork_file(name: str) -> bool:
    return _PAPERWORK.fullmatch(name.lower()) is not None


def stem(entry: Entry) -> str:
    return entry.name if isinstance(entry, Folder) else names.split_extension(entry.name)[0]


def _list(entry: Entry, most: int) -> _Listing:
    try:
        if isinstance(entry, Folder):
            entries = entry.entries()
            return _Listing(entries, limits.CLASS_ENTRIES, memory=len(entries) * _BYTES_PER_ENTRY)
        if isinstance(entry, File) and (packing := archives.packing_of(entry)):
            budget = Budget(most)
            entries = archives.unpack(entry, packing, budget).entries()
            # A tar's files are in memory, and so is any archive that lay in another.
            data = budget.unpacked + (0 if isinstance(entry, tree.DiskFile) else entry.size)
            memory = budget.entries * _BYTES_PER_ENTRY + data if entries else 0
            return _Listing(entries, most, budget.entries, memory)
    except (Refusal, OSError):
        pass  # opening the hand-in gives the reason
    return _Listing([], most)
