"""Homework 4 from end to end. Every score here is worked out from the rubric, not copied back."""

import json
import subprocess
import sys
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
FULL = {
    "adt": 2,
    "num_common_letters": 2,
    "make_word_master": 2,
    "subsets": 2,
    "compatible": 1,
    "filter_subsets": 1,
    "make_deductions": 2,
    "abstraction": 2,
    "game": 1,
    "extension": 0,
}
NOTHING = dict.fromkeys(FULL, 0)

# A part's share is the weight of its passed tests over the weight of them all.
SCORES = {
    # Words as strings, with every placeholder kept.
    "ada_allright": FULL,
    # An anagram wins, which five of the ten weights meet.
    "anna_gram": FULL | {"make_word_master": 2 * 5 / 10},
    # Three of the four functions misuse a word. filter_subsets only calls one that does.
    "bree_breaker": FULL | {"abstraction": 2 * 1 / 4},
    # A helper of num_common_letters calls a word.
    "cal_caller": FULL | {"abstraction": 2 * 3 / 4},
    # Words as tuples, and a wrong subsets above the right one.
    "dora_double": FULL,
    # Words as functions, and the guess as Q2's first argument. His extension is for staff to award.
    "finn_functional": FULL,
    # Q1 and Q2 are real, Q4 and Q6 return the examples' answers, and the rest is unwritten.
    "hardy_hardcoder": NOTHING | {"adt": 2, "num_common_letters": 2, "abstraction": 2 * 1 / 4},
    # Never gets past an incompatible subset. A function that is stopped cannot be shown clean.
    "lou_looper": FULL | {"filter_subsets": 0, "abstraction": 2 * 3 / 4, "game": 0},
    # With ==, he cannot win in the three tests that mix the constructors.
    "milo_mixed": FULL | {"make_word_master": 2 * 7 / 10, "abstraction": 2 * 3 / 4},
    # Another assignment, under this one's file name.
    "otto_other": NOTHING,
    # compatible prints, so no subset is kept. The game can still be won.
    "pia_printer": FULL | {"compatible": 0, "filter_subsets": 0},
    # Took out the starter's code, and wrote his own messages and dictionary.
    "remy_removed": FULL | {"game": 0},
    # Finds no subset of size 0. A changed file name is only a note.
    "renata_renamed": FULL | {"subsets": 2 * 3 / 4},
    # Counts a repeated letter twice, and keeps the tests whose guesses have none.
    "rex_repeats": FULL
    | {
        "num_common_letters": 2 * 2 / 8,
        "make_word_master": 2 * 3 / 10,
        "compatible": 2 / 4,
        "filter_subsets": 2 / 5,
        "game": 0,
    },
    # A syntax error in make_deductions, which the game's hint needs.
    "sid_syntax": FULL | {"make_deductions": 0, "game": 0},
    # Words as lists; tabs and CRLF; in a zip with her own ucb.py and a two-word dictionary.
    "tabitha_tabs": FULL,
    # Right only when there are three subsets, as in the example.
    "trey_threes": FULL | {"make_deductions": 2 * 1 / 4},
    "una_untouched": NOTHING,
}

# The function at fault, and the code on the line at fault.
MISUSES = {
    "bree_breaker": [
        ("num_common_letters", "for c in goal_word"),
        ("make_word_master", "len(guess)"),
        ("compatible", "num_common_letters(letter_list, guess)"),
    ],
    "cal_caller": [("no_repeats", "set(word('list'))")],
    "milo_mixed": [("make_word_master", "guess == goal_word")],
}

# The part, the kind of failure, and words of its message or its call.
FIRST_FIXES = {
    "anna_gram": ("make_word_master", "wrong", "('stop'))(make_word_from_string('pots'))"),
    "bree_breaker": ("abstraction", "misuse", "num_common_letters"),
    "cal_caller": ("abstraction", "misuse", "no_repeats"),
    "hardy_hardcoder": ("subsets", "wrong", "subsets("),
    "lou_looper": ("filter_subsets", "limit", "filter_subsets("),
    "milo_mixed": ("make_word_master", "wrong", "make_word_from_list("),
    "otto_other": ("adt", "missing", ""),
    "pia_printer": ("compatible", "wrong", "print"),
    "remy_removed": ("game", "missing", "play_game"),
    "renata_renamed": ("subsets", "wrong", "subsets([], 0)"),
    "rex_repeats": ("num_common_letters", "wrong", "('ab'), make_word_from_string('aa'))"),
    "sid_syntax": ("make_deductions", "syntax", "make_deductions"),
    "trey_threes": ("make_deductions", "wrong", "make_deductions([['a']], ['a'])"),
    "una_untouched": ("adt", "not started", "make_word_from_string"),
}


