"""A repair of a notebook is placed by cell, and by line within it."""

import re

from grader.repair.describe import Renumbering
from grader.repairs import Repair
from grader.reports.template_engine import environment
from grader.reports.view.files import Listings
from grader.reports.view.repairs import repair_view

TEXT = "# %% cell 1 [markdown]\n# Hello\n# %% cell 2\na = 1\nb = 2\n# %% cell 3\nc = 3\n"


def view_of(mended):
    repair = Repair("c", "lab.ipynb", Renumbering(TEXT).hunks(mended))
    return repair_view(repair, Listings({"lab.ipynb": TEXT}))


def test_the_diff_names_each_cell_once_and_counts_lines_within_it():
    view = view_of(TEXT.replace("b = 2", "b = 5").replace("c = 3", "c = 6"))
    page = environment().get_template("repair.html").module.diff(view.diff)
    words = " ".join(re.sub("<.*?>", " ", page).split())
    assert words == "Cell 2 2 - b = 2 + b = 5 Cell 3 1 - c = 3 + c = 6"


def test_code_before_a_cells_first_line_is_not_said_to_follow_it():
    assert view_of(TEXT.replace("c = 3", "d = 0\nc = 3")).message.startswith(
        "New code at the top of cell 3 makes"
    )
