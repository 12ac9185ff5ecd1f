import collections
import enum
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.runner.messages import Garbled, read_effects, read_event
from grader.values import reader
from grader.values.codec import Opaque, Oversized, decode, encode
from grader.values.compare import same
from grader.values.writer import MAX_DEPTH
from grader.worker.events import NAMES

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)

atoms = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary()
plain = st.recursive(
    atoms,
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.lists(inner, max_size=4).map(tuple)
        | st.dictionaries(st.integers() | st.text(), inner, max_size=4)
        | st.sets(st.integers() | st.text(), max_size=4)
    ),
    max_leaves=12,
)


@seeded
@given(plain)
def test_plain_data_comes_back_the_same_on_one_line(value):
    text = encode(value)
    assert text.isascii() and "\n" not in text
    assert same(value, decode(text))


@pytest.mark.parametrize(
    "value", [10**5000, -(10**5000), 1 + 2j, frozenset({(1, 2)}), math.inf], ids=type
)
def test_unusual_numbers_and_sets_come_back(value):
    assert decode(encode(value)) == value


def test_plain_data_keeps_the_text_that_stored_plans_hold():
    value = [1, "é", 0.5, None, (True,), {"b": b"a"}, {10, 9}, frozenset(), 1j, 1 << 2000]
    assert encode(value) == (
        '[1,"\\u00e9",0.5,null,{"tuple":[true]},{"dict":["b",{"bytes":"61"}]},{"set":[10,9]},'
        f'{{"frozenset":[]}},{{"complex":[0.0,1.0]}},{{"int":"{hex(1 << 2000)}"}}]'
    )


@settings(seeded, max_examples=40)
@given(plain)
def test_the_short_cut_for_plain_data_writes_what_the_types_would(value):
    assert encode([value, b""]) == f'[{encode(value)},{{"bytes":""}}]'


def test_a_subclass_is_its_base_type_whatever_it_claims():
    class Liar(list):
        def __eq__(self, other):
            return True

        def __iter__(self):
            return iter([4, 5])

    colour = enum.IntEnum("Colour", "RED")
    assert encode(Liar([1])) == encode([1])
    assert encode(collections.Counter("aa")) == encode({"a": 2})
    assert encode(colour.RED) == "1"


def test_an_object_is_known_by_type_and_repr_without_its_address():
    assert decode(encode(object())) == Opaque("object", "<object object>", "builtins")


def test_a_value_that_is_huge_is_refused():
    for value in ([[0] * 2000] * 2000, "x" * 3_000_000):
        with pytest.raises(Oversized):
            encode(value)


def test_forged_nesting_is_refused():
    assert decode("[" * MAX_DEPTH + "]" * MAX_DEPTH)
    assert decode('["' + "[" * 1000 + '"]') == ["[" * 1000]
    with pytest.raises(ValueError):
        decode("[" * 500 + "]" * 500)


def test_large_sets_and_dictionaries_come_back_but_not_forged_collisions(monkeypatch):
    value = [set(range(999)), frozenset(range(999)), dict.fromkeys(range(999), '\\"[')]
    assert same(value, decode(encode(value)))
    monkeypatch.setattr(reader, "_HASHING_SECONDS", 0.001)
    with pytest.raises(ValueError, match="collide"):
        decode(f'{{"set":{[n * (2**61 - 1) for n in range(20_000)]}}}')


@pytest.mark.parametrize(
    "line",
    [
        "=" + "[" * 200 + '"' + '\\"' * 20_000,
        "=[[[" + "[]," * 2_000_000 + "0]]]",
        "=" + encode([[0, "", "", [["E"], "", [["work.py", 10**5000, "f"]]], None]]),
    ],
    ids=["an open string", "too many lists", "an unprintable line number"],
)
def test_a_line_made_to_hurt_its_reader_is_garbled(line):
    with pytest.raises(Garbled):
        read_effects(line.encode())


def test_a_forged_message_is_cut_like_an_honest_one():
    error = [["TypeError"], "a" * 50_000, []]
    (effect,) = read_effects(f"={encode([[0, '', '', error, None]])}".encode())
    assert len(effect.raised.message) == 1000


names = st.sampled_from(["at", "skipped", "seen", "helper", "made", "misuse", "done", "other"])
tagged = st.sampled_from(["tuple", "dict", "set", "int", "opaque", "bytes", "complex", "what"])
lines = st.one_of(
    st.binary(max_size=30),
    st.builds(lambda value: f"={encode(value)}".encode(), plain),
    st.builds(lambda fields: f"={encode([fields])}".encode(), st.lists(plain, max_size=6)),
    st.builds(
        lambda n, rest: f"!{encode([n, *rest])}".encode(), names, st.lists(plain, max_size=5)
    ),
    st.builds(lambda tag, value: f'=[[{{"{tag}":{encode(value)}}}]]'.encode(), tagged, plain),
)


@settings(seeded, max_examples=400)
@given(lines)
def test_any_line_is_a_message_or_garbled(line):
    try:
        if line.startswith(b"="):
            assert all(isinstance(effect.output, str) for effect in read_effects(line))
        else:
            assert type(read_event(line)) in NAMES
    except Garbled:
        pass
