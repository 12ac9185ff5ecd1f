"""Tells of packages that the course's own notebooks import, and that this machine lacks."""

import ast
import sys
from collections.abc import Iterator, Mapping

from grader.errors import UserError
from grader.plan.model import Plan
from grader.plan.packages import is_installed, packages_of, pip_install
from grader.source.bindings import imports
from grader.source.cell_parsing import parse_cells
from grader.source.cells import is_notebook
from grader.source.notebook import DamagedNotebook, text_of
from grader.spec.model import AssignmentSpec, Materials
from grader.spec.wording import listed
from grader.worker.jupyter_stubs import GRADERS, SCREEN_PACKAGES


def notebook_packages(assignment: AssignmentSpec, materials: Materials) -> set[str]:
    files = [*materials.provided, *materials.starter, *materials.reference]
    own = {path.partition("/")[0].removesuffix(".py") for path in files}
    at_hand = own | GRADERS | SCREEN_PACKAGES | sys.stdlib_module_names
    needed: set[str] = set()
    for folder, files_in_it in ("starter", materials.starter), ("reference", materials.reference):
        for statements in _notebooks(assignment, folder, files_in_it):
            needed.update(_packages_used(statements))
    return needed - at_hand


def all_packages(plan: Plan) -> list[str]:
    """Those of the tests and those of the notebooks."""
    of_notebooks = notebook_packages(plan.assignment, plan.materials)
    return sorted({*packages_of(plan.assignment), *of_notebooks})


def require_notebook_packages(assignment: AssignmentSpec, materials: Materials) -> None:
    """Without one of them every student's first cell would fail, and the class would get zeros."""
    needed = notebook_packages(assignment, materials)
    missing = sorted(package for package in needed if not is_installed(package))
    if missing:
        raise UserError(
            f"The notebook of {assignment.name} imports {listed(missing, 'and')}. Install what is "
            f"missing with `{pip_install('NAME')}`, and run the command again."
        )


def _notebooks(
    assignment: AssignmentSpec, folder: str, files: Mapping[str, bytes]
) -> Iterator[list[ast.stmt]]:
    asked = {name for problem in assignment.problems for name in problem.files}
    for path in sorted(filter(is_notebook, asked & files.keys())):
        try:
            yield parse_cells(text_of(files[path])).statements
        except DamagedNotebook as damage:
            whose = f"The {folder} of {assignment.name}, {path},"
            raise UserError(f"{whose} cannot be read as a notebook: {damage}.") from None


def _packages_used(statements: list[ast.stmt]) -> Iterator[str]:
    """An import within `try` or `if` may be meant to fail."""
    plain = [node for node in statements if isinstance(node, ast.Import | ast.ImportFrom)]
    for module, _, _ in imports(plain):
        if module:
            yield module.partition(".")[0]
