"""Lists a zip once, and reads each member later from its offset, in bounded memory.

`zipfile` parses the directory. It does not read the members, since it would parse the directory
again in each process, and it puts no bound on what bzip2 and LZMA data expand to.
"""

import stat
import struct
import zipfile
import zlib
from dataclasses import dataclass
from itertools import pairwise
from typing import BinaryIO, cast

from grader.intake import limits, names, tree
from grader.intake.limits import Budget, Unreadable
from grader.intake.tree import File, MemoryFolder

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_DEFLATE64 = 9
_LOCAL_HEADER = struct.Struct("<4s22xHH")
_DIRECTORY_BYTES_PER_ENTRY = 400
_BZIP2_BLOCK = 1_000_000
_RECORD = b"PK\x01\x02"  # starts each entry of the directory
_UNICODE_PATH = 0x7075
_DAMAGE = (
    zipfile.BadZipFile, zlib.error, struct.error, NotImplementedError, OSError, EOFError,
    ValueError, OverflowError,
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class ZipMember(File):
    archive: str | bytes
    archive_name: str
    offset: int
    packed_size: int
    method: int
    encrypted: bool
    checksum: int

    def read(self, count: int) -> bytes:
        if self.encrypted:
            raise Unreadable(
                f"{self.archive_name} is encrypted with a password. "
                "Zip your files again without one."
            )
        whole = count >= self.size
        with tree.open_origin(self.archive) as file:
            try:
                # One byte too many shows up a header that understates the size.
                data = self._inflate(file, self.size + 1 if whole else count)
            except _DAMAGE as error:
                raise limits.damaged(self.archive_name) from error
        if whole and (len(data) != self.size or zlib.crc32(data) != self.checksum):
            raise limits.damaged(self.archive_name)
        return data

    def _inflate(self, file: BinaryIO, count: int) -> bytes:
        file.seek(self.offset)
        signature, *lengths = _LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size))
        if signature != b"PK\x03\x04":
            raise ValueError("no member starts here")
        file.seek(sum(lengths), 1)
        packed = file.read(min(self.packed_size, count + count // 8 + _BZIP2_BLOCK))
        if self.method == zipfile.ZIP_STORED:
            return packed[:count]
        if self.method == zipfile.ZIP_DEFLATED:
            return zlib.decompressobj(-zlib.MAX_WBITS).decompress(packed, count)
        if self.method == zipfile.ZIP_BZIP2:
            import bz2

            return bz2.BZ2Decompressor().decompress(packed, count)
        if self.method == zipfile.ZIP_LZMA:
            return _inflate_lzma(packed, min(count, self.size))
        method = "Deflate64" if self.method == _DEFLATE64 else f"method {self.method}"
        raise Unreadable(
            f"{self.archive_name} is compressed with {method}, which cannot be read here. "
            "Zip only the assignment's files, with the ordinary Deflate method."
        )


def _inflate_lzma(packed: bytes, count: int) -> bytes:
    import lzma

    settings, unknown_size, body = packed[4:9], b"\xff" * 8, packed[9:]
    try:
        return lzma.LZMADecompressor(lzma.FORMAT_ALONE).decompress(
            settings + unknown_size + body, count
        )
    except lzma.LZMAError as error:
        raise ValueError(error) from error


class _DirectoryGuard:
    """Stops `zipfile` from loading a directory of millions, whatever count the zip declares."""

    def __init__(self, file: BinaryIO, budget: Budget) -> None:
        self._file, self._budget = file, budget
        self.seek, self.tell = file.seek, file.tell

    def read(self, count: int = -1) -> bytes:
        most = self._budget.most_entries * _DIRECTORY_BYTES_PER_ENTRY
        data = self._file.read(min(count, most + 1))
        if len(data) > most or data.count(_RECORD) > self._budget.most_entries:
            raise self._budget.too_many_entries()
        return data


def list_zip(file: File, budget: Budget) -> MemoryFolder:
    origin = file.origin()
    with tree.open_origin(origin) as stream:
        guard = _DirectoryGuard(stream, budget)
        try:
            listing = zipfile.ZipFile(cast(BinaryIO, guard)).infolist()
        except _DAMAGE as error:
            raise limits.damaged(file.name) from error
    if sum(info.compress_size for info in listing) > file.size:
        raise limits.damaged(file.name)  # members that overlap, to be read over and over
    if any(map(_has_swallowed_others, listing)):
        raise limits.damaged(file.name)
    budget.count_entries(len(listing))
    places = _places(origin, listing)
    members = (_member(info, *places[info.header_offset], file.name) for info in listing)
    return tree.folder_of(file.name, members, budget)


def _places(
    origin: str | bytes, listing: list[zipfile.ZipInfo]
) -> dict[int, tuple[str | bytes, int]]:
    """By a member's offset, where to read it: the file or the bytes, and the offset in those.

    Of a zip in memory a member keeps only its own bytes, or each student in a class's zip would
    take the whole class along to the process that grades them.
    """
    offsets = sorted({info.header_offset for info in listing})
    if isinstance(origin, str):
        return {offset: (origin, offset) for offset in offsets}
    spans = pairwise([*offsets, len(origin)])
    return {start: (origin[start:end] if start >= 0 else b"", 0) for start, end in spans}


def _has_swallowed_others(info: zipfile.ZipInfo) -> bool:
    """With a wrong length in one entry, `zipfile` silently takes the next ones for part of it."""
    name = info.orig_filename.encode()
    return b"\0" in name or _RECORD in name or _RECORD in info.extra or _RECORD in info.comment


def _path(info: zipfile.ZipInfo) -> str:
    if info.flag_bits & _UTF8_NAME or (info.orig_filename.isascii() and not info.extra):
        return info.orig_filename
    raw, extra = info.orig_filename.encode("cp437"), info.extra
    while len(extra) >= 4:  # tools that write a local code page often add the name in UTF-8
        kind, length = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + length], extra[4 + length :]
        if kind == _UNICODE_PATH and field[5:] and field[1:5] == struct.pack("<I", zlib.crc32(raw)):
            return names.decode(field[5:])
    return names.decode(raw)


def _member(
    info: zipfile.ZipInfo, archive: str | bytes, offset: int, archive_name: str
) -> tree.Member:
    path = _path(info)
    steps = names.steps(path)
    if names.escapes(path):
        return tree.escaping(path)
    kind = stat.S_IFMT(info.external_attr >> 16)
    if not steps or path.endswith(("/", "\\")) or (kind == stat.S_IFDIR and not info.file_size):
        return steps, None
    *parents, name = steps
    if kind in (stat.S_IFLNK, stat.S_IFCHR, stat.S_IFBLK, stat.S_IFSOCK):
        return parents, tree.not_a_file(name, is_link=kind == stat.S_IFLNK)
    return parents, ZipMember(
        name,
        info.file_size,
        archive,
        archive_name,
        offset,
        info.compress_size,
        info.compress_type,
        bool(info.flag_bits & _ENCRYPTED),
        info.CRC,
    )
