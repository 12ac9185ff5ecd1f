import ast
import copy

import pytest

from benchmarks import BenchmarkError, students
from benchmarks.cases import cases
from benchmarks.folders import Class
from benchmarks.measures import require_same
from benchmarks.realistic import realistic_class
from benchmarks.scripts import script_class


def failed_functions(student):
    modules = {file: {"__name__": "student"} for file in student.files}
    for file, text in student.files.items():
        exec(text, modules[file])
    failed = set()
    for case in cases():
        try:
            result = modules[case.file][case.function](*copy.deepcopy(case.arguments))
        except Exception as error:
            result = error
        if result != case.expected:
            failed.add(case.function)
    return failed


def test_there_are_sixty_different_cases_over_seven_functions():
    assert len({repr(case) for case in cases()}) == len(cases()) == 60
    assert len({case.function for case in cases()}) == 7


def test_no_two_files_are_alike_even_without_their_comments():
    everyone = [*students.core_class(200), *students.right_hw4_class(10)]
    trees = [ast.dump(ast.parse(text)) for student in everyone for text in student.files.values()]
    assert len(set(trees)) == 610


def test_a_class_is_the_same_each_time_and_at_each_size():
    for generate in (students.core_class, students.looping_class, realistic_class, script_class):
        assert generate(10) == generate(20)[:10]


def test_the_cases_pass_right_students_and_fail_the_others():
    everyone = students.core_class(50)
    failing = [student.id for student in everyone if failed_functions(student)]
    assert failing == [student.id for student in everyone if not student.right]
    assert len(failing) == 10


def test_a_slow_student_has_one_subsets_and_it_stands_above_the_game():
    text = realistic_class(10)[9].files["hw4.py"]
    assert text.count("def subsets(") == 1
    assert text.index("def subsets(") < text.index("[:17]") < text.index("def play_game(")


def test_a_score_that_differs_ends_the_benchmark(tmp_path):
    group, scores = Class(tmp_path, []), {"ann": {"game": 1, "adt": 2}}
    require_same(scores, scores, "the release", group)
    with pytest.raises(BenchmarkError, match=r"the release disagree on .*ann: game$"):
        require_same(scores, {"ann": {"game": 0, "adt": 2}}, "the release", group)
