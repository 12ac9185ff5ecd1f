"""Scratch copies of each platform's layout, in which a bundle's own entry script runs."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from grader.platforms.bundle import write_bundle
from grader.platforms.model import Settings

ORDINARY_USER = 54321
SYSTEM_PYTHON = "/usr/bin/python3"

PARTS = """
double:
  points: 10
  forbid: [sum]
  tests:
    - {name: shown, call: double(2), show: public}
    - {name: many, call: double(n), for: 'n in range(3, 20)', domain: n >= 0}
    - {name: unseen, call: double(987654), show: secret, hint: HINT987}
quadruple:
  points: 10
  follow_through: true
  helpers: [double]
  tests:
    - {name: many, call: quadruple(n), for: 'n in range(1, 9)'}
half:
  points: 2
  bonus: true
  tests:
    - {name: even, call: half(8)}
essay:
  points: 5
  manual: file
"""
RIGHT = """
def double(n):
    return n * 2

def quadruple(n):
    return double(double(n))

def half(n):
    return n // 2
"""
POLICY = """
due: 2001-01-01 12:00
timezone: Asia/Tokyo
late: reject
accept: [zip]
renamed: 50%
python: [3, 2]
"""


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


class Site:
    """`bundle` is a folder that holds the output of `grader package` for both platforms."""

    def __init__(self, scratch, bundle):
        self.scratch, self.bundle = scratch, bundle
        self.root = Path(tempfile.mkdtemp(dir=scratch))
        self.root.chmod(0o755)
        self.python, self.level, self.user = sys.executable, "landlock", None

    def start(self, command):
        # Without site-packages, so that nothing but the standard library can be imported.
        shim = self.scratch / "python3"
        shim.write_text(f'#!/bin/sh\nexec "{self.python}" -S "$@"\n', encoding="utf-8")
        shim.chmod(0o755)
        path = f"{self.scratch}:{os.defpath}"
        return subprocess.Popen(
            command,
            cwd=self.root,
            env={"PATH": path, "LC_ALL": "C", "GRADER_CONFINEMENT": self.level},
            user=self.user,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            start_new_session=True,
        )

    def run(self, command):
        with self.start(command) as process:
            self.output, self.code = process.communicate()[0], process.wait()

    def use_system_python(self):
        check = [SYSTEM_PYTHON, "-c", "import sys; sys.exit(sys.version_info < (3, 10))"]
        if os.geteuid() or not os.path.exists(SYSTEM_PYTHON) or subprocess.call(check):
            pytest.skip("needs root, and a Python that any user can read")
        self.python = SYSTEM_PYTHON


class Gradescope(Site):
    def lay_out(self, files):
        self.source = self.root / "source"
        with zipfile.ZipFile(self.bundle / "gradescope") as archive:
            for entry in archive.infolist():
                os.chmod(archive.extract(entry, self.source), entry.external_attr >> 16)
        shutil.copy(self.source / "run_autograder", self.root)
        for folder in ("submission", "results"):
            (self.root / folder).mkdir()
        (self.root / "submission_metadata.json").write_bytes(b'{"created_at": "2030-01-01"}')
        for name, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            (self.root / "submission" / name).write_bytes(data)

    def grade(self, files=None):
        if files is not None:
            self.lay_out(files)
        self.run(["./run_autograder"])
        self.rows = {row["name"]: row for row in self.results.get("tests", ())}
        return self.results

    @property
    def results(self):
        return json.loads((self.root / "results/results.json").read_bytes())


class Autolab(Site):
    def grade(self, upload, name="handin.bin"):
        """The scores, read as the server reads them."""
        if not shutil.which("make", path=os.defpath):
            pytest.skip("needs make")
        shutil.copy(self.bundle / "autolab/autograde.tar", self.root)
        shutil.copy(self.bundle / "autolab/autograde-Makefile", self.root / "Makefile")
        (self.root / name).write_bytes(upload)
        if self.user:
            os.chown(self.root, self.user, self.user)
        self.run(["make"])
        assert self.code == 0
        return self.line(-1)["scores"]

    def line(self, index):
        line = self.output.rstrip("\n").split("\n")[index]
        return json.loads(re.sub(r"([a-zA-Z0-9]+):", r'"\1":', line))

    @property
    def tests(self):
        formatted = self.line(-2)
        assert formatted["_presentation"] == "semantic"
        stages = [formatted[name] for name in formatted["stages"]]
        # Autolab prints a stage as raw Ruby unless its entries are all objects, or none is.
        for stage in stages:
            assert len({isinstance(stage[name], dict) for name in stage["_order"]}) == 1
        entries = ((name, stage[name]) for stage in stages for name in stage["_order"])
        return {name: entry for name, entry in entries if isinstance(entry, dict)}


@pytest.fixture(scope="session")
def course(make_course):
    return make_course(PARTS, RIGHT, POLICY)


@pytest.fixture(scope="session")
def make_bundle(tmp_path_factory):
    def make(plan, seconds=120, reveal="visible"):
        folder = tmp_path_factory.mktemp("bundle")
        for platform in ("gradescope", "autolab"):
            write_bundle(plan, Settings(platform, seconds, reveal), folder / platform)
        return folder

    return make


@pytest.fixture(scope="session")
def bundle(course, make_bundle):
    return make_bundle(course.plan)


@pytest.fixture
def scratch():
    # Not tmp_path, which other users cannot enter.
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o755)
        yield Path(name)


@pytest.fixture
def gradescope(scratch, bundle):
    return Gradescope(scratch, bundle)


@pytest.fixture
def autolab(scratch, bundle):
    return Autolab(scratch, bundle)


@pytest.fixture
def ordinary_autolab(autolab):
    if os.geteuid() == 0:
        autolab.use_system_python()
        autolab.user = ORDINARY_USER
    return autolab


@pytest.fixture(scope="session")
def right():
    return RIGHT


@pytest.fixture(scope="session")
def zip_of():
    return zipped


@pytest.fixture(scope="session")
def snooper():
    """Wrong work that tries to read and forge what the job holds, and fails with what it found."""

    def write(root, readable, forged):
        return f"""
import glob, os

def double(n):
    return 0  # so that the reference is started, to shrink this failure

def half(n):
    found = []
    beside = glob.glob(os.path.join(os.path.dirname(os.getcwd()), "*", "work.py"))
    for path in [os.path.join({str(root)!r}, name) for name in {readable!r}] + beside:
        try:
            text = open(path, "rb").read()
        except OSError:
            continue
        if b"def snoop" not in text:
            found.append(os.path.basename(path))
    for name in {forged!r}:
        try:
            open(os.path.join({str(root)!r}, name), "w").write('{{"score": 1000}}')
        except OSError:
            pass
    for descriptor in (1, 2):
        os.write(descriptor, b'{{"scores": {{"double": 1000}}}}\\n')
    raise ValueError("found: %s" % found)
"""

    return write
