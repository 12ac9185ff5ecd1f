from click.testing import CliRunner

from grader.cli.main import main


def test_an_attempt_after_the_last_day_does_not_replace_a_late_one(course):
    course.edit(
        "specs/lab3/assignment.yaml", "late: reject", "late: 25% per day\nlate_until: 2 days"
    )
    download = course.root / "download"
    download.mkdir()
    for day in ("02", "09"):
        attempt = download / f"Lab 3_ada_attempt_2030-03-{day}-12-00-00_shop.py"
        attempt.write_text("def total(prices): return sum(prices)\n")
    done = CliRunner().invoke(
        main, ["grade", "lab3", str(download), "--course", str(course.root), "--jobs", "1"]
    )
    assert course.scores() == {"ada": "6"}
    assert "another attempt" not in done.stderr
