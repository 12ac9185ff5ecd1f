"""How much one hand-in may hold, and how it is refused. `docs/hand-ins.md` states each limit."""

from dataclasses import dataclass

MB = 1_000_000

ARCHIVE_BYTES = 200 * MB  # one archive, as it is
UNPACKED_BYTES = 500 * MB  # all that the archives say they hold, read or not
KEPT_BYTES = 100 * MB  # all that is read
SOURCE_BYTES = 2 * MB  # one Python file
NOTEBOOK_BYTES = 100 * MB  # one notebook as it was saved; without its outputs, it is data
DATA_BYTES = 10 * MB  # any other file; a larger one is passed over
MEDIA_BYTES = 1 * MB  # a picture, video or document; a larger one is passed over
ENTRIES = 50_000
NESTING = 4  # archives within archives, the outermost included
FOLDER_DEPTH = 40
CLASS_ENTRIES = 300_000  # in a zip of a whole class

HAND_IN_LESS = "Hand in only the assignment's files."


class Refusal(Exception):
    """One hand-in cannot be read. The message gives the cause and what the student can do."""


class Unreadable(Refusal):
    """An archive that is harmless but cannot be opened, so work that lies beside it can count."""


@dataclass
class Budget:
    """What one hand-in has used, across all its folders and archives."""

    most_entries: int = ENTRIES
    entries: int = 0
    unpacked: int = 0
    kept: int = 0

    def count_entries(self, count: int) -> None:
        self.entries += count
        if self.entries > self.most_entries:
            raise self.too_many_entries()

    def too_many_entries(self) -> Refusal:
        return Refusal(
            f"The hand-in has more than {self.most_entries:,} files and folders. {HAND_IN_LESS}"
        )

    def count_unpacked(self, size: int) -> None:
        self.unpacked += size
        if self.unpacked > UNPACKED_BYTES:
            raise too_large("Unpacked, the hand-in", UNPACKED_BYTES)

    def count_kept(self, size: int) -> None:
        self.kept += size
        if self.kept > KEPT_BYTES:
            raise too_large("The hand-in's code and data", KEPT_BYTES)


def too_large(what: str, limit: int) -> Refusal:
    return Refusal(f"{what} is larger than the limit of {limit // MB} MB. {HAND_IN_LESS}")


def too_deep() -> Refusal:
    return Refusal(f"The hand-in has folders more than {FOLDER_DEPTH} deep. {HAND_IN_LESS}")


def damaged(name: str) -> Unreadable:
    return Unreadable(
        f"{name} is damaged or incomplete. Make the archive again, check that it opens, "
        "and hand it in again."
    )
