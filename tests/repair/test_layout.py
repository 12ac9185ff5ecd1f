"""Reading a file as lines, and writing changes back."""

import codecs

import pytest

from grader.repair.alignment import applied, changes_between
from grader.repair.describe import Renumbering
from grader.repair.drafts import DraftLine, as_new, distance, levelled, shifted, source
from grader.repair.hand_in_code import encoded_like
from grader.repair.layout import SourceLayout, respelt
from grader.repair.renaming import renamed
from grader.repairs import Hunk

MESSY = '''\
# header
import math

def f(a,b):   # trailing
\t"""Two
\tlines."""

\t# above the loop
\tfor i in range(a,
\t               b):
\t\tif i>2: continue
\t\ta+=i
\treturn a
print(f(1,2))'''


def test_every_sample_file_is_written_back_as_it_was(repository):
    paths = sorted(repository.glob("submissions/hw4/*.py"))
    assert paths
    for text in [MESSY, *(path.read_text("utf-8") for path in paths)]:
        layout = SourceLayout(text)
        assert layout.rewritten(layout.lines, layout.lines) == text


def test_a_new_line_takes_its_blocks_indentation_and_leaves_comments_alone():
    layout = SourceLayout(MESSY)
    own = layout.named["f"]
    draft = (*own[:4], DraftLine(2, "if a < 0:"), DraftLine(3, "break"), *own[5:])
    assert layout.rewritten(own, draft) == MESSY.replace(
        "\t\ta+=i\n", "\t\tif a < 0:\n\t\t\tbreak\n"
    )


def test_comments_outlive_the_lines_that_are_replaced():
    text = "def f(x):\n  x += 1\n  # twice\n  return x + x  # really\n"
    layout = SourceLayout(text)
    draft = (*layout.lines[:2], DraftLine(1, "return 2 * x"))
    assert layout.rewritten(layout.lines, draft) == (
        "def f(x):\n  x += 1\n  # twice\n  return 2 * x\n  # really\n"
    )


def test_a_moved_line_keeps_its_comment():
    text = "def f(xs):\n  for x in xs:\n    print(x)\n    return 1  # done\n"
    layout = SourceLayout(text)
    draft = (*layout.lines[:3], *shifted(layout.lines[3:], -1))
    assert layout.rewritten(layout.lines, draft) == text.replace("    return", "  return")
    assert distance(layout.lines, draft) == 1


@pytest.mark.parametrize(
    ("old", "new", "spelt"),
    [
        ('if x<"a":', "if x <= 'a':", 'if x<="a":'),
        ("f(a,\n  b)  ", "f(a, b + 1)", "f(a,\n  b + 1)"),
        ("y=[a, # first\n b]", "y = [a, c]", "y=[a, # first\n c]"),
        ("x = (a +\n b)", "x = a + b", "x = a + b"),
        ("return(a)", "return a", "return a"),
    ],
)
def test_a_changed_line_keeps_the_students_spelling(old, new, spelt):
    assert respelt(old, new) == spelt


@pytest.mark.parametrize(
    ("mark", "encoding", "ending"),
    [
        (b"", "utf-8", "\n"),
        (codecs.BOM_UTF8, "utf-8", "\r\n"),
        (b"", "cp1252", "\r"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "\r\n"),
    ],
)
@pytest.mark.parametrize("last", ["", "\n"])
def test_a_mended_file_keeps_its_encoding_and_line_ends(mark, encoding, ending, last):
    def saved(text):
        return mark + text.replace("\n", ending).encode(encoding)

    before, after = f"# café\nx = 1{last}", f"# café\nx = 2  # é\ny = 3{last}"
    assert encoded_like(saved(before), after) == saved(after)


def test_all_the_changes_give_the_right_solution_under_the_students_names():
    own = SourceLayout("def f(xs):\n t = 1\n for x in xs:\n  t *= x\n  print(t)\n return t").lines
    right = SourceLayout(
        "def f(items):\n total = 0\n for item in items:\n  if item:\n   total += item\n"
        " return round(total, ndigits=total)"
    ).lines
    changes = changes_between(own, renamed(as_new(right), own, {"f"}))
    assert source(levelled(applied(own, changes))) == (
        "def f(xs):\n t = 0\n for x in xs:\n  if x:\n   t += x\n return round(t, ndigits=t)"
    )
    assert source(applied(own, changes[:1])) == source(own).replace("t = 1", "t = 0")


def test_a_later_repair_names_the_lines_that_were_handed_in():
    numbering = Renumbering("a\nb\nc")
    assert numbering.hunks("a\nnew\nnewer\nb\nc") == (Hunk(1, (), ("new", "newer")),)
    assert numbering.hunks("a\nnew\nnewer\nb\nC") == (Hunk(3, ("c",), ("C",)),)
