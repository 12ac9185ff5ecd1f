"""A small course on disk, with hand-ins that are described by their findings instead of run."""

import csv
import json
from fractions import Fraction

from grader.findings import Answer, Findings, PartFindings, TestFindings
from grader.gradebook import Gradebook
from grader.intake.model import Person, Receipt
from grader.language.loader import load_assignment
from grader.reports.class_record import Origin
from grader.scoring.model import Judged
from grader.spec.course import locate

FILES = {
    "specs/lab3/assignment.yaml": """\
title: "CS 1, Lab 3"
problems: [shop.yaml]
due: 2030-03-01 22:00
timezone: Europe/Paris
late: reject
renamed: 50%
""",
    "specs/lab3/shop.yaml": """\
file: shop.py
parts:
  total:
    points: 8
    tests: [{call: "total([1, 2])"}]
  puzzle:
    points: 2
    manual: {answer: comment, question: "What is it for?"}
  discount:
    points: 1
    bonus: true
    tests: [{call: discount(10)}]
""",
    "reference/lab3/shop.py": """\
def total(prices):
    return sum(prices)

# Finds the dearest item.
def puzzle(prices):
    return max(prices)

def discount(price):
    return price - 1
""",
}


def handin(id, *, right=True, bonus=False, answer="It picks one.", error="", code="", **receipt):
    """Worth 8 if `right`, and 1 for the `bonus`. Its `answer` waits for up to 2 more."""

    def tested(part, passed):
        test = TestFindings("it", "graded", Fraction(1), "passed" if passed else "failed")
        return PartFindings(part, "shop.py", tests=(test,))

    puzzle = PartFindings("puzzle", "shop.py", answer=Answer(answer, "def puzzle(prices): ..."))
    parts = (tested("total", right), puzzle, tested("discount", bonus))
    findings = Findings(parts, sources={"shop.py": f"# {answer}\n{code}"})
    return Judged(Receipt(id, **receipt), Findings() if error else findings, error)


def by(*people, system=None):
    """The receipt's fields for a hand-in from these people."""
    return {"people": tuple(Person(**person) for person in people), "system": system}


class Course:
    def __init__(self, root):
        for name, text in FILES.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text, encoding="utf-8")
        self.root = root
        self.location = locate("lab3", root)
        self.marks = root / "marks" / "lab3.csv"
        self.out = root / "reports" / "lab3"

    @property
    def assignment(self):
        return load_assignment(self.location)

    def grade(self, *handins, **options):
        book = Gradebook(self.location, self.assignment, **options)
        origins = {judged.receipt.id: Origin() for judged in handins}
        book.check_marks(origins)
        book.begin(origins, receipts=[judged.receipt for judged in handins])
        return book.finish(origins, [book.record(judged) for judged in handins])

    def reopen(self, **options):
        return Gradebook.reopen(self.location, self.assignment, **options)

    def type_marks(self, *rows, header="student,part,points,comment,action,time"):
        self.marks.parent.mkdir(exist_ok=True)
        self.marks.write_text("\n".join([header, *rows, ""]), encoding="utf-8")

    def edit(self, name, old, new):
        path = self.root / name
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new), encoding="utf-8")

    def result(self, id):
        return json.loads((self.out / "students" / id / "result.json").read_bytes())

    def sheet(self):
        with (self.out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["id"]: row for row in csv.DictReader(file)}

    def scores(self):
        return {id: row["score"] for id, row in self.sheet().items()}
