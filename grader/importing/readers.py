"""Every kind of folder that can be imported. The first reader that knows a folder takes it."""

from grader.importing import exercism, ok_project, plain_folder
from grader.importing.draft import Reader

READERS: tuple[Reader, ...] = (
    exercism.read,
    ok_project.read,
    plain_folder.read,
)
