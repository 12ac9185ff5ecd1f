"""Every kind of folder that can be imported. The first reader that knows a folder takes it."""

from grader.importing import exercism, notebook, ok_project, plain_folder
from grader.importing.draft import Reader

READERS: tuple[Reader, ...] = (
    exercism.read,
    notebook.read,
    ok_project.read,
    plain_folder.read,
)
