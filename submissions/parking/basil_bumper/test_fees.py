import pytest
from fees import fee


def test_short():
    assert fee(10) == 0


def test_long():
    assert fee(90) == 4
    assert fee(1000) == 12


def test_negative():
    with pytest.raises(ValueError):
        fee(-10)
