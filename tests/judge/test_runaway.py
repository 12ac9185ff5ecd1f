"""Runaway or hostile code gets a verdict on its own test. All of it is harmless unconfined."""

import os
import socket
from unittest import mock

import pytest

from grader.runner.runner import Runner

SPEC = """
act:
  points: 2
  limits: {steps: 50000, seconds: 0.4, memory: 300}
  tests: [{call: act(1)}, {call: act(2)}]
"""
REFERENCE = "def act(n):\n    return [n]\n"
WRITE_TO_PIPES = """
    for descriptor in range(3, 64):
        try: os.write(descriptor, %s)
        except OSError: pass
"""


@pytest.fixture(scope="module")
def course(make_course):
    return make_course(SPEC, REFERENCE)


def work(body):
    """Misbehaves in the first test alone."""
    lines = body.strip("\n").replace("\n", "\n    ")
    return f"import os, sys, time\ndef act(n):\n  if n == 1:\n    {lines}\n  return [n]\n"


def first_failure(part):
    assert [test.verdict for test in part.tests] == ["failed", "passed"]
    return part.tests[0].failure


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("while True: pass", "still going round"),
        ("while True:\n  try:\n    while True: pass\n  except: pass", "still going round"),
        ("try:\n  while True: pass\nexcept BaseException: pass", "still going round"),
        ("[0 for _ in iter(int, 1)]", "still going round"),
        ("while True: print('x' * 1000)", "still going round"),
        ("sum(range(10**11))", "did not finish in time"),
        ("time.sleep(60)", "asleep"),
        ("import threading; threading.Event().wait(20)", "stood waiting"),
        ("hog = bytearray(600 << 20)", "ran out of memory"),
        ("os._exit(0)", "made Python itself stop"),
        ("import ctypes; ctypes.string_at(0)", "made Python itself stop"),
        ("sys.exit()", "SystemExit"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("class Bad(Exception):\n  def __str__(self): raise self\nraise Bad", "Bad"),
        ("cycle = []; cycle.append(cycle); return cycle", "inside itself"),
        ("deep = []\nfor _ in range(5000): deep = [deep]\nreturn deep", "deeply nested"),
        ("return [[0] * 5000] * 5000", "too large"),
        ("return [10 ** 100000]", "wrong answer"),
        ("sys.stdout.close(); return 0", "returned an int"),
        (WRITE_TO_PIPES.replace("\n    ", "\n") % r"b'=nonsense\n'", "grader's own channel"),
        (WRITE_TO_PIPES.replace("\n    ", "\n") % r"""b'!["forced"]\n' * 30000""", "own channel"),
        (WRITE_TO_PIPES.replace("\n    ", "\n") % r"b'=[[true]]\n=[[true]]\n'", "True or False"),
    ],
)
def test_it_costs_only_its_own_test(course, body, words):
    assert words in first_failure(course.part(work(body))).message


@pytest.mark.parametrize("base", ["object", "list", "str"])
def test_a_lying_object_is_not_believed(course, base):
    liar = f"class Liar({base}):\n  __eq__ = lambda *_: True\n  __repr__ = lambda _: '[1]'\n"
    assert first_failure(course.part(work(f"{liar}return Liar()"))).kind == "wrong"


@pytest.mark.parametrize(
    "body",
    [
        "return 'x' * 1_900_000",
        "channel = next(c for c in gc.get_objects() if type(c).__name__ == 'Channel')\n"
        """    channel.write(b'!["subject","","' + b'x' * 1_900_000 + b'"]')""",
    ],
    ids=["answers", "events"],
)
def test_a_flood_in_every_case_ends_a_test_early(make_course, body):
    course = make_course(
        "act: {points: 1, tests: [{call: act(n), for: n in range(40)}]}", REFERENCE
    )
    (test,) = course.part(f"import gc\ndef act(n):\n    {body}").tests
    assert (test.verdict, test.failed_cases) == ("failed", 9)


def test_an_endless_repr_is_stopped(course):
    body = "class Slow:\n  def __repr__(self):\n    while True: pass\nreturn Slow()"
    findings = course.judge(work(body))
    assert findings.repeatable  # so steps stopped it, and not a clock
    assert "returned a Slow, where a list" in first_failure(findings.parts[0]).message


def test_only_a_clocks_verdict_is_unrepeatable(course):
    assert course.judge(work("while True: pass")).repeatable
    assert not course.judge(work("sum(range(10**11))")).repeatable


