"""Reads a tar in one pass, since a compressed one cannot be entered in the middle."""

import tarfile
import zlib
from collections.abc import Iterator
from typing import BinaryIO, cast

from grader.intake import limits, names, notebooks, signatures, tree
from grader.intake.limits import Budget
from grader.intake.tree import File, MemoryFile, MemoryFolder

_HEADER_BYTES = 64_000  # of one member, with its long name and attributes


class _HeaderGuard:
    """Stops `tarfile` from loading a header that claims to be gigabytes long."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self.seek, self.tell = stream.seek, stream.tell
        self.allowance = _HEADER_BYTES
        self.last_block = b""

    def read(self, count: int) -> bytes:
        self.allowance -= count
        if count < 0 or self.allowance < 0:
            raise tarfile.ReadError("the header is too long")
        self.last_block = self._stream.read(count)
        return self.last_block


def read_tar(file: File, budget: Budget) -> MemoryFolder:
    with tree.open_origin(file.origin()) as packed:
        try:
            stream, faults = _decompressed(packed)
        except ImportError as error:
            raise limits.Unreadable(
                f"{file.name} is compressed in a way that cannot be read here. Hand in a zip."
            ) from error
        try:
            return tree.folder_of(file.name, _members(stream, budget), budget)
        except (tarfile.TarError, faults, OSError, EOFError, ValueError, IndexError) as error:
            raise limits.damaged(file.name) from error


def _decompressed(packed: BinaryIO) -> tuple[BinaryIO, type[Exception]]:
    """The plain tar, and what reading it raises when it is damaged."""
    head = packed.read(tree.HEAD_BYTES)
    packed.seek(0)
    if head.startswith(signatures.GZIP):
        import gzip

        return cast(BinaryIO, gzip.GzipFile(fileobj=packed)), zlib.error
    if signatures.BZIP2.match(head):
        import bz2

        return cast(BinaryIO, bz2.BZ2File(packed)), OSError
    if head.startswith(signatures.XZ):
        import lzma

        return cast(BinaryIO, lzma.LZMAFile(packed)), lzma.LZMAError
    return packed, OSError


def _members(stream: BinaryIO, budget: Budget) -> Iterator[tree.Member]:
    guard = _HeaderGuard(stream)
    archive = tarfile.TarFile(fileobj=cast(BinaryIO, guard), encoding="utf-8")
    in_memory = Budget()
    while (info := archive.next()) is not None:
        if info.size < 0 or archive.offset < info.offset_data:
            raise tarfile.ReadError("the size is negative")
        budget.count_entries(1)
        budget.count_unpacked(archive.offset - info.offset)
        yield _member(info, stream, in_memory)
        guard.allowance = _HEADER_BYTES
        archive.members.clear()  # type: ignore[attr-defined]
        archive.pax_headers = {}
    if guard.last_block != bytes(tarfile.BLOCKSIZE):
        raise tarfile.ReadError("no end mark")  # tarfile takes a bad header for the end
    while padding := stream.read(limits.MB):  # the checksum comes last
        budget.count_unpacked(len(padding))


def _member(info: tarfile.TarInfo, stream: BinaryIO, in_memory: Budget) -> tree.Member:
    steps = names.steps(info.name)
    if names.escapes(info.name):
        return tree.escaping(info.name)
    if not steps or info.isdir():
        return steps, None
    if any(map(names.is_litter, steps)):
        return [], None
    *parents, name = steps
    if not info.isreg() or info.issparse():
        return parents, tree.not_a_file(name, is_link=info.issym() or info.islnk())
    stream.seek(info.offset_data)
    data = stream.read(min(info.size, tree.HEAD_BYTES))
    if info.size > names.size_limit(name) and not signatures.packing(name, data):
        return parents, MemoryFile(name, info.size, data)
    if names.is_notebook(name):  # now, so that its pictures do not count as kept
        data += stream.read(info.size - len(data))
        data = notebooks.without_outputs(data) or data
        in_memory.count_kept(len(data))
    else:
        in_memory.count_kept(info.size)
        data += stream.read(info.size - len(data))
    return parents, MemoryFile(name, len(data), data)
