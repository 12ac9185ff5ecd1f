"""Each system's grade sheet, and a run of `grader export`."""

import csv
import io

from click.testing import CliRunner

from grader.cli.main import main

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Lab 30 (54),Lab 3 (55),Current Score
    Points Possible,,,,,5.00,10.00,(read only)
"Quill, Ada",11,s1,ada,A,5.00,,90
"Fennel, Bo",12,s2,bo,A,4.00,7.00,80
"Reed, Cy",13,s3,cy,A,-1.00,6.00,70
"""
MOODLE = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,\
Last modified (grade),Feedback comments
Participant 71,Ada_Q Quill,ada@example.edu,Submitted,,10.00,Yes,-,"- Good, but long."
Participant 72,Bo Fennel,bo@example.edu,Submitted,7.00,10.00,Yes,"Friday, 1 March 2030",
"""
BLACKBOARD = """\
"Last Name"\t"First Name"\t"Username"\t"Lab 3 [Total Pts: 10 Score] |550"\t"Feedback to Learner"
"Quill"\t"Ada"\t"ada"\t"Needs Grading"\t"Très bien"
"Fennel"\t"Bo"\t"bo"\t"7.00"\t""
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Lab 3 Points Grade <Numeric MaxPoints:10 Weight:5>,End-of-Line Indicator
#001,#ada,,#
#002,#bo,7,#
"""
SHEETS = {"canvas": CANVAS, "moodle": MOODLE, "blackboard": BLACKBOARD, "brightspace": BRIGHTSPACE}


class Exported:
    def __init__(self, course, target, sheet=None, *arguments, encoding="utf-8"):
        if sheet is not None:
            (course.root / "sheet.csv").write_bytes(sheet.encode(encoding))
            arguments += ("--sheet", str(course.root / "sheet.csv"))
        command = ["export", "lab3", "--course", str(course.root), "--to", target, *arguments]
        done = CliRunner().invoke(main, command)
        self.code, self.output, self.warnings = done.exit_code, done.stdout, done.stderr
        self.path = course.out / "export" / f"{target}.csv"
        self.rows = cells(self.path.read_bytes().decode(encoding)) if self.path.exists() else None


def cells(text):
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
