"""The spec language as a JSON Schema, for editors."""

from grader.language import keys
from grader.spec.shapes import Schema


def json_schema() -> Schema:
    """One schema for `assignment.yaml` and for problem files, told apart by their keys."""
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "grader spec",
        "description": "An assignment.yaml, or one of the problem files that it lists.",
        "if": {"anyOf": [{"required": ["title"]}, {"required": ["problems"]}]},
        "then": keys.ASSIGNMENT.schema(),
        "else": keys.PROBLEM.schema(),
    }
