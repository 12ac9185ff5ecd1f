"""Which mutants are made, and how they are told apart."""

import ast
import textwrap

import pytest

from grader.spec.course import Location
from grader.verify.equivalents import entry_for, equivalents_file, load_equivalents
from grader.verify.mutation import mutate

AWKWARD = '''
def f(é: int = 3, *rest) -> list[int]:
    """A docstring."""
    assert é > 0
    label = "é: #"; total = -é ** 2
    while (n := len(rest[1:é])) > 1 and not total:
        total += 1
        total += 1
        break
    if é in (1,
             2): return sum(x - 1 for x in rest if x)
    elif label.upper() == f"{é + 1}":
        raise ValueError("no")
    match é:
        case 1 if total < 2:
            return
    return lambda: [*rest, n][:]
'''


def mutants(source):
    text = textwrap.dedent(source)
    return list(mutate("work.py", text, "f", ast.parse(text).body[0]))


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("return a < b", "return a <= b"),
        ("return a < b", "return True"),
        ("return a and b", "return a or b"),
        ("return not a", "return a"),
        ("return a * (b + 1)", "return a * (b - 1)"),
        ("return a - b * 2", "return a - (b + 2)"),
        ("return a + 7", "return a + 8"),
        ("return range(a)", "return range(a - 1)"),
        ("return a[b:]", "return a[b + 1:]"),
        ("return g(a, b)", "return g(b, a)"),
        ("return len(set(a))", "return len(a)"),
        ("return min(a, b)", "return max(a, b)"),
        ("a.append(b)  # kept", "pass  # kept"),
    ],
)
def test_each_kind_of_mistake_is_made_in_the_authors_layout(line, wanted):
    assert f"def f(a, b):\n    {wanted}" in [m.text for m in mutants(f"def f(a, b):\n    {line}")]


def test_mutants_compile_and_differ_from_the_reference_and_each_other():
    made = mutants(AWKWARD)
    for mutant in made:
        compile(mutant.text, "mutant", "exec")
        compile(mutant.tripwire, "tripwire", "exec")
    shapes = {ast.dump(ast.parse(text)) for text in [AWKWARD, *(m.text for m in made)]}
    assert len(shapes) - 1 == len({mutant.change for mutant in made}) == len(made) > 40


def test_what_no_test_can_see_is_left_alone():
    for mutant in mutants(AWKWARD):
        assert '"""A docstring."""\n    assert é > 0' in mutant.text
        assert "ValueError" not in mutant.change.after


def test_changes_survive_reformatting():
    reformatted = f"# A new comment\n\n{ast.unparse(ast.parse(AWKWARD))}"
    assert [m.change for m in mutants(reformatted)] == [m.change for m in mutants(AWKWARD)]


def test_every_printed_entry_can_be_pasted(tmp_path):
    location = Location(tmp_path, tmp_path, tmp_path)
    changes = [mutant.change for mutant in mutants(AWKWARD)]
    path = equivalents_file(location)
    path.parent.mkdir()
    path.write_text("".join(f"{entry_for(c)} Why.\n" for c in changes), encoding="utf-8")
    assert list(load_equivalents(location)) == changes
