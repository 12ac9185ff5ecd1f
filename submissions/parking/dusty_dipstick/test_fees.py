import pytest
from fees import fee


def test_edges():
    assert [fee(30), fee(60), fee(600)] == [0, 2, 12]


def test_negative():
    with pytest.raises(ValueError, match="cannot be negative"):
        fee(-1)
