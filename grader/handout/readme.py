"""The page of instructions in a handout."""

from grader.plan.model import Plan
from grader.plan.notebook_packages import all_packages
from grader.source.cells import is_notebook

README = "README.txt"

_TEXT = """\
{title}

Write your work in these files, and keep their names:

{files}

Open a terminal in this folder, and run:

  grader check            runs the public tests, and shows the first thing to fix
  grader check --watch    does so again each time that you save
{pack}{notebook}{packages}
More tests will run when your work is graded, so try inputs of your own too.

If the terminal does not know `grader`, try `python -m grader` in its place, or ask
your course how to install it. Leave the hidden .grader folder where it is: it holds
the public tests.
"""
_PACK = "  grader pack             makes {archive} to hand in, and checks it\n"
_NOTEBOOK = """
To check from within a notebook, save it and then run a cell with:

  import grader
  grader.check()
"""
_PACKAGES = "\nYou need these packages: {names}. Install any that you lack with pip.\n"


def readme(plan: Plan) -> bytes:
    assignment = plan.assignment
    files = dict.fromkeys(f"  {problem.files[0]}" for problem in assignment.problems)
    pack = _PACK.format(archive=assignment.archive) if "zip" in assignment.policy.accept else ""
    has_notebook = any(is_notebook(problem.files[0]) for problem in assignment.problems)
    packages = all_packages(plan)
    text = _TEXT.format(
        title=assignment.title,
        files="\n".join(files),
        pack=pack,
        notebook=_NOTEBOOK if has_notebook else "",
        packages=_PACKAGES.format(names=", ".join(packages)) if packages else "",
    )
    return text.encode("utf-8")
