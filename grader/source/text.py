"""Reads a source file's bytes, however its editor saved them."""

import codecs
import re

# UTF-32 comes first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_CODING_LINE = re.compile(rb"(?:[ \t\f]*(?:#.*)?\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)")
_ASCII_SAMPLE = b"a+b-c ~{ \\n \\u0041 xn--a.\n"
_PAGE_BREAK = re.compile(r"^[ \t\f]*\f", re.MULTILINE)


def decode(data: bytes) -> str:
    """The text of a file, in which only "\\n" ends a line. Never fails."""
    wide = _wide_encoding(data)
    text = data.decode(wide, "replace").removesuffix("\ufffd") if wide else _decode_narrow(data)
    text = text.replace("\0", "").replace("\x1a", "").replace("\r\n", "\n").replace("\r", "\n")
    # Files that were joined together have a byte order mark in the middle too.
    text = text.lstrip("\ufeff").replace("\n\ufeff", "\n")
    if "\f" in text:
        # Python counts a line's indentation from its last form feed.
        text = _PAGE_BREAK.sub("", text).replace("\f", " ")
    return text


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Code is mostly ASCII, so in UTF-16 every other byte is zero. Padding is zero on both sides.
    sample = data.rstrip(b"\0")[:4096]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if abs(even - odd) * 5 <= len(sample):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _decode_narrow(data: bytes) -> str:
    declared = _CODING_LINE.match(data[:1024].replace(b"\r\n", b"\n").replace(b"\r", b"\n"))
    if declared:
        encoding = declared[1].decode("ascii")
        try:
            # A coding line can name any codec, also one that would change plain code.
            if _ASCII_SAMPLE.decode(encoding) == _ASCII_SAMPLE.decode("ascii"):
                return data.decode(encoding)
        except (LookupError, ValueError):
            pass
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        # Line by line, since text pasted from elsewhere leaves both encodings in one file.
        lines = data.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True)
        return "".join(map(_decode_line, lines))


def _decode_line(line: bytes) -> str:
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        return line.decode("cp1252", "replace")
