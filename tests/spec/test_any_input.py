"""Whatever the files hold, the loader gives an Assignment or a SpecError."""

import json
import random
from copy import deepcopy

import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from grader.errors import SpecError
from grader.language import keys
from grader.records import from_json, to_json
from grader.spec.model import AssignmentSpec
from grader.spec.shapes import Record

SEEDED = settings(
    max_examples=150,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
FILES = {
    "specs/hw/assignment.yaml": """\
title: T
problems: [a.yaml]
points: 4
due: 2030-10-15 22:00
timezone: Europe/Oslo
late: 10% per day
python: [3, 2]
limits: {seconds: 2}
header: {fields: {Name: 'Name: (.+)'}, cost: 5%}
""",
    "specs/hw/a.yaml": """\
file: [a.py]
sequence: note
parts:
  f:
    points: 2
    call: f(x)
    domain: x > 0
    follow_through: true
    unchanged: note
    forbid: [str.split, {use: import re, cost: note}]
    require: [{use: math.sqrt, before: sum, "on": x}]
    helpers: [g(x), {returns: x}]
    probe: x in ints(2)
    names: {vague: [foo]}
    tests:
      - &first {for: x in ints(9), show: public}
      - {<<: *first, name: two, input: "'a'", check: result}
      - transcript: |
          >>> f(1)
          Traceback (most recent call last):
          ValueError: no
  g:
    points: 1
    abstract: {name: p, constructors: [make(int)], selectors: [get], users: [g(p)]}
    tests: [{call: g(make(1))}]
  h: {points: 1, manual: {answer: comment, placeholder: todo}}
""",
}
RECORDS = [value for value in vars(keys).values() if isinstance(value, Record)]
RECORDS += keys.TEST.records.values()
KEYS = sorted({key for record in RECORDS for key in record.keys})
VALUES = [None, [], {}, [[]], [{}], "0", "-1", "true", "false", "note", "f(", "x", "x in y", "a.b"]
VALUES += ["secret", ">>> f", ">>> from a import *", "\0", "(?a)(?u)", "1" * 5000, "-" * 5000 + "1"]


def load_or_refuse(course):
    try:
        assignment = course.load()
    except SpecError as error:
        assert error.faults
        assert all(fault.place.line >= 1 and fault.cause for fault in error.faults)
        return False
    assert from_json(AssignmentSpec, to_json(assignment)) == assignment
    assert all(any(test.sources) for part in assignment.parts for test in part.tests)
    return True


def write_sound_files(course):
    for name, text in FILES.items():
        course.write(name, text)


def containers(tree):
    if isinstance(tree, dict | list) and tree:
        yield tree
        for child in tree.values() if isinstance(tree, dict) else tree:
            yield from containers(child)


@SEEDED
@given(st.binary() | st.text("ab:-[]{},&*!|>'\"#%?<\n\t ").map(str.encode))
def test_arbitrary_files(course, content):
    course.write("specs/hw/a.yaml", content)
    assert not load_or_refuse(course)


@SEEDED
@given(st.sampled_from(list(FILES)), st.randoms(use_true_random=True), st.text(max_size=3))
def test_slips_of_the_keyboard(course, name, chance, typed):
    write_sound_files(course)
    text = FILES[name]
    start = chance.randrange(len(text))
    course.write(name, (text[:start] + typed + text[start + chance.randrange(4) :]).encode())
    load_or_refuse(course)


def test_keys_and_values_in_the_wrong_places(course):
    chance = random.Random(1)
    sound = {name: json.dumps(yaml.safe_load(text)) for name, text in FILES.items()}
    outcomes = set()
    for _ in range(400):
        write_sound_files(course)
        (name,) = chance.choices(list(FILES), weights=(1, 4))
        tree = json.loads(sound[name])
        for _ in range(chance.randint(1, 3)):
            mutate(chance.choice(list(containers(tree))), chance)
        course.write(name, json.dumps(tree))
        outcomes.add(load_or_refuse(course))
    assert outcomes == {True, False}


def mutate(container, chance):
    value = deepcopy(chance.choice(VALUES))
    key = chance.choice(list(container) if isinstance(container, dict) else range(len(container)))
    match chance.randrange(3):
        case 0:
            del container[key]
        case 1 if isinstance(container, dict):
            container[chance.choice(KEYS)] = chance.choice([value, deepcopy(container[key])])
        case _:
            container[key] = value
