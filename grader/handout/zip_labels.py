"""The names and the comments of the zips that students download and hand in."""

import zipfile
from pathlib import Path

from grader.errors import UserError


def comment_of(path: Path) -> bytes:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment
    except (OSError, zipfile.BadZipFile):
        return b""


def require_zip_name(out: Path) -> None:
    if out.suffix.lower() != ".zip" or out.is_dir():
        raise UserError(f"--out must name a zip file, such as work.zip, and {out} does not.")
