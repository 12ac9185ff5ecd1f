"""Uses `check`, `pack` and `grade` as a Windows user would. `make windows` runs it under Wine."""

import json
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SPEC = """
file: work.py
parts:
  depth: {points: 2, tests: [{call: depth(6000)}, {call: depth(9000)}]}
  count: {points: 2, tests: [{call: count(), name: first}, {call: count(), name: again}]}
"""
RIGHT = """
import functools
calls = []
@functools.cache
def step(n): return 1
def depth(n): return n and step(n) + depth(n - 1)
def count():
    calls.append("é")
    return len(calls)
"""
ENDLESS = """
import functools, sys
sys.setrecursionlimit(10**6)
@functools.cache
def depth(n): return depth(n + 1)
def count():
    while True: pass
"""
COURSE = {
    "specs/hw/assignment.yaml": "title: Homework\nproblems: [work.yaml]\nlimits: {memory: 128}\n",
    "specs/hw/work.yaml": SPEC,
    "specs/hw/starter/work.py": "def depth(n): pass\ndef count(): pass\n",
    "reference/hw/work.py": RIGHT,
    "class/right/work.py": RIGHT,
    "class/endless/work.py": ENDLESS,
}


def grader(course, *arguments, exit_code=0):
    command = [sys.executable, "-m", "grader", *arguments]
    done = subprocess.run(command, cwd=course, capture_output=True, input=b"", timeout=300)
    assert done.returncode == exit_code, (arguments, done.stdout, done.stderr)
    return done.stdout


def main():
    with tempfile.TemporaryDirectory() as folder:
        course = Path(folder)
        for name, text in COURSE.items():
            (course / name).parent.mkdir(parents=True, exist_ok=True)
            (course / name).write_text(text, "utf-8")

        grader(course, "check", "hw", "class/right")
        said = grader(course, "check", "hw", "class/endless", exit_code=1)
        assert b"kept calling itself" in said, said.decode()

        grader(course, "handout", "hw", "--out", "handout.zip")
        shutil.unpack_archive(course / "handout.zip", course / "home")
        handout = next(course.glob("home/**/.grader")).parent
        (handout / "work.py").write_text(RIGHT, "utf-8")
        grader(handout, "pack", "--out", str(course / "class/packed.zip"))

        # One job, since Python's own process pool sometimes hangs on its wake-up pipe under Wine.
        grader(course, "grade", "hw", "class", "--unconfined", "--jobs", "1")
        results = course.glob("reports/hw/students/*/result.json")
        scores = {path.parent.name: json.loads(path.read_bytes())["score"] for path in results}
        assert scores == {"right": 4, "packed": 4, "endless": 0}, scores
    print(f"check, pack and grade work on {sys.platform} with Python {platform.python_version()}.")


if __name__ == "__main__":
    main()
