import ast
import builtins
import traceback
from pathlib import Path

import pytest

from grader.source.outline import outline
from grader.source.parse import parse
from grader.worker import python2

_, *SECTIONS = (Path(__file__).parent / "python2_programs.txt").read_text("utf-8").split("\n=== ")
PROGRAMS = dict(section.split("\n", 1) for section in SECTIONS)


def run(text):
    def import_(name, *rest):
        return python2.import_module(name) or __import__(name, *rest)

    namespace = {"__builtins__": vars(builtins) | python2.BUILTINS | {"__import__": import_}}
    for statement in parse(text, 2).statements:
        exec(compile(ast.Module([statement], []), "student.py", "exec"), namespace)
    return namespace


@pytest.mark.parametrize("name", PROGRAMS)
def test_prints_what_python_2_7_prints(name, capsys):
    program, printed = PROGRAMS[name].split("---\n")
    assert parse(program, 2).faults == ()
    run(program)
    assert capsys.readouterr().out == printed


def test_python3_syntax_works_beside_python2(capsys):
    run('def f(n: int):\n    print "old",\n    print(f"{n}", *[1], sep="-")\n\nf(3)\n')
    assert capsys.readouterr().out == "old3-1\n"


def test_errors_are_on_the_students_lines():
    text = 'def f((a,\n      b)):\n    print "x", \\\n        `a`\n    return a / b\n\nf((1, 0))\n'
    with pytest.raises(ZeroDivisionError) as caught:
        run(text)
    frames = traceback.extract_tb(caught.tb)
    assert [frame.lineno for frame in frames if frame.filename == "student.py"] == [7, 5]


def test_a_syntax_error_costs_only_its_function():
    text = 'def f():\n    print "a" "b" c\n\ndef g((x, y)):\n    print x\n    return x / y\n'
    parsed = parse(text, 2)
    assert [(fault.line, fault.names) for fault in parsed.faults] == [(2, ("f",))]
    assert outline(text, parsed, 2).find("g").parameters == ("(x, y)",)
    assert run(text)["g"]((7, 2)) == 3


def test_input_is_looked_up_when_it_is_called(monkeypatch):
    functions = run("n = 4\ndef text(): return raw_input('? ')\ndef value(): return input()\n")
    monkeypatch.setattr(builtins, "input", lambda prompt: prompt + "n + 1")
    assert functions["text"]() == "? n + 1"
    assert functions["value"]() == 5


def test_binary_files_hold_str(tmp_path):
    path = tmp_path / "data"
    path.write_bytes(b"a\r\n\xe9")
    assert run(f"with file({str(path)!r}, 'rb') as f: data = f.read()")["data"] == "a\r\n\xe9"


def test_a_type_error_in_the_students_comparison_is_not_hidden():
    with pytest.raises(TypeError, match="len"):
        run("class A:\n    def __lt__(self, other): return len(5)\nA() < A()\n")


def test_a_watched_method_is_the_one_that_is_called():
    class Watched:
        def __init__(self, method):
            self.method, self.calls = method, 0

        def __getattr__(self, name):
            return getattr(self.method, name)

        def __call__(self, *arguments, **options):
            self.calls += 1
            return self.method(*arguments, **options)

    items = [1, 2]
    watched = Watched(items.sort)
    python2.BUILTINS["<method>"](watched)(lambda a, b: b - a)
    assert (items, watched.calls) == ([2, 1], 1)


def test_design_rules_see_the_students_code_and_no_more():
    text = "def f(x):\n    x.sort(lambda (a, b), c: a / b)\n    print x.keys(), str(x)\n"
    nodes = list(ast.walk(parse(text, 2).statements[0]))
    assert {node.attr for node in nodes if isinstance(node, ast.Attribute)} == {"sort", "keys"}
    assert {"print", "str"} <= {node.id for node in nodes if isinstance(node, ast.Name)}
    assert not any(isinstance(node, ast.comprehension | ast.For | ast.Try) for node in nodes)
    assert python2.import_module("string").split is str.split


def test_the_real_modules_are_unchanged():
    import math
    import string

    run("import string, math\nstring.letters = ''\nmath.floor(1.5)\n")
    assert not hasattr(string, "letters")
    assert type(math.floor(1.5)) is int
    assert python2.import_module("json") is None
