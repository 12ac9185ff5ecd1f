"""Writes a zip whose bytes depend on its files alone."""

import io
import stat
import zipfile
from collections.abc import Collection, Mapping

from grader.intake import names

_UNIX = 3  # for any other system, the modes would be ignored


def zipped(
    files: Mapping[str, bytes], comment: bytes = b"", executable: Collection[str] = ()
) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = comment
        for path, data in sorted((names.tidy(path), data) for path, data in files.items()):
            member = zipfile.ZipInfo(path)  # dated 1980
            member.create_system = _UNIX
            member.external_attr = (stat.S_IFREG | (0o755 if path in executable else 0o644)) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
