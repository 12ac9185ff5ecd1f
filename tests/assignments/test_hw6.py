"""Homework 6 from end to end. Every score here is worked out from the rubric, not copied back."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

from grader.language.loader import load_assignment
from grader.reports.fixes import to_fix
from grader.reports.folder import ReportFolder
from grader.scoring.score import score
from grader.spec.course import locate
from tests.reports.scripts import check_every_script

pytestmark = pytest.mark.slow

COURSE = Path(__file__).parents[2]
SUDOKU = ["areLegalValues", "isLegalRow", "isLegalCol", "isLegalBlock", "isLegalSudoku"]
MYSTERIES = ["mystery1A", "mystery1B", "mystery1C", "mystery2A", "mystery2B"]
BONUS = ["solveSimpleSudoku", "generateSimpleSudoku"]
PARTS = ["mostFrequentWord", "mastermindScore", *SUDOKU, *MYSTERIES, *BONUS]

WAITS = None
FULL_SUDOKU, NO_SUDOKU = [10, 5, 5, 5, 5], [0] * 5
ANSWERED, UNANSWERED, FIRST_GAME_ONLY = [WAITS] * 5, [0] * 5, [WAITS] * 3 + [0, 0]

# Words, Mastermind, Sudoku, the mystery answers and the bonus.
SCORES = {
    "ada_quill": (30, 30, FULL_SUDOKU, ANSWERED, [3, 2]),
    # Python 2, with games at top level. The last answer is a template's placeholder.
    "bo_fennel": (30, 30, FULL_SUDOKU, [WAITS] * 4 + [0], [0, 0]),
    # Right in unusual ways. The order of her functions is a note; her solver is in file 3.
    "cleo_marsh": (30, 30, FULL_SUDOKU, ANSWERED, [3, 0]),
    # Uses a peg twice, which only the games with repeated colours show.
    "dev_thistle": (30, 15, FULL_SUDOKU, ANSWERED, [0, 0]),
    # Accepts negative values, and loses points for that once. His callers are right.
    "eli_wren": (30, 30, [5, 5, 5, 5, 5], [WAITS, 0, 0, 0, 0], [0, 0]),
    # Half off for split, for a dead call of areLegalValues and for changing the board.
    "fay_lantern": (15, 30, [10, 2.5, 5, 5, 5], UNANSWERED, [1.5, 0]),
    # Two renamed files, one of which also uses split.
    "gus_pebble": (7.5, 15, FULL_SUDOKU, UNANSWERED, [0, 0]),
    # Loops for ever at punctuation.
    "hana_sprocket": (15, 30, NO_SUDOKU, UNANSWERED, [0, 0]),
    # A syntax error in isLegalBlock, under a right isLegalSudoku.
    "ivo_tumble": (0, 30, [10, 5, 5, 0, 5], UNANSWERED, [0, 0]),
    # Prints her Mastermind score. A print before a right return is harmless.
    "jo_bramble": (30, 0, NO_SUDOKU, UNANSWERED, [0, 0]),
    "kit_idle": (0, 0, NO_SUDOKU, UNANSWERED, [0, 0]),
    # A zip from macOS. Ties go to the last word.
    "lena_mossy": (15, 30, FULL_SUDOKU, ANSWERED, [0, 0]),
    # A zip from Windows. Blocks run down, then across, so all nine are still checked.
    "max_turnip": (0, 30, [10, 5, 5, 0, 5], FIRST_GAME_ONLY, [0, 0]),
    # Counts empty words. His only mastermindScore is in the game, which is not problem 2.
    "oz_puddle": (15, 0, NO_SUDOKU, FIRST_GAME_ONLY, [0, 0]),
    # Python 2 that fails its own assert and imports an absent module. Six blocks are skipped.
    "pia_whistle": (0, 30, [10, 5, 5, 5, 0], UNANSWERED, [0, 0]),
    # Dev's mistake and Eli's, in code that looks like neither's.
    "quin_ladle": (30, 15, [5, 5, 5, 5, 5], UNANSWERED, [0, 0]),
}


def python(*arguments, typed=""):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=COURSE, input=typed, capture_output=True, encoding="utf-8")


def grader(*arguments):
    return python("-m", "grader", *arguments)


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def by_part(result, key):
    return {part["id"]: part[key] for part in result["parts"]}


@pytest.fixture(scope="module")
def assignment():
    return load_assignment(locate("hw6", COURSE))


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hw6")
    run = grader("grade", "hw6", "submissions/hw6", "--out", folder, "--no-cache")
    assert run.returncode == 0, run.stderr
    return folder


@pytest.fixture(scope="module")
def results(out):
    return {path.parent.name: read(path) for path in out.glob("students/*/result.json")}


@pytest.fixture(scope="module")
def fixes(out, assignment):
    """What each student's report says to fix, in its order."""
    stored = ReportFolder(out).stored()
    return {judged.receipt.id: to_fix(score(assignment, judged)) for judged in stored}


