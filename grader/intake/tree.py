"""One picture of files and folders, whether they lie on disk, in an archive or in memory.

Entries are small and picklable, and read nothing until they are asked to. They compare by
identity, since a folder in memory would otherwise be hashed by all that it holds.
"""

import errno
import io
import os
import stat
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from grader.errors import UserError
from grader.intake import limits, names
from grader.intake.limits import Budget

HEAD_BYTES = 512
_ENVIRONMENT = {"pyvenv.cfg", "bin", "include", "lib", "etc", "lib64", "man", "scripts", "share"}


@dataclass(frozen=True, eq=False)
class Entry:
    name: str


@dataclass(frozen=True, eq=False)
class RefusedEntry(Entry):
    """Something that is never read, such as a link. It refuses the hand-in that holds it."""

    refusal: str


@dataclass(frozen=True, eq=False)
class File(Entry, ABC):
    size: int

    @abstractmethod
    def read(self, count: int) -> bytes:
        """The first `count` bytes."""

    def origin(self) -> str | bytes:
        """What `open_origin` needs to reach the whole file."""
        if self.size > limits.ARCHIVE_BYTES:
            raise limits.too_large(self.name, limits.ARCHIVE_BYTES)
        return self.read(self.size)


@dataclass(frozen=True, eq=False)
class Folder(Entry, ABC):
    @abstractmethod
    def everything(self) -> Iterable[Entry]: ...

    def entries(self) -> list[Entry]:
        """Without litter, by name. Entries of one name stay in the order they were stored in."""
        kept = (entry for entry in self.everything() if not names.is_litter(entry.name))
        return sorted(kept, key=lambda entry: entry.name)


@dataclass(frozen=True, eq=False)
class MemoryFile(File):
    data: bytes  # only the head of a file that is too large to keep

    def read(self, count: int) -> bytes:
        return self.data[:count]


@dataclass(frozen=True, eq=False)
class MemoryFolder(Folder):
    contents: tuple[Entry, ...]

    def everything(self) -> Iterable[Entry]:
        return self.contents


@dataclass(frozen=True, eq=False)
class DiskFile(File):
    path: str

    def read(self, count: int) -> bytes:
        with open(self.path, "rb") as file:
            return file.read(count)

    def origin(self) -> str:
        return self.path


@dataclass(frozen=True, eq=False)
class DiskFolder(Folder):
    path: str

    def everything(self) -> Iterable[Entry]:
        with os.scandir(self.path) as listing:
            found = sorted(islice(listing, limits.CLASS_ENTRIES + 1), key=lambda item: item.name)
        if len(found) > limits.CLASS_ENTRIES:
            raise OSError(errno.E2BIG, f"it has more than {limits.CLASS_ENTRIES:,} entries")
        return map(_disk_entry, found)


# An archive's member: the folders that it lies in, and itself unless it is the last of them.
Member = tuple[list[str], Entry | None]


def _disk_entry(item: os.DirEntry[str]) -> Entry:
    name = names.tidy(item.name)
    if item.is_dir(follow_symlinks=False):
        return DiskFolder(name, item.path)
    if item.is_file(follow_symlinks=False):
        return DiskFile(name, item.stat().st_size, item.path)
    return not_a_file(name, is_link=item.is_symlink())


def entry_at(path: Path) -> Entry:
    """What the user named. Only here is a link followed."""
    whole = os.path.abspath(path)
    name = names.tidy(os.path.basename(whole))
    try:
        status = os.stat(whole)
    except OSError as error:
        raise UserError(
            f"Cannot read {path}: {error.strerror}. Give the path of a folder, a zip or a file."
        ) from error
    if stat.S_ISDIR(status.st_mode):
        return DiskFolder(name, whole)
    if stat.S_ISREG(status.st_mode):
        return DiskFile(name, status.st_size, whole)
    return not_a_file(name, is_link=False)


def not_a_file(name: str, *, is_link: bool) -> RefusedEntry:
    what = "a link to another file" if is_link else "a device, a pipe or another special file"
    return RefusedEntry(name, f"{name} is {what}. Remove it, or put the real file in its place.")


def open_origin(origin: str | bytes) -> BinaryIO:
    return open(origin, "rb") if isinstance(origin, str) else io.BytesIO(origin)


def is_output(entries: Iterable[Entry]) -> bool:
    """Whether a folder with these entries holds the grader's reports on a class."""
    present = {entry.name for entry in entries}
    return {"students", "grades.csv", "index.html"} <= present and not any(
        map(names.is_source, present)
    )


def own_entries(entries: list[Entry]) -> list[Entry]:
    """A folder's entries without those of a Python environment, whatever the folder is called."""
    present = {entry.name for entry in entries}
    if "conda-meta" in present or is_output(entries):
        return []
    if "pyvenv.cfg" in present:  # `python -m venv .` leaves the work beside the environment
        return [entry for entry in entries if entry.name.lower() not in _ENVIRONMENT]
    return entries


def folder_of(name: str, members: Iterable[Member], budget: Budget) -> MemoryFolder:
    """The folder that holds an archive's members, which the caller has counted."""
    contents: dict[tuple[str, ...], list[Entry]] = {(): []}
    listed_folders = 0
    for parents, entry in members:
        if len(parents) > limits.FOLDER_DEPTH:
            parents, entry = [], RefusedEntry(parents[0], str(limits.too_deep()))
        path = tuple(parents)
        ancestor = path
        while ancestor not in contents:
            contents[ancestor] = []
            ancestor = ancestor[:-1]
        if entry:
            contents[path].append(entry)
        else:
            listed_folders += 1
        if len(contents) > budget.most_entries:
            raise budget.too_many_entries()
    budget.count_entries(max(len(contents) - 1 - listed_folders, 0))  # those only named in paths
    for path in sorted(contents, key=len, reverse=True)[:-1]:
        contents[path[:-1]].append(MemoryFolder(path[-1], tuple(contents[path])))
    return MemoryFolder(name, tuple(contents[()]))


def escaping(path: str) -> tuple[list[str], RefusedEntry]:
    """A member whose path leaves the archive. In a class's zip, it refuses only its own student."""
    first = names.steps(path)[0]
    inside = (
        path.startswith(first) and not names.escapes(f"{first}/") and not names.is_litter(first)
    )
    return [first] if inside else [], RefusedEntry("outside", str(names.escape_refusal(path)))
