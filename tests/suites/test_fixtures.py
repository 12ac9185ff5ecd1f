"""A failure shows how the test's fixtures were made, where their text says so for certain."""

import pytest

from grader.feedback.assertions import step_at

CONFTEST = """
@pytest.fixture
def shop():
    "A shop with some tea."
    made = Shop()
    made.add('tea', 3)
    yield made
    made.close()
"""
MADE = "shop = Shop()\nshop.add('tea', 3)\n"


def call_of(fixtures, parameters, variables=None):
    source = f"{fixtures}\ndef test({parameters}):\n    assert sell({parameters}) == 0"
    step = step_at(source, source.count("\n") + 1, (CONFTEST,))
    return step.call_text(variables or {}, answer_only=True)


def test_a_fixture_of_conftest_is_written_out_up_to_its_value():
    assert call_of("", "shop") == f"{MADE}sell(shop)"


def test_a_fixture_comes_after_those_that_it_uses():
    till = "@pytest.fixture()\ndef till(shop):\n    return Till(shop)"
    assert call_of(till, "till, shop") == f"{MADE}till = Till(shop)\nsell(till, shop)"


def test_the_nearest_fixture_of_a_name_counts():
    shop = "@fixture\ndef shop():\n    return Stall()"
    assert call_of(shop, "shop") == "shop = Stall()\nsell(shop)"


def test_a_plain_value_is_shown_in_place_of_its_fixture():
    assert call_of("", "shop", {"shop": "[1]"}) == "sell([1])"


@pytest.mark.parametrize(
    "fixture",
    [
        "@pytest.fixture(scope='module')\ndef till():\n    return Till()",
        "@pytest.fixture\ndef till():\n    with Till() as made:\n        yield made",
        "@pytest.fixture\ndef till():\n    n = 1\n    return Till(n)",
        "def till():\n    return Till()",
    ],
)
def test_a_fixture_whose_text_could_mislead_is_left_out(fixture):
    assert call_of(fixture, "till, n", {"n": "5"}) == "sell(till, 5)"


def test_set_up_is_shown_as_far_as_the_test_uses_it():
    source = """class TestShop(TestCase):
    def setUp(self):
        self.maxDiff = None
        self.size = 3
        self.shop = Shop(self.size)
        self.shop.add('tea')
    def test(self):
        self.assertEqual(self.shop.count(), 1)"""
    assert step_at(source, 8).call_text({}, answer_only=True).split("\n") == [
        "self.size = 3",
        "self.shop = Shop(self.size)",
        "self.shop.add('tea')",
        "self.shop.count()",
    ]
