import os
import shutil
import subprocess

import pytest
import yaml
from click.testing import CliRunner

from grader.cli.main import COMMANDS, main

COURSE_WORKFLOW = "grader/ci/course-workflow.yml"


@pytest.mark.parametrize("workflow", [".github/workflows/ci.yml", COURSE_WORKFLOW])
def test_actionlint_accepts_the_workflow(repository, workflow):
    if not shutil.which("actionlint"):
        give_up = pytest.fail if os.environ.get("GRADER_REQUIRE_TOOLS") == "1" else pytest.skip
        give_up("actionlint is not on PATH. Install it, from conda-forge for one.")
    run = subprocess.run(
        ["actionlint", workflow], cwd=repository, capture_output=True, encoding="utf-8"
    )
    assert (run.returncode, run.stdout) == (0, "")


def test_a_course_workflow_with_no_source_says_what_to_set(repository):
    workflow = yaml.safe_load((repository / COURSE_WORKFLOW).read_text(encoding="utf-8"))
    install = next(step["run"] for step in workflow["jobs"]["verify"]["steps"] if "run" in step)
    environment = {**os.environ, **workflow["env"]}
    run = subprocess.run(
        ["bash", "-e", "-c", install], env=environment, capture_output=True, encoding="utf-8"
    )
    assert run.returncode == 1
    assert run.stdout.startswith("::error::Set GRADER_SOURCE")


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_has_an_example_of_its_command(command):
    result = CliRunner().invoke(main, [*command.split(), "--help"])
    assert result.exit_code == 0
    assert f"grader {command}" in result.output.partition("Example")[2]