@pytest.mark.parametrize("student", SCORES)
def test_scores_follow_the_rubric(results, student):
    words, mastermind, sudoku, mysteries, bonus = SCORES[student]
    points = [words, mastermind, *sudoku, *mysteries, *bonus]
    result = results[student]
    assert by_part(result, "score") == dict(zip(PARTS, points, strict=True))
    assert (result["status"], result["score"]) == ("graded", sum(filter(None, points)))


def test_an_unreadable_zip_gets_its_own_row(results):
    assert set(results) == {*SCORES, "nia_cobweb"}
    assert results["nia_cobweb"]["status"] == "rejected"
    assert "zip" in results["nia_cobweb"]["reason"]


def test_the_reference_earns_every_automatic_point(tmp_path):
    for file in COURSE.glob("reference/hw6/*.py"):
        (tmp_path / file.name).write_bytes(file.read_bytes())
    run = grader("check", "hw6", tmp_path, "--json", tmp_path / "result.json")
    assert run.returncode == 0, run.stdout + run.stderr
    result = read(tmp_path / "result.json")
    assert (result["score"], result["waiting"], result["max_score"]) == (95, 10, 100)
    assert not result["notes"]
    assert not any(by_part(result, "violations").values())


def test_the_starter_earns_nothing(tmp_path):
    run = grader("check", "hw6", "specs/hw6/starter", "--json", tmp_path / "result.json")
    assert run.returncode == 1, run.stdout + run.stderr
    result = read(tmp_path / "result.json")
    assert by_part(result, "score") == dict.fromkeys(PARTS, 0)
    verdicts = {test["verdict"] for tests in by_part(result, "tests").values() for test in tests}
    assert "passed" not in verdicts


@pytest.mark.parametrize(
    ("student", "part", "words"),
    [
        ("dev_thistle", "mastermindScore", "wrong answer"),
        ("eli_wren", "areLegalValues", "wrong answer"),
        ("fay_lantern", "mostFrequentWord", "`cleanWords` uses `str.split`"),
        ("gus_pebble", "mostFrequentWord", "`helper` uses `str.split`"),
        ("hana_sprocket", "mostFrequentWord", "did not finish"),
        ("ivo_tumble", "isLegalBlock", "syntax error at line 22"),
        ("jo_bramble", "mastermindScore", "printed its answer"),
        ("kit_idle", "mostFrequentWord", "not written"),
        ("lena_mossy", "mostFrequentWord", "wrong answer"),
        ("max_turnip", "isLegalBlock", "wrong answer"),
        ("oz_puddle", "mastermindScore", "`2.mastermindScore.py` was not found"),
        ("pia_whistle", "isLegalSudoku", "wrong answer"),
    ],
)
def test_the_first_thing_to_fix_is_the_real_bug(fixes, student, part, words):
    first = fixes[student][0]
    assert first.parts[0] == part
    assert words in first.message


def test_right_work_has_nothing_to_fix(fixes):
    assert fixes["ada_quill"] == fixes["cleo_marsh"] == []


def test_students_who_share_a_mistake_are_grouped(out):
    alike = defaultdict(set)
    for row in ReportFolder(out).rows():
        for mistake in row.mistakes:
            alike[mistake.part, mistake.behaviour].add(row.id)
    assert {part: ids for (part, _), ids in alike.items() if len(ids) > 1} == {
        "mostFrequentWord": {"fay_lantern", "gus_pebble"},  # both use split
        "mastermindScore": {"dev_thistle", "quin_ladle"},
        "areLegalValues": {"eli_wren", "quin_ladle"},
    }


def first_failure(fixes, student, part):
    return next(fix.test.failure for fix in fixes[student] if fix.test and part in fix.parts)


@pytest.mark.parametrize(
    ("student", "call", "expected", "actual"),
    [
        ("dev_thistle", "mastermindScore([1, 1, 1, 2], [1, 2, 2, 1])", "[1, 2]", "[1, 3]"),
        ("eli_wren", "areLegalValues([-1, 0, 0, 0, 0, 0, 0, 0, 0])", "False", "True"),
        ("jo_bramble", "mastermindScore([1, 1, 1, 1], [1, 1, 1, 1])", "[4, 0]", "None"),
        ("lena_mossy", "mostFrequentWord('a b')", "'A'", "'B'"),
        ("oz_puddle", "mostFrequentWord('a ')", "'A'", "''"),
    ],
)
def test_known_bugs_get_their_smallest_example(fixes, student, call, expected, actual):
    failure = first_failure(fixes, student, call.partition("(")[0])
    assert (failure.call, failure.expected, failure.actual) == (call, expected, actual)


@pytest.mark.parametrize(
    ("student", "part", "values"),
    [
        ("eli_wren", "isLegalRow", ["-1"]),
        ("max_turnip", "isLegalBlock", ["1", "1"]),
        ("pia_whistle", "isLegalSudoku", ["1", "1"]),
    ],
)
def test_a_board_keeps_only_its_cells_at_fault_and_marks_them(fixes, student, part, values):
    [grid] = first_failure(fixes, student, part).grids
    assert [value for row in grid.rows for value in row if value != "0"] == values
    assert [grid.rows[row][col] for row, col in grid.marked] == values