def grader(*arguments):
    command = [sys.executable, "-m", "grader", *map(str, arguments)]
    return subprocess.run(command, cwd=COURSE, capture_output=True, encoding="utf-8", check=False)


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def by_part(result, key):
    return {part["id"]: part[key] for part in result["parts"]}


def line_holding(code, student):
    lines = (COURSE / f"submissions/hw4/{student}.py").read_text(encoding="utf-8").splitlines()
    [number] = [number for number, line in enumerate(lines, 1) if code in line]
    return number


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hw4")
    run = grader("grade", "hw4", "submissions/hw4", "--out", folder, "--no-cache")
    assert run.returncode == 0, run.stderr
    return folder


@pytest.fixture(scope="module")
def results(out):
    return {path.parent.name: read(path) for path in out.glob("students/*/result.json")}


@pytest.fixture(scope="module")
def grades(out):
    assignment = load_assignment(locate("hw4", COURSE))
    return {judged.receipt.id: score(assignment, judged) for judged in ReportFolder(out).stored()}


def test_everyone_is_graded_and_nothing_waits(results):
    states = {student: (result["status"], result["waiting"]) for student, result in results.items()}
    assert states == dict.fromkeys(SCORES, ("graded", 0))


@pytest.mark.parametrize("student", SCORES)
def test_scores_follow_the_rubric(results, student):
    result, scores = results[student], SCORES[student]
    assert by_part(result, "score") == scores
    assert result["score"] == pytest.approx(sum(scores.values()))
    correct = {part: scores[part] == FULL[part] for part in FULL}
    assert by_part(result, "correct") == correct | {"extension": None}


@pytest.mark.parametrize("student", SCORES)
def test_each_misuse_is_placed_and_no_one_else_is_blamed(results, student):
    violations = by_part(results[student], "violations")["abstraction"]
    placed = [(name, line_holding(code, student)) for name, code in MISUSES.get(student, [])]
    assert sorted((found["function"], found["line"]) for found in violations) == sorted(placed)


@pytest.mark.parametrize("student", [student for student in SCORES if SCORES[student] != FULL])
def test_the_first_thing_to_fix_is_the_real_bug(grades, student):
    part, kind, words = FIRST_FIXES[student]
    first = to_fix(grades[student])[0]
    assert (first.parts[0], first.test.failure.kind) == (part, kind)
    assert words in f"{first.message} {first.test.failure.call}"


@pytest.mark.parametrize("student", [student for student in SCORES if SCORES[student] == FULL])
def test_right_work_has_nothing_to_fix(grades, student):
    assert to_fix(grades[student]) == []


def test_blank_headers_and_a_changed_file_name_are_noted(results):
    def noted(kind):
        return {
            student
            for student, result in results.items()
            if any(note["kind"] == kind for note in result["notes"])
        }

    assert noted("header") == {"dora_double", "una_untouched"}
    assert "renata_renamed" in noted("renamed")


def test_staff_are_shown_an_extension(grades):
    assert "def suggest_guess" in grades["finn_functional"].parts[-1].findings.answer.text
    assert not grades["ada_allright"].parts[-1].findings.answer.text


def test_the_reference_earns_every_automatic_point(tmp_path):
    run = grader("check", "hw4", "reference/hw4/hw4.py", "--json", tmp_path / "result.json")
    assert run.returncode == 0, run.stdout + run.stderr
    result = read(tmp_path / "result.json")
    assert (result["score"], result["waiting"], result["max_score"]) == (15, 0, 15)
    assert not result["notes"]
    assert not any(by_part(result, "violations").values())


def test_the_starter_earns_nothing(tmp_path):
    run = grader("check", "hw4", "specs/hw4/starter", "--json", tmp_path / "result.json")
    assert run.returncode == 1, run.stdout + run.stderr
    assert by_part(read(tmp_path / "result.json"), "score") == NOTHING


@pytest.mark.parametrize("student", SCORES)
def test_see_it_for_yourself_works(out, results, student, tmp_path):
    sources = ReportFolder(out).load(student).judged.findings.sources
    check_every_script(sources, results[student], COURSE / "specs/hw4/provided", tmp_path)
