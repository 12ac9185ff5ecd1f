"""A course with one of everything, and a student who gets each thing wrong."""

import textwrap

import pytest

import grader

PARTS = """
double:
  points: 2
  call: double(n)
  tests:
    - {name: small numbers, for: "n in range(5)", show: public}
    - {name: "small: numbers!", for: "n in range(3)"}
    - {name: hidden, for: "n in [77731]", show: secret, hint: A secret hint.}
quadruple:
  points: 2
  call: quadruple(n)
  helpers: [double]
  follow_through: true
  tests: [{name: small numbers, for: "n in range(1, 5)"}]
total:
  points: 2
  forbid: [sum]
  tests: [{name: lists, call: "total([1, 2])"}]
shout:
  points: 2
  tests: [{name: a word, call: "shout('a')"}]
extra:
  points: 1
  bonus: true
  tests: [{name: once, call: extra()}]
essay:
  points: 2
  manual: true
"""

REFERENCE = """
def double(n):
    return 2 * n

def quadruple(n):
    return double(double(n))

def total(numbers):
    return numbers[0] + numbers[1]

def shout(word):
    return word.upper()

def extra():
    return 7
"""

WORK = """\
def double(n):
    return 2 * n if n < 3 else n

def quadruple(n):
    return double(double(n))

def total(numbers):
    return sum(numbers)

def shout(word):
    print("::error::forged")
    raise ValueError("##[error]forged </pre><img src=x> 100%\\x1b[2J")
"""


@pytest.fixture(autouse=True)
def outside_ci(monkeypatch):
    for name in ("GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "GITHUB_WORKSPACE", "CI_PROJECT_DIR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def course(make_course):
    return make_course(PARTS, REFERENCE, files={"submissions/hw/sam/inner/work.py": WORK}).root


@pytest.fixture(scope="session")
def sam(course):
    return course / "submissions/hw/sam"


@pytest.fixture(scope="session")
def assignment(course):
    return grader.load_assignment("hw", course=course)


@pytest.fixture(scope="session")
def sams_grade(assignment, sam):
    return assignment.grade(sam)


@pytest.fixture
def write(tmp_path):
    def write_files(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(textwrap.dedent(text), encoding="utf-8")
        return tmp_path

    return write_files


@pytest.fixture
def obeyed():
    """The lines of a log that GitHub's runner would take for commands."""

    def commands(log):
        found, resume = [], None
        for line in log.splitlines():
            if resume:
                resume = None if line == resume else resume
            elif line.startswith("::stop-commands::"):
                resume = f"::{line.rpartition('::')[2]}::"
            elif line.lstrip().startswith("::") or "##[" in line:
                found.append(line)
        assert resume is None, "commands were never resumed"
        return found

    return commands
