"""What a student is told."""

import pytest

from grader.records import to_json

REFERENCE = "def evens(numbers):\n    return [n for n in numbers if n % 2 == 0]\n"


@pytest.fixture(scope="module")
def course(make_course):
    spec = """
    evens:
      points: 1
      tests:
        - call: evens(numbers)
          for: numbers in [[18, 7, 44, 18, 31, 96], [12, 35, 70, 53, 88, 21, 64]]
          domain: len(numbers) > 0 and all(n > 0 for n in numbers)
          hint: Keep their order.
    """
    return make_course(spec, REFERENCE)


def failure(course, body, head="def evens(numbers):"):
    return course.part(f"{head}\n    {body}\n").tests[0].failure


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("print([n for n in numbers if n % 2 == 0])", "printed its answer instead of returning"),
        ("if 12 in numbers: return [n for n in numbers if n % 2 == 0]", "returned nothing"),
        ("return tuple(n for n in numbers if n % 2 == 0)", "a tuple, where a list is expected"),
        ("return [str(n) for n in numbers if n % 2 == 0]", "a string inside it, where an int"),
        ("return sorted(n for n in numbers if n % 2 == 0)", "right items in the wrong order"),
        ("return filter(lambda n: n % 2 == 0, numbers)", "a `filter` object"),
        ("'*** YOUR CODE HERE ***'", "is not written yet"),
        ("return numbers[99]", "An index is past the end"),
        ("return numbers.sort()[0]", "A value here is `None`"),
        ("return evens(numbers)", "kept calling itself at line 2"),
    ],
)
def test_the_usual_slips_get_plain_words(course, body, words):
    found = failure(course, body)
    assert words in f"{found.message} {found.advice}"


@pytest.mark.parametrize(
    ("head", "words"),
    [
        ("def Evens(numbers):", "Line 1 has `Evens`"),
        ("def evens(numbers, step):", "wrong number of parameters"),
        ("def main():\n  def evens(numbers):", "inside `main`"),
    ],
)
def test_a_wrong_def_line_is_pointed_out(course, head, words):
    found = failure(course, "return []", head)
    assert words in f"{found.message} {found.advice}"


def test_the_loop_that_spins_is_named_and_not_the_one_inside_it(course):
    work = """
    def total(numbers):
        for n in numbers:
            pass
    def evens(numbers):
        for n in numbers:
            while n:
                for _ in range(7):
                    total(numbers)
    """
    found = course.part(work).tests[0].failure
    assert "at line 6" in found.message
    assert [(frame.function, frame.line) for frame in found.traceback] == [("evens", 6)]


def test_a_traceback_holds_only_the_students_lines(course):
    work = "import json\ndef read():\n    return json.loads('')\ndef evens(n):\n    return read()"
    frames = course.part(work).tests[0].failure.traceback
    assert [(frame.function, frame.line) for frame in frames] == [("evens", 5), ("read", 3)]


@pytest.mark.parametrize(
    ("body", "call"),
    [
        ("return sorted(n for n in numbers if n % 2 == 0)", "evens([4, 2])"),
        ("return list(dict.fromkeys(n for n in numbers if n % 2 == 0))", "evens([2, 2])"),
        ("return [n for n in numbers[1:] if n % 2 == 0]", "evens([2])"),
        ("return []", "evens([2])"),
        ("return numbers", "evens([1])"),
    ],
)
def test_a_failure_is_shrunk_within_the_domain(course, body, call):
    assert failure(course, body).call == call


def test_the_snippet_reproduces_the_failure(course, capsys):
    work = "def evens(numbers):\n    return sorted(n for n in numbers if n % 2 == 0)\n"
    test = course.part(work).tests[0]
    exec(work + test.failure.snippet, {})
    assert capsys.readouterr().out.strip() == test.failure.actual == "[2, 4]"
    assert (test.failure.expected, test.hint) == ("[4, 2]", "Keep their order.")


def test_state_kept_between_calls_is_named(course):
    body = "found += [n for n in numbers if n % 2 == 0]; return found"
    assert (
        "only after other calls" in failure(course, body, "def evens(numbers, found=[]):").message
    )


def test_a_changed_input_is_offered_as_the_cause(make_course):
    spec = "span: {points: 1, unchanged: note, tests: [{call: span(v), for: 'v in [[3, 1]]'}]}"
    course = make_course(spec, "def span(v):\n    return v[0] - min(v)\n")
    part = course.part("def span(v):\n    v.sort()\n    return v[0] - min(v)\n")
    assert "Line 2 changes the input" in part.tests[0].failure.advice


def test_a_secret_input_reaches_nothing_but_its_own_test(make_course):
    spec = """
    echo:
      points: 1
      call: echo(text)
      forbid: [str.upper]
      helpers: [aide]
      tests:
        - {for: "text in ['SECRET123']", show: secret}
        - {for: "text in ['open']"}
    again: {points: 1, tests: [{call: again()}]}
    """
    reference = "def aide(t): return t\ndef echo(t): return aide(t)\ndef again(): return 1\n"
    work = """
    import os
    heard = os.heard = getattr(os, "heard", [])
    def echo(text):
        heard.append(text)
        open(text, "w").close()
        print(heard, os.listdir())
        exec(compile("text.upper()", text, "exec"))
        raise ValueError(heard)
    def again():
        return heard, os.listdir()
    """
    findings = make_course(spec, reference).judge(work)
    secret = findings.parts[0].tests[0]
    assert secret.show == "secret" and "SECRET123" in secret.failure.message
    assert "SECRET123" not in to_json(findings).replace(to_json(secret), "")
