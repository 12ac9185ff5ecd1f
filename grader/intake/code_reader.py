"""Reads the code in files that have not been accepted yet, to see which problems they solve."""

from grader.intake import limits, names, notebooks
from grader.intake.limits import Refusal
from grader.intake.tree import Entry, File
from grader.source.notebook import DamagedNotebook, read_cells


class CodeReader:
    """Reads no more in all than one hand-in may unpack to."""

    def __init__(self) -> None:
        self._allowance = limits.UNPACKED_BYTES

    def of(self, entry: Entry) -> str:
        """Enough of a decoding to find names in, whatever the encoding."""
        if not isinstance(entry, File) or names.is_media(entry.name):
            return ""
        is_notebook = names.is_notebook(entry.name)
        limit = limits.NOTEBOOK_BYTES if is_notebook else limits.SOURCE_BYTES
        if entry.size > min(limit, self._allowance):
            return ""
        self._allowance -= entry.size
        try:
            data = entry.read(entry.size)
            if is_notebook:
                cells = read_cells(notebooks.without_outputs(data) or b"")
                return "\n".join(cell.source for cell in cells if cell.kind == "code")
        except (Refusal, OSError, DamagedNotebook):
            return ""
        return data.replace(b"\0", b"").decode("utf-8", "ignore")
