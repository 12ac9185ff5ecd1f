"""Tells archives by their leading bytes, since their names often lie."""

import re
from typing import Literal

from grader.intake import names

Packing = Literal["zip", "tar", "RAR", "7z"]

GZIP = b"\x1f\x8b"
XZ = b"\xfd7zXZ\x00"
BZIP2 = re.compile(rb"BZh[1-9]1AY&SY")


def packing(name: str, head: bytes) -> Packing | None:
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08", b"PK00PK")):
        return None if names.is_zip_in_disguise(name) else "zip"
    if head.startswith(b"Rar!\x1a\x07"):
        return "RAR"
    if head.startswith(b"7z\xbc\xaf\x27\x1c"):
        return "7z"
    if head.startswith((GZIP, XZ)) or BZIP2.match(head):
        return "tar"
    return "tar" if head[257:265] in (b"ustar\x0000", b"ustar  \x00") else None
