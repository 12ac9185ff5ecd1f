import re
from array import array
from pathlib import Path

from grader.values import registry
from grader.values.codec import decode, encode
from grader.values.compare import Options, difference, same
from grader.values.simpler import simpler
from grader.values.spoil import near

PAGE = Path(__file__).parents[2] / "docs/extending.md"


def test_the_manuals_value_type_works_in_full(request):
    section = PAGE.read_text(encoding="utf-8").partition("## Add a value type")[2]
    module, line = re.findall(r"```python\n(.*?)```", section, re.S)[:2]
    names = {}
    exec(module, names)
    (member,) = eval(line.strip(), names)
    registry.MEMBERS.insert(-2, member)
    request.addfinalizer(lambda: registry.MEMBERS.remove(member))

    expected, actual = (decode(encode(array("d", [1.0, last]))) for last in (2.0, 2.01))
    assert same(expected, actual, tolerance=0.1)
    assert list(difference(expected, actual, Options()).steps()) == ["[1]"]
    assert next(near(expected)) == array("d", [1.0])
    assert next(simpler({"x": expected})) == {"x": array("d")}
