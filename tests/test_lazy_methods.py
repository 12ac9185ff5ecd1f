import dataclasses

import pytest

from grader import lazy_methods

SOURCE = """
@dataclass(frozen=True, order=True)
class Point:
    x: int
    tags: tuple = field(default_factory=tuple)

@dataclass(frozen=True)
class Labelled(Point):
    record: str = ""
"""


def test_records_behave_as_they_do_when_compiled_at_once(monkeypatch):
    monkeypatch.setattr(dataclasses, "_create_fn", lazy_methods._compile_method, raising=False)
    lazy_methods.install()
    names = vars(dataclasses) | {"__name__": "grader.errors"}
    exec(SOURCE, names)
    point, labelled = names["Point"], names["Labelled"]
    assert labelled(1, record="a") < labelled(2)
    assert {point(1), point(x=1), point(2)} == {point(2), point(1)}
    assert repr(dataclasses.replace(labelled(1), x=3)) == "Labelled(x=3, tags=(), record='')"
    with pytest.raises(dataclasses.FrozenInstanceError):
        point(1).x = 2
    with pytest.raises(TypeError, match=r"Point.__init__\(\) missing 1 required"):
        point()
