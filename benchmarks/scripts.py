"""An assignment that is a whole program, its 20 cases, and a seeded class for it."""

from random import Random

import yaml

from benchmarks import styles
from benchmarks.students import Student, student_id

SCRIPTS = "scripts"
FILE = "marks.py"
REFERENCE = """\
marks = []
for number in range(int(input("How many marks? "))):
    marks.append(int(input("Mark: ")))
if marks:
    print("Highest:", max(marks))
    print(f"Mean: {sum(marks) / len(marks):.1f}")
    print("Passed:", len([mark for mark in marks if mark >= 50]))
else:
    print("No marks.")
"""
_WITH_FUNCTIONS = """\
def read_marks():
    count = int(input("How many marks? "))
    return [int(input("Mark: ")) for _ in range(count)]


def main():
    marks = read_marks()
    if not marks:
        print("No marks.")
        return
    total, passed = 0, 0
    for mark in marks:
        total += mark
        passed += mark >= 50
    print("Highest:", max(marks))
    print(f"Mean: {total / len(marks):.1f}")
    print("Passed:", passed)


if __name__ == "__main__":
    main()
"""
_MISTAKES = ((">= 50", "> 50"), (" / len", " // len"), ("max(marks)", "marks[-1]"))


def typed_lines() -> list[list[str]]:
    random = Random("scripts")
    lists = [[], [50], [49, 50, 51], [100, 0]]
    lists += [[random.randrange(101) for _ in range(count)] for count in range(1, 17)]
    return [[str(len(marks)), *map(str, marks)] for marks in lists]


def spec() -> dict[str, str]:
    test = {"run": FILE, "input": "lines", "for": "lines in TYPED"}
    problem = {"file": FILE, "parts": {"marks": {"points": 1, "tests": [test]}}}
    return {
        "assignment.yaml": yaml.safe_dump({"title": "A script", "problems": ["marks.yaml"]}),
        "marks.yaml": yaml.safe_dump(problem),
        "support.py": f"TYPED = {typed_lines()!r}\n",
    }


def script_class(size: int) -> list[Student]:
    """One student in five has a mistake."""
    return list(map(_student, range(size)))


def _student(number: int) -> Student:
    random, right = Random(f"script {number}"), number % 5 != 3
    text = random.choice((REFERENCE, _WITH_FUNCTIONS))
    if not right:
        text = text.replace(*random.choice(_MISTAKES))
    text = f"{styles.rename_variables(text, random)}\n__author__ = {student_id(number)!r}\n"
    return Student(student_id(number), {FILE: text}, right)
