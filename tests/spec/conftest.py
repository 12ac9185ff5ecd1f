import textwrap

import pytest

from grader.errors import SpecError
from grader.language.loader import load_assignment
from grader.spec.course import locate


class Course:
    """A course in the current folder. Its `hw` is sound until a test changes a file."""

    def __init__(self, root):
        self.root = root
        self.write("reference/hw/a.py", "def f(x):\n    return x\n")
        self.write_assignment("")
        self.write_part("tests: [{call: f(1)}]")

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        data = content if isinstance(content, bytes) else textwrap.dedent(content).encode()
        path.write_bytes(data)

    def write_assignment(self, keys):
        """`keys` start on line 3."""
        self.write("specs/hw/assignment.yaml", f"title: T\nproblems: [a.yaml]\n{keys}")

    def write_part(self, keys):
        """`keys` start on line 5."""
        body = textwrap.indent(textwrap.dedent(keys).lstrip("\n"), "    ")
        self.write("specs/hw/a.yaml", f"file: a.py\nparts:\n  f:\n    points: 1\n{body}")

    def load(self):
        return load_assignment(locate("hw", self.root))

    def part(self, keys):
        self.write_part(keys)
        return self.load().parts[0]

    def faults(self):
        with pytest.raises(SpecError) as raised:
            self.load()
        return raised.value.faults

    def fault(self):
        """The line and the cause of the only fault."""
        (fault,) = self.faults()
        return fault.place.line, fault.cause


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Course(tmp_path)
