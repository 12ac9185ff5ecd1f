"""After any commands, edits, damage and kills, the outputs are a clean run's, or say what to do."""

import itertools
import random
import shutil
from datetime import datetime, timezone
from fractions import Fraction

import pytest

from grader.files import write_file
from grader.language.loader import load_assignment
from grader.marks.file import MarksFile
from grader.marks.row import MarkEntry
from grader.scoring.marks import Mark
from grader.spec.course import locate
from tests.conftest import write_files

IDS = ("ann", "bob", "cyd")
WORKS = [f"def half(n):\n    return {body}\n" for body in ("n // 2", "min(n // 2, 3)", "0")]
EDITS = {"points": (6, 12), "weight": (1, 2), "show": ("graded", "secret"), "large": (4040, 6060)}
SPEC = """
file: work.py
parts:
  half:
    points: {points}
    tests:
      - {{name: small, call: half(4), weight: {weight}}}
      - {{name: large, call: half({large}), show: {show}}}
"""
POLICY = "due: 2030-03-01 22:00\ntimezone: UTC\nlate: 50% per day"
DUES = ((), ("--due", "2030-03-05 22:00"))
HANDED_IN = datetime(2030, 3, 2, 10, tzinfo=timezone.utc)
STEPS = 40


class Model:
    """Does things to a course, and knows which clean runs its reports should then equal."""

    def __init__(self, root, command, monkeypatch, seed):
        self.root, self.out = root, root / "reports/hw"
        self.command, self.monkeypatch = command, monkeypatch
        self.random = random.Random(seed)
        self.spec = {key: choices[0] for key, choices in EDITS.items()}
        self.works = dict(zip(IDS, WORKS, strict=True))
        self.graded = {}  # by ID: the work and the --due of the last run
        self.settings_can_be_lost = False
        self.compared = 0
        self.write()
        for id in IDS:
            self.save_mark(id, Mark("handed in", time=HANDED_IN))
        self.grade_all()

    def write(self):
        files = {f"class/{id}/work.py": work for id, work in self.works.items()}
        write_files(self.root, files | {"specs/hw/work.yaml": SPEC.format(**self.spec)})

    def mark(self):
        id = self.random.choice(IDS)
        mark = Mark("deduct", points=Fraction(self.random.randint(1, 3)), comment="Untidy.")
        self.save_mark(id, mark)

    def save_mark(self, id, mark):
        entry = MarkEntry(id, mark, stamped=True)
        with MarksFile(self.root, load_assignment(locate("hw", self.root))).edit() as (_, changes):
            changes[entry.slot] = entry

    def edit_spec(self):
        key = self.random.choice(list(EDITS))
        self.spec[key] = next(choice for choice in EDITS[key] if choice != self.spec[key])
        self.write()

    def edit_work(self):
        self.works[self.random.choice(IDS)] = self.random.choice(WORKS)
        self.write()

    def damage(self):
        files = sorted(path for path in self.out.rglob("*.*") if path.name[0] != ".")
        path = self.random.choice(files + sorted(self.out.glob("staff/*.json")) * 3)
        if path.parent.name == "staff":  # each of these two files has the settings
            if not self.settings_can_be_lost:
                return
            self.settings_can_be_lost = False
        if self.random.random() < 0.5:
            path.unlink()
        else:
            path.write_bytes(path.read_bytes()[: self.random.randrange(30)])

    def grade(self, kill=False):
        ids = self.random.sample(IDS, self.random.randint(1, 3))
        return self.run_grade(ids, self.random.choice(DUES), kill)

    def grade_all(self):
        done = self.run_grade(IDS, self.random.choice(DUES))
        assert (done.exit_code, done.stderr) == (0, "")

    def run_grade(self, ids, due, kill=False):
        self.graded |= {id: (self.works[id], due) for id in ids}
        return self.run(kill, "grade", *(self.root / "class" / id for id in ids), *due)

    def report(self, kill=False):
        if due := self.random.choice(DUES):
            self.graded = {id: (work, due) for id, (work, _) in self.graded.items()}
        self.run(kill, "report", *due)

    def kill(self):
        self.random.choice((self.grade, self.report))(kill=True)

    def run(self, kill, *arguments):
        writes, fatal = itertools.count(), self.random.randint(1, 10) if kill else -1

        def write_or_die(path, content):
            if next(writes) == fatal:
                raise KeyboardInterrupt
            write_file(path, content)

        with self.monkeypatch.context() as patch:
            patch.setattr("grader.reports.folder.write_file", write_or_die)
            done = self.command(self.root, *arguments)
        self.settings_can_be_lost = done.exit_code == 0
        assert done.exit_code in (0, 2, 130), done.output
        if done.exit_code != 130:
            assert "`grader grade" in done.stderr or (done.exit_code, done.stderr) == (0, "")
        if done.exit_code == 0:
            self.compare(unnamed=[id for id in IDS if id not in done.stderr])
        return done

    def compare(self, unnamed):
        clean = self.root / "clean"
        shutil.rmtree(clean, ignore_errors=True)
        write_files(clean, {f"class/{id}/work.py": work for id, (work, _) in self.graded.items()})
        for due in {due for _, due in self.graded.values()}:
            paths = [clean / "class" / id for id in IDS if self.graded[id][1] == due]
            done = self.command(self.root, "grade", *paths, *due, "--out", clean / "out")
            assert done.exit_code == 0, done.output
        files = [
            f"students/{id}/{name}" for id in unnamed for name in ("result.json", "report.html")
        ]
        files += [f"staff/reports/{id}.html" for id in unnamed]
        if len(unnamed) == len(IDS):
            files += ["grades.csv", "index.html"]
            self.compared += 1
        for name in files:
            assert (self.out / name).read_bytes() == (clean / "out" / name).read_bytes(), name


@pytest.mark.parametrize("seed", range(2))
def test_outputs_equal_a_clean_runs_or_the_command_says_what_to_do(
    make_course, command, monkeypatch, seed
):
    root = make_course("", WORKS[0], POLICY).root
    model = Model(root, command, monkeypatch, seed)
    actions = [model.grade, model.report, model.grade_all, model.mark, model.edit_spec]
    actions += [model.edit_work, model.damage, model.damage, model.kill, model.kill]
    for _ in range(STEPS):
        model.random.choice(actions)()
    model.grade_all()
    assert model.compared > 3
