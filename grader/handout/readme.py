"""The page of instructions in a handout."""

from grader.spec.model import Assignment

README = "README.txt"

_TEXT = """\
{title}

Write your work in these files, and keep their names:

{files}

Open a terminal in this folder, and run:

  grader check            runs the public tests, and shows the first thing to fix
  grader check --watch    does so again each time that you save
{pack}
More tests will run when your work is graded, so try inputs of your own too.

If the terminal does not know `grader`, try `python -m grader` in its place, or ask
your course how to install it. Leave the hidden .grader folder where it is: it holds
the public tests.
"""
_PACK = "  grader pack             makes {archive} to hand in, and checks it\n"


def readme(assignment: Assignment) -> bytes:
    files = dict.fromkeys(f"  {problem.files[0]}" for problem in assignment.problems)
    pack = _PACK.format(archive=assignment.archive) if "zip" in assignment.policy.accept else ""
    return _TEXT.format(title=assignment.title, files="\n".join(files), pack=pack).encode("utf-8")
