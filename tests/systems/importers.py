"""Each system's importer, written from its rules. Each gives what the system would store."""

import csv
import io
import re
import zipfile


def rows_of(path, encoding="utf-8-sig", delimiter=","):
    text = path.read_bytes().decode(encoding)
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


def canvas(path, students, title):
    """`students` are (ID, SIS user ID, login, name). Gives the scores by ID."""
    delimiter = max(",;", key=path.read_text("utf-8").partition("\n")[0].count)
    header, *rows = rows_of(path, delimiter=delimiter)
    section = header.index("Section")
    assert header[:2] == ["Student", "ID"]
    assert header[2:section] in ([], ["SIS Login ID"], ["SIS User ID", "SIS Login ID"])
    titles = [re.sub(r" \(\d+\)$", "", heading) for heading in header]
    column = titles.index(title, section)  # any other title would become a new assignment
    scores = {}
    for row in rows:
        cells = dict(zip(header, row, strict=True))
        keys = [cells.get(key) for key in ("ID", "SIS User ID", "SIS Login ID", "Student")]
        found = [one for rank in range(4) for one in students if one[rank] == keys[rank]]
        if found and "Points Possible" not in row[0] and row[column]:
            score = float(row[column].replace(",", "."))
            assert scores.setdefault(found[0][0], score) == score
    return scores


def moodle_worksheet(path, maximum):
    """The scores by participant."""
    header, *rows = rows_of(path)
    assert {"Identifier", "Grade", "Last modified (grade)"} <= set(header)
    scores = {}
    for row in rows:
        cells = dict(zip(header, row, strict=True))
        if cells["Grade"] and 0 <= float(cells["Grade"]) <= maximum:
            scores[int(cells["Identifier"].removeprefix("Participant "))] = float(cells["Grade"])
    return scores


def moodle_feedback(path):
    """The files by number, a team's on a team assignment, as a site before 4.1 reads them."""
    files = {}
    with zipfile.ZipFile(path) as archive:
        for entry in archive.namelist():
            _, number, family, plugin, name = entry.split("_", 4)
            assert (family, plugin) == ("assignsubmission", "file")
            assert not entry.startswith((".", "~")) and int(number) not in files
            assert name == "/report.html"
            files[int(number)] = archive.read(entry)
    return files


def blackboard(path, column_id):
    """The scores by username."""
    header, *rows = rows_of(path, "utf-16", "\t")
    (column,) = (n for n, heading in enumerate(header) if heading.endswith(f"|{column_id}"))
    return {row[2]: float(row[column]) for row in rows if re.fullmatch(r"[\d.]+", row[column])}


def brightspace(path, title):
    """The scores by username."""
    header, *rows = rows_of(path)
    assert header[:2] == ["OrgDefinedId", "Username"] and header[-1] == "End-of-Line Indicator"
    (column,) = (n for n, text in enumerate(header) if text.startswith(f"{title} Points Grade"))
    assert all(len(row) == len(header) and row[-1] == "#" for row in rows)
    return {row[1].removeprefix("#"): float(row[column]) for row in rows if row[column]}


def autolab(path, emails, problems):
    """The scores by email and problem. One invalid row blocks them all."""
    scores = {}
    for email, *cells, grade_type in rows_of(path, "utf-8"):
        assert email in emails and grade_type in ("", "normal", "zeroed", "excused")
        given = zip(problems, cells, strict=True)
        scores[email] = {problem: float(cell) for problem, cell in given if cell}
    return scores
