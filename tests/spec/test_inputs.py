import random

import pytest

from grader.spec.ready_made_inputs import (
    READY_MADE,
    floats,
    grids,
    ints,
    lists,
    pairs,
    texts,
    words,
)


@pytest.fixture(autouse=True)
def seeded():
    random.seed(1)


@pytest.mark.parametrize(
    "source",
    [
        *("ints(N)", "floats(N)", "words(N)", "texts(N)", "lists(N)", "grids(N)"),
        *("pairs(N, range(50))", "texts(N, {'a', 'b', 'c'})"),
    ],
)
@pytest.mark.parametrize("count", [0, 1, 150])
def test_makers_give_the_count_without_repeats_and_follow_the_seed(source, count):
    values = eval(source, {**READY_MADE, "N": count})
    assert len(values) == len(set(map(repr, values))) == count
    random.seed(1)
    assert eval(source, {**READY_MADE, "N": count}) == values


def test_edges_come_first_and_then_the_smallest():
    numbers = ints(40, -5, 10**9)
    assert numbers[:8] == [0, 1, -1, 2, -4, -5, 10**9 - 1, 10**9]
    assert numbers[8:] == sorted(numbers[8:], key=abs)
    assert lists(6, "ab") == [[], ["a"], ["b"], ["a", "a"], ["a", "b"], ["b", "a"]]
    lengths = [len(items) for items in lists(60)[9:]]
    assert lengths == sorted(lengths)
    assert texts(2, ["to", "be"]) == ["", "to"]
    assert grids(1) == [[[0]]]


def test_a_small_domain_is_given_whole():
    assert sorted(ints(100, 3, 20)) == list(range(3, 21))
    assert sorted(words(100, 0, 2, "ab")) == ["", "a", "aa", "ab", "b", "ba", "bb"]
    assert len(pairs(100, "abc", range(3))) == 9
    assert lists(5, longest=0) == [[]]


def test_bounds_hold():
    assert all(type(x) is float and 0.123 <= x <= 2 for x in floats(100, 0.123, 2, places=1))
    assert {len(word) for word in words(100, 3, 4)} == {3, 4}
    assert {len(text.split()) for text in texts(50, shortest=2, longest=3)} == {2, 3}
    assert {(len(g), len(g[0])) for g in grids(50, rows=2, columns=[3, 5])} == {(2, 3), (2, 5)}
    assert all(len(grid) == len(grid[0]) for grid in grids(50, square=True))


def test_no_two_items_are_the_same_object():
    assert all(a is not b for a, b in pairs(9, [[1], [2]]))
    assert all(a is not b for a, b in lists(9, [[1]], 2, 2))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("ints(5, 9, 1)", "lower bound first"),
        ("lists(5, [])", "nothing to choose from"),
        ("lists(range(3))", "how many"),
        ("words(5, -1)", "length -1"),
    ],
)
def test_misuse_is_explained(source, cause):
    with pytest.raises(ValueError, match=cause):
        eval(source, dict(READY_MADE))
