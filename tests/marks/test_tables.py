from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import UserError
from grader.tables import as_text, format_table, from_text, parse_number, read_table

PLAIN = "name,points\nZoë,2\n"
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=80)


def read(tmp_path, content, headings=("name", "points")):
    path = tmp_path / "sheet.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(path, headings)


@pytest.mark.parametrize(
    ("content", "line"),
    [
        *((PLAIN.encode(encoding), 2) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        *((PLAIN.encode(encoding), 2) for encoding in ("utf-16-le", "utf-16-be")),
        *((PLAIN.replace(",", delimiter), 2) for delimiter in (";", "\t", "|", " , ")),
        *((PLAIN.replace("\n", newline), 2) for newline in ("\r\n", "\r")),
        ("sep=:\nname:points\nZoë:2", 3),
        ("POINTS ;Name\n2;Zoë\n", 2),
        ("Marks, so far, by us, in full\n\n;\nname;points\n;\nZoë;2\n;\n", 6),
        ("Name\nname,points\nZoë,2\n", 3),
        (',name,points,\n"two\nlines",,,\n,Zoë,2\n', 4),
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, content, line):
    table = read(tmp_path, content)
    row = table.rows[-1]
    cells = [row.text(table.column(name)) for name in ("name", "points", "absent")]
    assert (row.line, cells) == (line, ["Zoë", "2", ""])


def test_a_header_of_unknown_words_is_the_first_full_row(tmp_path):
    table = read(tmp_path, "Liste\nNom;Note\nZoë;1,5\n")
    assert (table.header, table.rows[0].cells) == (("Nom", "Note"), ("Zoë", "1,5"))


def test_an_empty_file_has_no_rows(tmp_path):
    assert read(tmp_path, "\n\n").rows == ()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"PK\x03\x04rest", "Save the sheet as CSV"),
        (b"name\x81\x8d\x00", "known encoding"),
        ("name,points\n<<<<<<< HEAD\nZoë,1\n=======\n", r"csv:2: .*conflict marker"),
        ('name,points\n"Zoë,1\nAda,2\n', r"csv:2: .*never closed"),
        ('name,points\n"Zoë,1\n' + "Ada,2\n" * 30_000, "Check its quotes"),
    ],
    ids=["workbook", "binary", "conflict", "quote", "quote in a long file"],
)
def test_what_cannot_be_read_says_why(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize("cell", ["=1+1", "+1", "-1", "@SUM(A1)", "  =1", "\t1", "\n=1", "'=1"])
def test_a_formula_is_made_text(cell):
    assert as_text(cell) == f"'{cell}"


def test_ordinary_text_is_left_alone_but_for_control_codes():
    assert as_text("'Tis 1 - 2") == "'Tis 1 - 2"
    assert as_text("a\x1b[2J\x00") == "a\ufffd[2J\ufffd"


@seeded
@given(st.lists(st.text("'=-@ a,;\"\n\r\t|", max_size=6), max_size=4))
def test_any_text_comes_back_as_it_was_written(tmp_path_factory, cells):
    content = format_table([["name", "points"], *(["x", as_text(cell)] for cell in cells)])
    table = read(tmp_path_factory.getbasetemp(), content)
    assert [from_text(row.cells[1]).strip() for row in table.rows] == [c.strip() for c in cells]
    assert [from_text(as_text(cell)) for cell in cells] == cells


@pytest.mark.parametrize("cell", ["1.5", "1,5", " 1,50 ", "+1.5", "1,5E+00"])
def test_a_decimal_comma_is_a_decimal_point(cell):
    assert parse_number(cell) == Fraction(3, 2)


@pytest.mark.parametrize("cell", ["", "1/2", "nan", "1e9999", "1,234.5", "50%", "01-Feb"])
def test_anything_doubtful_is_not_a_number(cell):
    with pytest.raises(ValueError, match="not a number"):
        parse_number(cell)
