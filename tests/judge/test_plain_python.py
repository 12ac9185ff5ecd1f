"""Code that works in plain Python works here: each program is run both ways."""

import subprocess
import sys
import textwrap

import pytest

SPEC = """
main: {points: 1, tests: [{call: main(), input: "[n, '7']", for: "n in [4, 5]", compare: output}]}
"""
REFERENCE = "def main(): print(int(input()) + 1)"
ADD = "def main(): print(int(input()) + ONE)"
PROVIDED = {
    "sched.py": "from graphlib import UNIT\nONE = UNIT",
    "graphlib.py": "UNIT = 1",
}

# The body of `main`, or else the files of a hand-in.
PROGRAMS = {
    "descriptor 0": "print(int(open(0).read().split()[0]) + 1)",
    "read to the end": "import sys; print(int(sys.stdin.read().split()[0]) + 1)",
    "os.read": "import os; print(int(os.read(0, 1)) + 1)",
    "os.write": "import os; os.write(1, b'%d\\n' % (int(input()) + 1))",
    "descriptor 1": "with open(1, 'w') as out: print(int(input()) + 1, file=out)",
    "descriptor 2": "with open(2, 'w') as out: out.write('hm')\nprint(int(input()) + 1)",
    "fileno": """
        import os, sys
        sys.stdout = os.fdopen(sys.stdout.fileno(), 'w', closefd=False)
        print(int(input()) + sys.stdin.fileno() + sys.stderr.fileno() - 1)
    """,
    "original streams": "import sys; print(int(next(sys.__stdin__)) + 1, file=sys.__stdout__)",
    "restored stream": """
        import io, sys
        sys.stdout = io.StringIO(); print('noise'); sys.stdout = sys.__stdout__
        print(int(input()) + 1)
    """,
    "bytes": "import sys; sys.stdout.buffer.write(b'%d\\n' % (int(sys.stdin.buffer.read(1)) + 1))",
    "one character": "import sys; print(int(sys.stdin.read(1)) + 1)",
    "detached": """
        import io, sys
        sys.stdout = io.TextIOWrapper(sys.stdout.detach(), line_buffering=True)
        print(int(input()) + (sys.stdin.mode == 'r' and sys.stdin.name == '<stdin>'))
    """,
    "fileinput": "import fileinput; print(int(list(fileinput.input())[0]) + 1)",
    "sys.path": """
        import os, sys
        print(int(input()) + os.path.exists(os.path.join(sys.path[0], 'work.py')))
    """,
    "own source": """
        import inspect, os
        here = os.getcwd(); os.chdir('..'); text = open(__file__).read(); os.chdir(here)
        print(int(input()) + (inspect.getsource(main) in text))
    """,
    "polling": """
        import time
        for clock in time.time, time.monotonic, time.perf_counter:
            start = clock()
            time.sleep(0.01)
            assert clock() - start >= 0.0099
        while clock() - start < 0.02: pass
        print(int(input()) + 1)
    """,
    "datetime": """
        import datetime, time
        start = datetime.datetime.now()
        time.sleep(0.02)
        print(int(input()) + ((datetime.datetime.now() - start).total_seconds() > 0.019))
    """,
    "thread": """
        import threading, time
        done = []
        threading.Timer(0.001, done.append, [1]).start()
        while not done: time.sleep(0.01)
        print(int(input()) + done[0])
    """,
    "provided standard name": "from sched import ONE; print(int(input()) + ONE)",
    "docstring": {"work.py": f"'1'\n'two'\nONE = int(__doc__)\n{ADD}"},
    "own standard name": {
        "work.py": f"import pickle, queue\nONE = pickle.loads(pickle.dumps(queue.A(1))).v\n{ADD}",
        "queue.py": """
            from __future__ import annotations
            from dataclasses import dataclass
            from typing import ClassVar
            @dataclass
            class A:
                count: ClassVar[int] = 0
                v: int
        """,
    },
    "absolute import": {"src/work.py": f"from src.util import ONE\n{ADD}", "src/util.py": "ONE=1"},
    "relative import": {
        "src/__init__.py": "UNIT = 1",
        "src/work.py": f"from .util import ONE\n{ADD}",
        "src/util.py": "from . import UNIT as ONE",
    },
    "neighbouring package": {
        "app/core/work.py": f"from ..lib import util\nfrom app.lib.util import ONE\n{ADD}",
        "app/lib/util.py": "ONE = 1",
    },
}


