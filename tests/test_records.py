from dataclasses import dataclass
from typing import Literal

import pytest

from grader.records import NewerFormat, Tagged, from_json, to_json


@dataclass(frozen=True)
class Shape(Tagged):
    name: str
    colour: Literal["red", "blue"] = "red"


@dataclass(frozen=True)
class Square(Shape):
    TAG = "square"
    side: int = 1


def test_each_variant_comes_back_as_itself():
    shapes = (Shape("a"), Square("b", side=2))
    assert to_json(shapes) == '[{"name":"a"},{"kind":"square","name":"b","side":2}]'
    assert from_json(tuple[Shape, ...], to_json(shapes)) == shapes


@pytest.mark.parametrize("more", ['"kind":"circle"', '"depth":3', '"colour":"green"'])
def test_what_a_later_release_added_is_told_from_damage(more):
    with pytest.raises(NewerFormat):
        from_json(Shape, f'{{"name":"a",{more}}}')


@pytest.mark.parametrize("text", ['{"name":3}', '{"nam":"a"}', "[]", '{"name":"a"'])
def test_damage_is_not_taken_for_a_later_release(text):
    with pytest.raises(ValueError) as raised:
        from_json(Shape, text)
    assert not isinstance(raised.value, NewerFormat)