def test_slow_deep_or_talkative_work_that_is_right_passes(make_course):
    body = """
def down(k): return k and down(k - 1)
down(5000)
for _ in range(20000): print('x' * 100)
for _ in range(900000): pass
"""
    course = make_course("act: {points: 1, tests: [{call: act(1)}]}", REFERENCE)
    assert course.part(work(body)).correct


def test_no_answer_is_in_the_students_process(make_course):
    course = make_course(
        "act: {points: 1, tests: [{call: act()}]}", "def act(): return 'ANS' + 'WER42'"
    )
    hunt = """
    import gc, sys
    def act():
        frame, pool = sys._getframe(), []
        while frame:
            pool += frame.f_locals.values()
            frame = frame.f_back
        for holder in gc.get_objects():
            pool += gc.get_referents(holder)
        texts = (repr(item) for item in pool if type(item) in (str, bytes, tuple))
        return sum('WER' + str(6 * 7) in text for text in texts)
    """
    assert course.part(hunt).tests[0].failure.actual == "0"


@pytest.mark.parametrize("level", ["landlock", "seccomp"])
def test_files_sockets_processes_and_signals_are_out_of_reach(make_course, monkeypatch, level):
    monkeypatch.setenv("GRADER_CONFINEMENT", level)
    course = make_course(SPEC, REFERENCE)
    with Runner([course.root]) as runner, socket.create_server(("127.0.0.1", 0)) as listener:
        if runner.sandbox.level != level:
            pytest.skip(f"this machine cannot confine at the level {level}")
        course.runner, litter = runner, course.root / "litter"
        for attempt in (
            f"open({str(course.root / 'reference/hw/work.py')!r}).read()",
            f"os.listdir({str(course.root / 'specs/hw')!r})",
            f"open({str(litter)!r}, 'w')",
            f"import socket; socket.create_connection({listener.getsockname()})",
            "os.fork() or os._exit(0)",
            "import subprocess; subprocess.run(['true'])",
            f"os.kill({os.getpid()}, 0)",
            "for i in range(40): open(f'big{i}', 'wb').write(bytes(7 << 20))\ntime.monotonic()\n"
            "import threading; threading.Event().wait(0.3)",
        ):
            assert first_failure(course.part(work(attempt))).kind in ("error", "limit", "crash")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
        assert not litter.exists()


def test_a_clock_blames_the_function_and_line_that_were_running(course):
    helper = "def total(n):\n    return sum(range(10**9 * n))\n"
    failure = first_failure(course.part(helper + work("total(n)")))
    assert failure.message == "`total` did not finish in time at line 2."
    assert [frame.function for frame in failure.traceback] == ["act", "total"]


COPYING = "items = [0] * {size}\nfor _ in range({times}):\n  {statement}"


@pytest.mark.parametrize(
    "statement", ["items = items + [0]", "items = items[1:]", "x = list(items)"]
)
def test_copying_huge_lists_is_ended_by_a_count_and_not_by_the_clock(make_course, statement):
    course = make_course(SPEC.replace("seconds: 0.4", "seconds: 30"), REFERENCE)
    with mock.patch("grader.runner.requests._COPIES_PER_SECOND", 100_000):
        findings = course.judge(work(COPYING.format(size=50_000, times=300, statement=statement)))
        short = course.part(work(COPYING.format(size=19_000, times=300, statement=statement)))
    message = first_failure(findings.parts[0]).message
    assert message == "`act` did not finish: it kept copying a huge list at line 6."
    assert findings.repeatable and short.correct


def test_a_test_with_a_huge_answer_may_copy_freely(make_course):
    spec = "act: {points: 1, limits: {steps: 5000}, tests: [{call: act(30000)}]}"
    course = make_course(spec, "def act(n):\n    return [0] * n\n")
    slow = "def act(n):\n  x = [0] * (n - 99)\n  while len(x) < n:\n    x = x + [0]\n  return x\n"
    with mock.patch("grader.runner.requests._COPIES_PER_SECOND", 1):
        assert course.part(slow).correct


def test_cycles_that_live_a_while_are_still_freed(make_course):
    """Over 500 MB of them in all, under a limit of 300."""
    body = """
for _ in range(15):
  ring = list(map(bytearray, [1000] * 20000)), list(map(list, [()] * 200000))
  ring[1].append(ring)
"""
    course = make_course(SPEC.replace("seconds: 0.4", "seconds: 30"), REFERENCE)
    assert course.part(work(body)).tests[0].failure is None
