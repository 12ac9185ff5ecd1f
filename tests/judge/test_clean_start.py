"""Each batch starts clean, at little cost, and a fault of the machine is never a result."""

import errno
import textwrap
from dataclasses import replace

import pytest

from grader.errors import GraderError
from grader.runner.program import Sources
from grader.runner.requests import Setup, statement_batch
from grader.runner.session import Session
from grader.sandbox import scratch
from grader.sandbox.sandbox import Sandbox
from grader.spec.model import Limits
from grader.values.codec import encode
from grader.worker.requests import Call

CALL = Call(encode({}), "", 1_000_000)
PROVIDED = {"kit.py": b"made = []\n", "data.txt": b"one\ntwo\n"}


@pytest.fixture(scope="module")
def assignment(make_course):
    return make_course("f: {points: 1, tests: [{call: f()}]}", "def f(): return 1").plan.assignment


class Work:
    """A student's file, on which statements are run as tests."""

    def __init__(self, session, program, memory):
        self.session, self.setup = session, Setup(program, Limits(memory=memory))

    def effects(self, statement, cases=1, **options):
        batch = statement_batch("test", self.setup.limits, statement.split("; "))
        results = self.session.run(self.setup, replace(batch, **options), [CALL] * cases)
        return [result.effects[-1] for result in results]

    def value(self, statement, **options):
        (effect,) = self.effects(statement, **options)
        assert not effect.raised, effect
        assert not effect.halted, effect
        return effect.value


@pytest.fixture
def load(runner, assignment):
    with Session(runner) as session:

        def load(source, memory=256, **others):
            files = {"work.py": source, **{f"{name}.py": text for name, text in others.items()}}
            encoded = {name: textwrap.dedent(text).encode() for name, text in files.items()}
            program = Sources(runner, assignment, encoded, PROVIDED).program("work.py")
            return Work(session, program, memory)

        yield load


@pytest.fixture(params=["with copies", "without"])
def either_way(request, monkeypatch):
    if request.param == "without":
        monkeypatch.setattr(Sandbox, "makes_copies", False)


@pytest.fixture
def loads(runner, monkeypatch):
    """Grows by one for each load."""
    if not runner.sandbox.makes_copies:
        pytest.skip("workers cannot be copied here")
    made, load = [], Session._load
    monkeypatch.setattr(Session, "_load", lambda *given: made.append(1) or load(*given))
    return made


@pytest.mark.parametrize(
    ("source", "statement"),
    [
        ("n = 0\ndef f():\n  global n\n  n += 1\n  return n", "f()"),
        ("def f(seen=[]):\n  seen.append(0)\n  return len(seen)", "f()"),
        ("def f():\n  f.n += 1\n  return f.n\nf.n = 0", "f()"),
        ("class A:\n  n = 0\n  def __init__(self): A.n += 1", "A().n"),
        ("class A: pass\na = A()\na.rows = [{'n': 0}]", "a.rows[0]['n'] += 1; a.rows[0]['n']"),
        ("def g(n):\n def f():\n  nonlocal n\n  n += 1\n  return n\n return f\nf = g(0)", "f()"),
        ("numbers = iter([1, 2])", "next(numbers)"),
        ("from collections import deque\nline = deque([1, 2])", "line.popleft()"),
        ("flags = [1]\ndef f():\n  old, flags[0] = flags[0], True\n  return old", "f()"),
        ("import functools\nf = functools.cache(abs)", "f(1); f.cache_info().hits + 1"),
        (
            "import random\ndice = random.Random(5)\nfirst = random.Random(5).random()",
            "int(dice.random() == first)",
        ),
        ("class A:\n  __slots__ = 'n', '__dict__'\na = A()\na.n = 0", "a.n += 1; a.n"),
        ("import builtins\nbuiltins.seen = []\nf = lambda: seen.append(0) or len(seen)", "f()"),
        ("import math", "math.e += 1; int(math.e) - 2"),
        (
            "import copy",
            "copy.dispatch_table.setdefault(0, []).append(0); len(copy.dispatch_table[0])",
        ),
        ("import kit", "kit.made.append(0); len(kit.made)"),
        ("", "from kit import made; made.append(0); len(made)"),
        ("", "import decimal; decimal.getcontext().prec += 1; decimal.getcontext().prec - 28"),
        ("import os", "os.chdir('..'); int(os.path.basename(os.getcwd()).startswith('grader-'))"),
        ("file = open('data.txt', 'rb', 0)", "file.read(4).count(b'o') * file.tell() // 4"),
        ("", "open('new.txt', 'a').write('x'); len(open('new.txt').read())"),
        ("", "open('data.txt', 'a').write('x'); open('data.txt').read().count('x')"),
    ],
)
def test_no_test_sees_what_another_left(load, either_way, source, statement):
    work = load(source)
    assert [repr(work.value(statement)) for _ in range(3)] == ["1"] * 3


def test_plain_functions_need_no_second_process(loads, load, monkeypatch):
    monkeypatch.setattr(Sandbox, "makes_copies", False)
    work = load(
        "import random\nsides = [1]\nclass Die:\n  def roll(self): return random.choice(sides)"
    )
    assert [work.value("Die().roll()") for _ in range(3)] == [1] * 3
    assert len(loads) == 1


