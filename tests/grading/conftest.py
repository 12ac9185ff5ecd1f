import pytest
from click.testing import CliRunner

from grader.cli.main import main


@pytest.fixture
def command(runner, monkeypatch):
    """Runs a command in this process, in the shared sandbox, which saves starting one each time."""

    monkeypatch.setattr(runner, "close", lambda: None)
    for module in ("grading.classroom", "grading.judging", "grading.planning"):
        monkeypatch.setattr(f"grader.{module}.Runner", lambda hidden: runner)

    def run(course, name, *arguments):
        jobs = ["--jobs", "1"] if name == "grade" else []
        return CliRunner().invoke(
            main, [name, "hw", *map(str, arguments), *jobs, "--course", str(course)]
        )

    return run
