"""`grader schema`: prints the JSON Schema of spec files."""

import json

import click

from grader.language.schema import json_schema


@click.command("schema")
def command() -> None:
    """Print a JSON Schema of spec files, for your editor.

    \b
    Example:
      grader schema > specs/schema.json

    \b
    Then start each YAML file of an assignment with this line:
      # yaml-language-server: $schema=../schema.json
    """
    click.echo(json.dumps(json_schema(), indent=2))