def test_right_callers_of_a_wrong_helper_name_it_and_are_not_called_correct(results):
    result = results["eli_wren"]
    assert [by_part(result, "correct")[part] for part in SUDOKU] == [False] * 5
    assert [by_part(result, "caused_by")[part] for part in SUDOKU] == [None] + SUDOKU[:1] * 4


@pytest.mark.parametrize(
    ("student", "part", "violations"),
    [
        ("fay_lantern", "mostFrequentWord", [("forbid", "cleanWords", 9, 0.5)]),
        ("fay_lantern", "isLegalRow", [("helpers", "isLegalRow", 10, 0.5)]),
        ("fay_lantern", "solveSimpleSudoku", [("unchanged", "solveSimpleSudoku", 13, 0.5)]),
        (
            "gus_pebble",
            "mostFrequentWord",
            [("forbid", "helper", 6, 0.5), ("names", "helper", 4, 0)],
        ),
        ("cleo_marsh", "isLegalSudoku", [("sequence", "isLegalSudoku", 5, 0)]),
    ],
)
def test_violations_name_the_function_and_the_line(results, student, part, violations):
    found = by_part(results[student], "violations")[part]
    assert [(v["rule"], v["function"], v["line"], v["cost"]) for v in found] == violations


@pytest.mark.parametrize(
    ("header", "filled"),
    [
        (
            "WRITTEN BY (NAME & ANDREW ID): Jane Doe (jdoe)\n15-110 section: N",
            "name AndrewID section",
        ),
        (
            "Written by (name & Andrew ID): Jane Doe jdoe2\n15-110 Section b",
            "name AndrewID section",
        ),
        ("WRITTEN BY (NAME & ANDREW ID): Jane Doe; jdoe\nsection: 'A'", "name AndrewID section"),
        ("Name: Jane Doe\nAndrew ID: jdoe\nSection: 3", "name AndrewID section"),
        ("WRITTEN BY (NAME & ANDREW ID): Jane Doe\n15-110 section: ___", "name"),
        ("Name: Jane de Vries\nAndrewID:\nSection: A", "name section"),
        ("WRITTEN BY (NAME & ANDREW ID):\n15-110 section:\nA board is a list.", ""),
        ("WRITTEN BY (NAME & ANDREW ID): your name (your id)\n15-110 section: your section", ""),
        ("File name: hw6.py\nName: <name>\nAndrewID: TODO\nSection: ?", ""),
    ],
)
def test_header_fields_that_are_blank_or_placeholders_are_not_filled(assignment, header, filled):
    fields, flags = assignment.header.fields, re.IGNORECASE | re.MULTILINE
    assert [name for name in fields if re.search(fields[name], header, flags)] == filled.split()


@pytest.mark.parametrize(
    ("line", "is_placeholder"),
    [
        ("<<< YOUR COMMENT HERE >>>", True),
        ("Replace this comment with a short description of what this function does.", True),
        ("TODO", True),
        ("???", True),
        ("Answer:", True),
        ("mystery1A", True),
        ("This function does ???", True),
        ("[your description of mystery1A]", True),
        ("Explain what this function does", True),
        ("*** YOUR CODE HERE ***", True),
        ("This function says the answer", False),
        ("Put in your code", False),
        ("mystery1A: the secret code", False),
        ("TODO: prints the board", False),
        ("Replace the blank with the guess", False),
        ("the answer", False),
        ("Here the code is chosen", False),
    ],
)
def test_a_placeholder_never_swallows_a_real_answer(assignment, line, is_placeholder):
    for pattern in {part.manual.placeholder for part in assignment.parts if part.manual}:
        assert bool(re.fullmatch(pattern, line, re.IGNORECASE)) == is_placeholder


def test_the_core_specs_are_short():
    files = [
        COURSE / "specs" / "hw6" / f"{name}.yaml" for name in ("words", "mastermind", "sudoku")
    ]
    lines = [line for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    assert len(lines) <= 80
    assert max(map(len, lines)) <= 100


def test_the_mastermind_game_can_be_won():
    game = (COURSE / "reference/hw6/mysteryCode1.py").read_text(encoding="utf-8")
    all_sixes = "import random; random.randint = max\n"
    shown = python("-c", all_sixes + game, typed="12\n6123\n6666\n").stdout
    assert re.search(r"Try again.*6 1 2 3 +X\.\.\..*XXXX.*You win", shown, re.DOTALL)


def test_the_sudoku_game_can_be_won():
    solved = "534678912672195348198342567859761423426853791713924856961537284287419635345286179"
    moves = "".join(f"{cell // 9} {cell % 9} {value}\n" for cell, value in enumerate(solved))
    shown = python("reference/hw6/mysteryCode2.py", typed="0 2 5\n" + moves).stdout
    assert shown.endswith("3 4 5 | 2 8 6 | 1 7 9\nSolved!\n")


@pytest.mark.parametrize("student", SCORES)
def test_see_it_for_yourself_works(out, results, student, tmp_path):
    sources = ReportFolder(out).load(student).judged.findings.sources
    check_every_script(sources, results[student], COURSE / "specs/hw6/provided", tmp_path)
