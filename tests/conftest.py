"""Fixtures for building a small course in a temporary folder, and for judging work against it."""

import os
import shutil
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from grader.intake.model import Receipt, Submission
from grader.judge.judge import Judge
from grader.language.loader import load_assignment
from grader.planner.build import build_plan
from grader.runner.runner import Runner
from grader.spec.course import load_materials, locate

BROWSERS = ("chromium", "chromium-browser", "google-chrome")

# On GitHub, the commands under test must not annotate the job that runs these tests.
for variable in ("GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY"):
    os.environ.pop(variable, None)

# A shell's background job ignores Ctrl-C, as would the commands that tests mean to interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
    return folder


def as_bytes(content):
    if isinstance(content, bytes):
        return content
    return textwrap.dedent(content).lstrip("\n").encode()


class Course:
    """The assignment `hw`, with one problem whose file is work.py unless `files` says otherwise."""

    def __init__(self, root, runner, parts, reference, policy, files):
        self.root, self.runner, self._plan = root, runner, None
        problem = "file: work.py\nparts:\n" + textwrap.indent(as_bytes(parts).decode(), "  ")
        assignment = "title: Homework\nproblems: [work.yaml]\n" + as_bytes(policy).decode()
        write_files(
            root,
            {
                "specs/hw/assignment.yaml": assignment,
                "specs/hw/work.yaml": problem,
                "reference/hw/work.py": reference,
                **files,
            },
        )

    def write(self, files):
        self._plan = None
        return write_files(self.root, files)

    @property
    def plan(self):
        if self._plan is None:
            location = locate("hw", self.root)
            assignment = load_assignment(location)
            self._plan = build_plan(assignment, load_materials(location), self.runner)
        return self._plan

    def judge(self, work, **options):
        """`work` is the text of work.py, or a dict of files."""
        files = work if isinstance(work, dict) else {"work.py": work}
        submission = Submission(Receipt("sam"), {n: as_bytes(c) for n, c in files.items()})
        with Judge(self.plan, self.runner) as judge:
            return judge.judge(submission, **options)

    def part(self, work, id=None):
        return next(part for part in self.judge(work).parts if id in (None, part.id))


@pytest.fixture(scope="session")
def runner():
    with Runner() as shared:
        yield shared


@pytest.fixture(scope="session")
def make_course(tmp_path_factory, runner):
    def make(parts, reference, policy="", files=None):
        return Course(
            tmp_path_factory.mktemp("course"), runner, parts, reference, policy, files or {}
        )

    return make


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).parent.parent


@pytest.fixture(scope="session")
def run_grader():
    """Runs the command in a process of its own, as a user would."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "grader", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", **options)

    return run


def without_browser(why):
    if os.environ.get("GRADER_REQUIRE_TOOLS") == "1":
        pytest.fail(f"GRADER_REQUIRE_TOOLS is set, but {why}", pytrace=False)
    pytest.skip(f"no browser to test with: {why}")


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not program:
        without_browser("chromium is not on PATH")
    try:
        from playwright.sync_api import Error, sync_playwright
    except ImportError:
        without_browser("playwright is not installed")
    with sync_playwright() as playwright:
        try:
            chromium = playwright.chromium.launch(executable_path=program)
        except Error as error:
            without_browser(f"{program} does not start: {error.message.splitlines()[0]}")
        yield chromium
        chromium.close()
