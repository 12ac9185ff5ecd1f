"""A bundle carries the variants that students' own tests are run on."""

import sys


def test_a_bundle_grades_all_three_kinds(repository, run_grader, tmp_path, gradescope):
    command = ("package", "parking", "--for", "gradescope", "--out", tmp_path / "gradescope")
    run_grader(*command, cwd=repository, check=True)
    with_pytest = tmp_path / "python"  # drops the -S that hides what setup.sh would install
    with_pytest.write_text(f'#!/bin/sh\nshift\nexec "{sys.executable}" "$@"\n', encoding="utf-8")
    with_pytest.chmod(0o755)
    gradescope.bundle, gradescope.python = tmp_path, with_pytest
    work = repository / "submissions/parking/basil_bumper"
    results = gradescope.grade({path.name: path.read_bytes() for path in work.glob("*.py")})
    assert results.get("score") == 13, gradescope.output
    assert "exactly 30 minutes" in str(results) and "math.ceil" not in str(results)