def test_each_test_has_the_whole_memory_limit(load, either_way):
    work = load("def f():\n  loop = [bytes(90 << 20)]\n  loop.append(loop)\n  return 1", memory=160)
    assert [work.value("f()") for _ in range(3)] == [1] * 3


def test_a_batch_may_continue_or_have_each_case_clean(load, either_way):
    work = load("seen = []\ndef f():\n  seen.append(0)\n  return len(seen)")
    assert [effect.value for effect in work.effects("f()", 3, each_case_clean=True)] == [1, 1, 1]
    assert [effect.value for effect in work.effects("f()", 2)] == [1, 2]
    assert work.value("len(seen)", continues=True) == 2
    assert work.value("len(seen)") == 0


def test_one_load_serves_every_part_and_survives_any_test(loads, load):
    work = load("import os\nwords = open('data.txt').read().split()")
    for statement in ("words.pop()", "os._exit(1)", "open('new', 'w')", "os.abort()"):
        work.effects(statement)
        work.setup = replace(work.setup, functions=(statement,))
    assert work.value("words, sorted(os.listdir())") == (
        ["one", "two"],
        ["data.txt", "kit.py", "work.py"],
    )
    assert len(loads) == 1


HELPED = """
import os
def helper(n): return n
def f(): return {call}(1)
{top_level}
"""


def answered_by_the_judge(work):
    setup, answer = work.setup, lambda *_: encode(["", "the judge's"])
    work.setup = replace(setup, helpers=("helper",), answered=("helper",), answer=answer)
    value, work.setup = work.value("f()"), setup
    return value


@pytest.mark.parametrize(
    ("call", "top_level"),
    [
        ("helper", ""),
        ("table[0]", "table = [helper]"),
        ("table[0]", "table = [globals()['help' + 'er']]"),
        ("table[0]", "def make(): return [helper]\ntable = make()\ndef make(): pass"),
        ("table[0]", "def now(g): return g()\n@now\ndef table(): return [helper]"),
        ("table[0]", "if __name__ == '__main__': pass\nelse: table = [helper]"),
        ("by_default", "def by_default(n, g=helper): return g(n)"),
        ("table[0]", "def twin(n): return n\nhelper = twin\ntable = [twin]"),
        ("table[0]", "now = lambda g: g()\n@now\ndef table(): return [helper]"),
        ("late", "if __name__ == '__main__':\n    def late(n, g=helper): return g(n)"),
        ("Box.g", "class Box: g = staticmethod(helper)"),
    ],
)
def test_a_helper_is_wrapped_however_it_was_kept(load, either_way, call, top_level):
    work = load(HELPED.format(call=call, top_level=top_level))
    values = [work.value("f()"), answered_by_the_judge(work), work.value("f()", continues=True)]
    assert values == [1, "the judge's", 1]


def test_nothing_shown_comes_from_a_worker_that_a_secret_could_reach(loads, load):
    work = load("import os\nloaded_in = os.getpid()")
    places = [work.value("loaded_in", secret=secret) for secret in (True, False, True, False)]
    assert places[0] == places[2] != places[1] == places[3]
    assert len(loads) == 2
    work.value("loaded_in", secret=True, continues=True)
    assert work.value("loaded_in", continues=True) not in places


def test_heavy_packages_are_ready_and_take_none_of_the_memory_limit(load):
    pytest.importorskip("matplotlib")
    source = """
        import io, sys
        ready = "matplotlib.pyplot" in sys.modules
        import matplotlib.pyplot as plt
        def draw():
            plt.plot([1, 2])
            plt.title("Title", family="serif")
            plt.savefig(picture := io.BytesIO())
            return ready, len(plt.gca().lines), picture.getvalue()[1:4], len(bytes(40 << 20))
    """
    work = load(source, memory=128)
    assert [work.value("draw()") for _ in range(2)] == [(True, 1, b"PNG", 40 << 20)] * 2
    assert work.effects("bytes(140 << 20)")[0].raised.types[0] == "MemoryError"
    assert load("import sys").value("'numpy' in sys.modules") is False
    assert load("import numpy", numpy="mine = 1").value("numpy.mine") == 1


def test_a_full_disk_is_no_result_even_if_the_code_swallows_the_error(load, monkeypatch):
    def full(**_):
        raise OSError(errno.ENOSPC, "No space left on device")

    work = load("def f(): return 1")
    assert work.value("f()") == 1
    monkeypatch.setattr(scratch, "_has_little_room", lambda folder: True)
    monkeypatch.setattr(scratch.tempfile, "TemporaryFile", full)
    with pytest.raises(GraderError, match="No space left"):
        work.effects("f()")


def test_a_disk_that_was_full_for_a_moment_gets_a_second_try(load, tmp_path, monkeypatch):
    source = f"""
        import os
        def f():
            if not os.path.exists({str(tmp_path / "room")!r}):
                raise OSError(28, os.strerror(28))
            return 1
    """
    work = load(source)
    assert work.effects("f()")[0].raised.types[0] == "OSError"  # every time, so it is the code's
    assert not work.session.repeatable

    def make_room(_, suspected):
        if suspected:
            (tmp_path / "room").touch()

    monkeypatch.setattr(scratch.Scratch, "shortage", make_room)
    assert work.value("f()") == 1