@pytest.fixture(scope="module")
def course(make_course):
    provided = {f"specs/hw/provided/{name}": text for name, text in PROVIDED.items()}
    return make_course(SPEC, REFERENCE, files=provided)


def files_of(program):
    if isinstance(program, dict):
        return {name: textwrap.dedent(text) for name, text in program.items()}
    return {"work.py": "def main():\n" + textwrap.indent(textwrap.dedent(program), "    ") + "\n"}


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_that_is_right_in_plain_python_is_right_here(course, tmp_path, name):
    files = files_of(PROGRAMS[name])
    for path, text in (files | PROVIDED).items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    module = next(path for path in files if path.endswith("work.py"))[:-3].replace("/", ".")
    (tmp_path / "drive.py").write_text(
        f"import sys\nfrom {module} import main\nsys.argv[1:] = []\nmain()"
    )
    plain = subprocess.run(
        [sys.executable, "-S", "drive.py"], input=b"4\n7\n", cwd=tmp_path, capture_output=True
    )
    assert plain.stdout.split() == [b"5"], plain.stderr
    assert course.part(files).tests[0].failure is None


@pytest.mark.parametrize("name", ["absolute import", "relative import", "neighbouring package"])
def test_a_package_works_although_its_own_folder_was_dropped(course, name):
    files = {path.partition("/")[2]: text for path, text in PROGRAMS[name].items()}
    assert course.part(files).tests[0].failure is None


@pytest.fixture(scope="module")
def tight_course(make_course):
    spec = """
    f: {points: 1, tests: [{call: f()}]}
    table: {points: 1, functions: [f], tests: [{call: "TABLE[-1]"}]}
    """
    return make_course(spec, "TABLE = [29999]\ndef f(): return 29999", "limits: {load_steps: 5000}")


@pytest.mark.parametrize(
    "work",
    [
        "TABLE = []\nfor i in range(30000): TABLE.append(i)\ndef f(): return TABLE[-1]",
        "def fill():\n global T\n T = [i for i in range(30000)]\nfill()\nTABLE=T\nf=lambda:T[-1]",
        "a = []\nwhile len(a) < 30000: a += [len(a)]\nTABLE = a[:]\ndef f(): return 29999",
        "class A:\n  a = [i for i in range(30000)]\nTABLE = A.a\ndef f(): return A.a[-1]",
    ],
)
def test_top_level_work_that_the_tests_need_is_finished(tight_course, work):
    findings = tight_course.judge(work)
    assert [part.correct for part in findings.parts] == [True, True]
    assert not findings.notes


@pytest.mark.parametrize(
    ("loop", "most_steps"),
    [
        ("n = 0\nwhile n >= 0: n += 1", 8000),
        ("n = 0\nwhile True: n += len(TABLE)", 8000),
        ("n = 0\nwhile n >= 0: n += len(TABLE)", 140_000),
    ],
)
def test_an_endless_top_level_loop_is_cut_short(tight_course, loop, most_steps):
    work = f"TABLE = [29999]\n{loop}\ndef f(): return globals()['n']"
    assert 5000 <= int(tight_course.part(work, "f").tests[0].failure.actual) < most_steps


@pytest.mark.parametrize(("limits", "right"), [("{}", True), ("{steps: 999999}", False)])
def test_the_usual_budget_grows_with_the_input(make_course, limits, right):
    test = f'{{call: total(xs), for: "xs in [[1] * 30000]", limits: {limits}}}'
    course = make_course(f"total: {{points: 1, tests: [{test}]}}", "total = lambda xs: sum(xs)")
    work = "def total(xs): return sum(x for x in xs for _ in range(40)) // 40"
    assert course.part(work).correct is right


def test_every_generator_of_random_numbers_is_seeded(make_course):
    pytest.importorskip("numpy")
    work = """
    import random
    def draw():
        import numpy as np
        first = np.random.rand()
        np.random.seed()
        own = [np.random.default_rng().random() for _ in 'ab']
        assert own[0] != own[1]
        return [first, np.random.rand(), *own, random.Random().random()]
    """
    early = textwrap.dedent(work).replace("import random", "import random, numpy.random")
    course = make_course("draw: {points: 1, tests: [{call: draw()}]}", work)
    assert course.part(early).correct
