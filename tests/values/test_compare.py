import pytest

from grader.values.compare import same


@pytest.mark.parametrize(
    ("expected", "actual"),
    [(1, True), (1, 1.0), ([1], (1,)), ({1: 2}, {True: 2}), ({1}, {1.0}), ([[0]], [[False]])],
)
def test_equal_values_of_other_types_differ(expected, actual):
    assert expected == actual or list(expected) == list(actual)
    assert not same(expected, actual)


def test_floats_forgive_rounding_and_no_more():
    assert same(0.3, 0.1 + 0.2)
    assert same(0.0, 0.1 + 0.2 - 0.3)
    assert same(float("nan"), float("nan"))
    assert not same(100.0, 101.5)
    assert same([100.0], [101.5], tolerance=2)


def test_order_is_ignored_only_as_deep_as_asked():
    assert not same([[1, 2], [3]], [[3], [1, 2]])
    assert same([[1, 2], [3]], [[3], [1, 2]], "any")
    assert not same([[1, 2], [3]], [[3], [2, 1]], "any")
    assert same([[1, 2], [3]], [[3], [2, 1]], "any-nested")
    assert same([None, "a", 1, {"k": [1]}], [{"k": [1]}, 1, None, "a"], "any")


def test_repeats_count_in_any_order():
    assert not same([1, 1, 2], [1, 2, 2], "any")
