"""A small course whose every private corner holds the word HIDDEN."""

import zipfile
from functools import cache

import pytest
from click.testing import CliRunner

from grader.cli.main import main
from grader.grading.planning import course_cache, plan_for
from grader.handout.build import build_handout
from grader.language.loader import load_assignment
from grader.spec.course import locate

PARTS = """
double:
  points: 4
  call: double(n)
  domain: n != 'HIDDEN_domain'
  highlight: "[] and 'HIDDEN_highlight'"
  forbid: [sum]
  tests:
    - name: examples
      for: n, spare in [(1, 'HIDDEN_private'), (2, 'HIDDEN_loop')]
      show: public
      hint: Twice as much.
    - {name: HIDDEN_name, for: n in big_HIDDEN(), hint: HIDDEN_hint}
    - {name: HIDDEN_secret, call: "double('HIDDEN_call')", show: secret}
    - name: refuses nothing
      call: double(None)
      raises: ValueError
      show: public
doubles:
  points: 2
  call: doubles(items)
  helpers: ["double(item) for item in items if item != 'HIDDEN_rule'"]
  unchanged: 50%
  tests:
    - {name: HIDDEN_probe, for: "items in [['HIDDEN_input']]"}
    - name: short
      for: items, size in [([1, 2], 2)]
      check: has_size(result, size)
      show: public
quadruple:
  points: 1
  call: quadruple(n)
  helpers: ["double(n if n else 'HIDDEN_rule')"]
  probe: n, spare in [(3, 'HIDDEN_probe_private')]
  tests: [{for: "n in [1]", show: public}]
greet:
  points: 1
  tests:
    - call: greet()
      input: "['Zoë'] or 'HIDDEN_typed'"
      check: "'Zoë' in output"
      show: public
halve:
  points: 1
  require: [recursion]
  tests: [{name: HIDDEN_only, call: halve(987654)}]
mystery:
  points: 1
  manual: {answer: comment, question: HIDDEN_question}
"""

REFERENCE = """
# Name: Ïda
def refuse_HIDDEN():
    raise ValueError("HIDDEN_message")

def double(n):
    print("HIDDEN_printed")
    if n is None:
        refuse_HIDDEN()
    return n * 2

def doubles(items):
    return [double(item) for item in items]

def quadruple(n):
    return double(double(n))

def greet():
    print("HIDDEN_greeting", input())

def halve(n, again=True):
    return halve(n, False) if again else n / 2

# HIDDEN_answer
def mystery():
    return 1
"""

STARTER = "# Name:\n" + "".join(
    f"def {signature}:\n    pass\n"
    for signature in ("double(n)", "doubles(items)", "quadruple(n)", "greet()", "halve(n)")
)

SUPPORT = '''
"""HIDDEN_module"""
LONGEST = 5  # HIDDEN_comment

def big_HIDDEN():
    return [987654]

def size():
    return "HIDDEN_shadowed"

def has_size(result, size):
    """HIDDEN_docstring"""
    return len(result) == size <= LONGEST
'''

POLICY = """
archive: Übung.zip
accept: [zip]
due: 2001-01-01
late: reject
renamed: 50%
header: {cost: 10%, fields: {name: 'name:[ ]*(\\S.*)'}}
"""


@pytest.fixture(scope="session")
def solution():
    return REFERENCE.replace("HIDDEN", "own")


@pytest.fixture(scope="session")
def course(make_course):
    files = {
        "specs/hw/support.py": SUPPORT,
        "specs/hw/starter/work.py": f"{STARTER}def mystery():\n    return 1\n",
        "specs/hw/provided/wörter.txt": "größe",
    }
    return make_course(PARTS, REFERENCE, POLICY, files)


@pytest.fixture(scope="session")
def cli():
    """Runs the command in this process, which is quicker than starting one."""
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)))


@pytest.fixture(scope="session")
def made(course, cli):
    """What `grader handout` said, and the zip that it wrote."""
    out = course.root / "out" / "Übung.zip"
    run = cli("handout", "hw", "--course", course.root, "--out", out)
    assert run.exit_code == 0, run.output
    return run.output, out


@pytest.fixture
def workplace(made, solution, tmp_path, monkeypatch):
    """The current folder: an unpacked handout, with right work in it."""
    folder = tmp_path / "Zoë's work"
    with zipfile.ZipFile(made[1]) as archive:
        archive.extractall(folder)
    (folder / "work.py").write_text(solution, encoding="utf-8")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture(scope="session")
def shipped(repository, runner):
    """The plan of one of this repository's assignments, and the files of its handout."""

    @cache
    def build(name):
        location = locate(name, repository)
        plan = plan_for(location, load_assignment(location), runner, course_cache(location))
        return plan, build_handout(plan, runner).files

    return build
