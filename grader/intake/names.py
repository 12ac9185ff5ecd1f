"""File names as real machines write them, and what a name says about its file."""

import re
import unicodedata

from grader.intake import limits
from grader.intake.limits import Refusal

_LONGEST_NAME = 500  # twice what a file system allows
_LITTER = {
    "__macosx", ".ds_store", ".appledouble", ".spotlight-v100", ".trashes", ".fseventsd",
    ".localized", "icon\r", "thumbs.db", "ehthumbs.db", "desktop.ini", "$recycle.bin",
    "system volume information", ".directory", "lost+found",
}  # fmt: skip
_TOOLS = {
    ".git", ".hg", ".svn", ".venv", ".tox", ".nox", ".idea", ".vs", ".vscode", ".history",
    ".ipynb_checkpoints", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".hypothesis",
    "__pycache__", "node_modules", "site-packages", ".virtual_documents",
}  # fmt: skip
_LITTER_PREFIXES = ("._", ".#", "~$", ".~lock.", ".trash-", ".grader")
_EDITOR_COPY = re.compile(r"\..+\.sw[op]|#.+#|.+\.py~")

_ARCHIVE = re.compile(r"\.(zip|tar|tgz|rar|7z|tar\.(gz|bz2|xz))\Z", re.IGNORECASE)
_EXTENSION = re.compile(
    r"(?<=.)\.(tar\.(gz|bz2|xz)|py\.txt|ipynb\.(txt|json)|7z|[a-z][a-z0-9]{0,4})\Z", re.IGNORECASE
)
_ABSOLUTE = re.compile(r"[/\\]+[^/\\]|[A-Za-z]:[/\\]")
_ZIPS_IN_DISGUISE = (
    ".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".pages", ".numbers", ".key", ".epub",
    ".jar", ".whl", ".npz",
)  # fmt: skip
_MEDIA = (
    *_ZIPS_IN_DISGUISE, ".pdf", ".doc", ".ppt", ".png", ".jpg", ".jpeg", ".gif", ".bmp", ".heic",
    ".tif", ".tiff", ".webp", ".mp3", ".m4a", ".wav", ".mp4", ".mov", ".avi", ".mkv", ".webm",
    ".exe", ".dll", ".dmg", ".so",
)  # fmt: skip


def decode(raw: bytes) -> str:
    """A name whose encoding nobody recorded: macOS writes UTF-8, and the zip standard cp437."""
    try:
        return raw.decode("utf-8")
    except UnicodeDecodeError:
        return raw.decode("cp437")


def tidy(name: str) -> str:
    """`name` with composed accents, and without the surrogates of undecodable bytes."""
    if name.isascii():
        return name
    return unicodedata.normalize("NFC", decode(name.encode("utf-8", "surrogateescape")))


def fold(name: str) -> str:
    """Equal for names that some file system or person takes to be the same."""
    if name.isascii():
        return name.lower()
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


def steps(path: str) -> list[str]:
    """The folders and the name in an archive's path, with either kind of slash."""
    pieces = tidy(path).replace("\0", "_").replace("\\", "/").split("/")
    return [step[-_LONGEST_NAME:] for step in pieces if step not in ("", ".")]


def escapes(path: str) -> bool:
    return (".." in path and ".." in steps(path)) or _ABSOLUTE.match(path) is not None


def escape_refusal(path: str) -> Refusal:
    return Refusal(
        f"The path {tidy(path)[:200]!r} points outside the hand-in. "
        "Put your files in one folder, zip that folder, and hand it in again."
    )


def is_litter(name: str) -> bool:
    """Made by an operating system, an editor or a tool, and so nobody's work."""
    lower = name.lower()
    return (
        lower in _LITTER
        or lower in _TOOLS
        or lower.startswith(_LITTER_PREFIXES)
        or _EDITOR_COPY.fullmatch(lower) is not None
    )


def split_extension(name: str) -> tuple[str, str]:
    match = _EXTENSION.search(name)
    return (name[: match.start()], match[0]) if match else (name, "")


def is_archive(name: str) -> bool:
    return _ARCHIVE.search(name) is not None


def is_source(name: str) -> bool:
    return name.lower().endswith((".py", ".pyw", ".py.txt")) or is_notebook(name)


def is_notebook(name: str) -> bool:
    return name.lower().endswith((".ipynb", ".ipynb.txt", ".ipynb.json"))


def is_media(name: str) -> bool:
    return name.lower().endswith(_MEDIA)


def is_zip_in_disguise(name: str) -> bool:
    return name.lower().endswith(_ZIPS_IN_DISGUISE)


def size_limit(name: str) -> int:
    if is_notebook(name):
        return limits.NOTEBOOK_BYTES
    if is_source(name):
        return limits.SOURCE_BYTES
    return limits.MEDIA_BYTES if is_media(name) else limits.DATA_BYTES
