"""The loader, the JSON Schema and the reference page describe one language."""

import json
import re
import textwrap
from pathlib import Path

import jsonschema
import pytest
import yaml
from click.testing import CliRunner

from grader.cli.schema import command
from grader.errors import SpecError
from grader.language import keys
from grader.language.loader import load_assignment
from grader.language.schema import json_schema
from grader.rules.names import VAGUE_NAMES
from grader.spec.course import assignments, locate
from grader.spec.ready_made_inputs import READY_MADE

ROOT = Path(__file__).parents[2]
REFERENCE = (ROOT / "docs/spec-reference.md").read_text(encoding="utf-8")
VALIDATOR = jsonschema.Draft7Validator(json_schema())


class EditorLoader(yaml.SafeLoader):
    """Editors follow YAML 1.2, which has no dates and where `on` is a word."""


EditorLoader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)
EditorLoader.add_constructor(
    "tag:yaml.org,2002:bool",
    lambda _, node: {"true": True, "false": False}.get(node.value.lower(), node.value),
)


def schema_errors(folder):
    return [
        error.message
        for path in folder.glob("*.yaml")
        for error in VALIDATOR.iter_errors(yaml.load(path.read_bytes(), EditorLoader))
    ]


def loads(course):
    try:
        course.load()
    except SpecError:
        return False
    return True


def example(containing):
    (block,) = (b for b in re.findall(r"```yaml\n(.*?)```", REFERENCE, re.S) if containing in b)
    return block


def test_the_command_prints_a_valid_schema():
    schema = json.loads(CliRunner().invoke(command).output)
    jsonschema.Draft7Validator.check_schema(schema)
    assert schema == json_schema()
    assert "grader schema >" in CliRunner().invoke(command, ["--help"]).output


@pytest.mark.parametrize("name", assignments(ROOT))
def test_the_real_specs_load_and_fit(name):
    location = locate(name, ROOT)
    assert load_assignment(location).max_score > 0
    assert schema_errors(location.spec) == []


@pytest.mark.parametrize(
    ("key", "sound", "faulty"),
    [
        ("points", ["1", "1.0", "2/2"], ["-1", "one", "[1]", ""]),
        ("python", ["3", "[3, 2]"], ["4", "[]"]),
        ("late", ["reject", "5% per day"], ["5%", "never"]),
        ("due", ["2030-01-01", "2030-01-01 10:00"], ["[a]"]),
        ("unchanged", ["note", "false", "12.5%"], ["true", "12"]),
        ("limits", ["{}", "{steps: 1e6, seconds: 0.5}"], ["{steps: 0}", "{step: 1}", "3"]),
        ("archive", ["a.zip"], ["a.tar"]),
        ("header", ["{fields: {a: (.)}}"], ["{}", "{fields: {}}"]),
        ("unknown", [], ["1"]),
    ],
)
def test_the_schema_agrees_on_the_assignment(course, key, sound, faulty):
    for value in sound + faulty:
        course.write_assignment(f"{key}: {value}")
        assert loads(course) == (not schema_errors(course.root / "specs/hw")) == (value in sound)


@pytest.mark.parametrize(
    ("key", "sound", "faulty"),
    [
        ("title", ["12", "true"], ["[a]", ""]),
        ("bonus", ["true", "no"], ["1"]),
        ("order", ["any"], ["all"]),
        ("forbid", ["sum", "[]", "[sum, {use: max, cost: note}]"], ["[{cost: note}]", "[[sum]]"]),
        ("require", ["[{use: sum, on: [1]}]"], ["[{use: sum, after: max}]"]),
        ("names", ["note", "{vague: [a]}"], ["high", "[a]"]),
        ("helpers", ["g", "{call: g}", "[{returns: 1}]"], ["{name: g}"]),
        ("manual", ["false"], ["maybe", "{question: Why}"]),
    ],
)
def test_the_schema_agrees_on_a_part(course, key, sound, faulty):
    for value in sound + faulty:
        course.write_part(f"{key}: {value}\ntests: [{{call: f(1)}}]")
        assert loads(course) == (not schema_errors(course.root / "specs/hw")) == (value in sound)


def key_names(schema):
    if isinstance(schema, dict):
        yield from schema.get("properties", ())
        schema = list(schema.values())
    for inner in schema if isinstance(schema, list) else ():
        yield from key_names(inner)


def test_the_reference_names_every_key_input_and_vague_name():
    names = {*key_names(keys.ASSIGNMENT.schema()), *key_names(keys.PROBLEM.schema())}
    assert {"title", "transcript", "selectors", "before"} < names
    names |= {*READY_MADE, *VAGUE_NAMES}
    assert [name for name in names if not re.search(rf"`{name}[`(]", REFERENCE)] == []


def test_the_references_examples_load(course):
    course.write("reference/hw/digits.py", "")
    course.write("specs/hw/support.py", "def small_orders(): ...")
    course.write("specs/hw/assignment.yaml", example("title: Homework 1"))
    course.write("specs/hw/digits.yaml", example("digit_sum"))
    assert course.load().max_score == 10

    course.write_assignment("")
    rules = course.part(f"{example('forbid:')}call: f(table)\ntests: [{{name: one}}]")
    assert [rule.TAG for rule in rules.design.rules].count("helpers") == 5
    assert course.part(f"{example('abstract:')}tests: [{{call: scale(1)}}]").design.decides_tests
    for test in course.part(f"call: f()\ntests:\n{example('grids(')}").tests:
        assert len(list(eval(test.loop.source, dict(READY_MADE)))) > 10
    course.write(
        "specs/hw/a.yaml", f"file: a.py\nparts:\n{textwrap.indent(example('manual:'), ' ')}"
    )
    assert course.load().parts[0].manual.answer == "comment"
