"""The sample students of the notebook assignment get the verdicts that their work deserves."""

import pytest

import grader


@pytest.fixture(scope="module")
def weather(repository):
    return grader.load_assignment("weather", course=repository)


@pytest.mark.parametrize(
    ("student", "right", "is_waiting"),
    [
        ("ada_quill", {"rain_by_town", "wettest", "draw_rain"}, True),
        ("bo_fennel", set(), True),
        ("cleo_marsh", {"rain_by_town"}, False),
    ],
)
def test_sample_students(weather, repository, student, right, is_waiting):
    result = grader.result_of(weather.grade(repository / "submissions/weather" / student))
    assert {part["id"] for part in result["parts"] if part["correct"]} == right
    assert (result["waiting"] == 2) == is_waiting


def test_a_bundle_names_what_the_notebook_imports(repository, tmp_path, run_grader):
    out = tmp_path / "bundle.zip"
    run = run_grader("package", "weather", "--for", "gradescope", "--out", out, cwd=repository)
    assert run.returncode == 0, run.stderr
    assert "need `matplotlib` and `pandas`" in " ".join(run.stdout.split())
