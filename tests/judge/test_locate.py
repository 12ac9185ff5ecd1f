"""Which file is graded."""

import pytest

HALF = "def half(n):\n    return n // 2\n"
WRONG = "def half(n):\n    return n\n"
STUB = "def half(n):\n    pass\n"
EXTRA = "def extra():\n    return 1\n"


@pytest.fixture(scope="module")
def course(make_course):
    files = {
        "specs/hw/assignment.yaml": """
            title: Homework
            problems: [work.yaml, game.yaml, bonus.yaml]
            header: {fields: {name: 'name: *(\\w+)'}}
        """,
        "specs/hw/game.yaml": """
            file: [game.py, 4.game.py]
            parts:
              mystery: {points: 1, manual: {answer: comment, placeholder: todo}}
        """,
        "specs/hw/bonus.yaml": """
            file: bonus.py
            anywhere: true
            parts:
              extra: {points: 1, bonus: true, tests: [{call: extra()}]}
        """,
        "specs/hw/starter/work.py": STUB,
        "specs/hw/starter/game.py": "# Say what this does.\ndef mystery():\n    return 1\n",
        "reference/hw/bonus.py": EXTRA,
    }
    return make_course("half: {points: 1, tests: [{call: half(9)}]}", HALF, files=files)


@pytest.mark.parametrize("name", ["work (1).py", "work.py.txt", "WORK.PY", "mine.py", "mine"])
def test_a_renamed_file_is_found_by_what_it_defines(course, name):
    part = course.part({name: HALF, "notes.txt": "half done", "tests.py": "half(2)"})
    assert (part.file, part.renamed, part.correct) == (name, True, True)


@pytest.mark.parametrize(
    ("files", "graded", "renamed"),
    [
        ({"work.py": HALF, "old/work.py": WRONG}, "work.py", False),
        ({"work.py": HALF, "work (1).py": WRONG}, "work.py", False),
        ({"work.py": STUB, "mine/work.py": HALF}, "mine/work.py", False),
        ({"a/work.py": HALF, "b/work.py": HALF}, "a/work.py", False),
        ({"work.py": STUB, "work (1).py": HALF}, "work (1).py", True),
        ({"work copy.py": HALF, "scratch.py": WRONG}, "work copy.py", True),
    ],
)
def test_of_several_copies_the_likeliest_is_graded(course, files, graded, renamed):
    part = course.part(files)
    assert (part.file, part.renamed, part.correct) == (graded, renamed, True)


@pytest.mark.parametrize("names", [("a.py", "b.py"), ("a/work.py", "b/work.py")])
def test_a_real_ambiguity_lists_the_candidates(course, names):
    findings = course.judge(dict(zip(names, (HALF, WRONG), strict=True)))
    (note,) = (note for note in findings.notes if note.kind == "ambiguous")
    assert all(name in note.message for name in names)
    assert findings.parts[0].correct is False


@pytest.mark.parametrize("name", ["game.py", "4.game.py", "Game (2).py"])
def test_a_file_with_another_problems_name_is_never_a_candidate(course, name):
    part = course.part({name: HALF})
    assert part.file == "" and name in part.tests[0].failure.message


def test_a_part_that_may_be_anywhere_costs_nothing_there(course):
    part = course.part({"work.py": HALF + EXTRA, "bonus.py": "def extra():\n    pass"}, "extra")
    assert (part.file, part.renamed, part.correct) == ("work.py", False, True)


@pytest.mark.parametrize(
    ("above", "inside", "answer"),
    [
        ("# Say what this does.", "", ""),
        ("# TODO", "", ""),
        ("", "", ""),
        ("# Say what this does.\n# It gives one.", "", "It gives one."),
        ("# Say what this does.", "    # It gives one.\n", "It gives one."),
        ("# It gives one.", "    ((\n", "It gives one."),
    ],
)
def test_a_written_answer_is_told_from_the_placeholder(course, above, inside, answer):
    game = f"import os\n\n{above}\ndef mystery():\n{inside}    return 1\n"
    part = course.part({"4.game.py": game}, "mystery")
    assert (part.answer.text, part.renamed, part.correct) == (answer, False, None)


def test_a_blank_header_field_is_noted(course):
    def noted(header):
        return [note.message for note in course.judge(header + HALF).notes if note.kind == "header"]

    assert noted("# Name:\n") == ["Fill in the header of `work.py`: name."]
    assert noted("# Name: Sam\n") == []
