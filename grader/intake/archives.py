"""Opens an archive of any kind as a folder, importing only the reader that it needs."""

from grader.intake import signatures, tree
from grader.intake.limits import Budget, Unreadable
from grader.intake.signatures import Packing
from grader.intake.tree import File, Folder


def packing_of(file: File) -> Packing | None:
    return signatures.packing(file.name, file.read(tree.HEAD_BYTES))


def unpack(file: File, packing: Packing, budget: Budget) -> Folder:
    if packing == "zip":
        from grader.intake.zips import list_zip

        return list_zip(file, budget)
    if packing == "tar":
        from grader.intake.tars import read_tar

        return read_tar(file, budget)
    raise Unreadable(
        f"{file.name} is a {packing} archive, which cannot be read here. "
        "Make a real zip of your files (renaming the archive is not enough) and hand that in."
    )
