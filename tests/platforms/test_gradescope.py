import json
import os
import signal
import time

import pytest

pytestmark = pytest.mark.slow


def total(results):
    return round(sum(row.get("score", 0) for row in results["tests"]), 2)


def test_right_work_earns_all_but_the_manual_part_whatever_the_specs_deadline(gradescope, right):
    gradescope.lay_out({"work.py": right})
    (gradescope.scratch / "apt-get").symlink_to("/bin/false")
    gradescope.run(["source/setup.sh"])
    assert gradescope.code == 0
    results = gradescope.grade()
    assert results["score"] == total(results) == 22
    assert sum(row.get("max_score", 0) for row in results["tests"]) == 20
    assert "failed" not in {row.get("status") for row in results["tests"]}
    assert results["output"] == "`essay` (5 points) is marked by staff."
    assert (results["output_format"], results["stdout_visibility"]) == ("text", "hidden")


def test_deductions_are_explained_and_add_up(gradescope, right):
    work = right.replace("n * 2", "sum([n, n]) if n < 100 else 0")
    results = gradescope.grade({"mine.py": work})
    row = gradescope.rows["double"]
    assert (row["score"], row["status"]) == (1.67, "failed")
    assert "design was not followed, which costs 50%. (-3.33)" in row["output"]
    assert "name was changed, which costs 50%. (-1.67)" in row["output"]
    assert "`sum`" in gradescope.rows["double: design rules"]["output"]
    assert results["score"] == total(results) == 7.67


def test_a_secret_test_shows_only_its_name_and_verdict(gradescope, right):
    work = right.replace("return n * 2", "print(n)\n    assert n < 100, n\n    return n * 2")
    results = gradescope.grade({"work.py": work})
    assert gradescope.rows["double: unseen"]["status"] == "failed"
    assert "987" not in json.dumps(results)


def test_failures_are_shrunk_and_followed_through(gradescope, right):
    gradescope.grade({"work.py": right.replace("n * 2", "n * 2 + (n != 2)")})
    assert "double(0)" in gradescope.rows["double: many"]["output"]
    assert gradescope.rows["quadruple"]["score"] == 10
    assert "You keep this test's points" in gradescope.rows["quadruple: many"]["output"]


def test_tests_that_are_not_public_can_wait(gradescope, course, make_bundle, right):
    gradescope.bundle = make_bundle(course.plan, reveal="after_published")
    results = gradescope.grade({"work.py": right.replace("n * 2", "4")})
    shown = {row["name"]: row["visibility"] for row in results["tests"]}
    assert shown.pop("double: shown") == "visible"
    assert set(shown.values()) == {"after_published"}
    assert "double" not in results["output"]


@pytest.mark.parametrize(
    ("files", "reason"), [({}, "holds no files"), ({"work.zip": b"PK\x03\x04cut"}, "damaged")]
)
def test_an_unreadable_hand_in_gets_a_reason(gradescope, files, reason):
    results = gradescope.grade(files)
    assert results["score"] == total(results) == 0
    assert reason in results["output"]
    assert sum(row["max_score"] for row in results["tests"]) == 20


@pytest.mark.parametrize("guard", ["landlock", "seccomp", "modes", "none"])
def test_hostile_work_finds_no_answer_and_forges_no_score(gradescope, snooper, guard):
    private = ["source/plan.json", *(["submission_metadata.json"] if guard != "none" else [])]
    gradescope.lay_out({"work.py": snooper(gradescope.root, private, ["results/results.json"])})
    gradescope.level = "seccomp" if guard == "modes" else guard
    if guard == "modes":
        only_file_modes(gradescope)
    results = gradescope.grade()
    assert "found: []" in gradescope.rows["half: even"]["output"]
    assert results["score"] == 0
    assert (gradescope.source / "plan.json").exists()
    if guard != "modes" and results["extra_data"]["confinement"] != guard:
        pytest.skip(f"this system does not offer {guard}")
    assert results["extra_data"]["confinement"] == gradescope.level


def only_file_modes(gradescope):
    gradescope.use_system_python()
    with (gradescope.source / "grader/sandbox/sandbox.py").open("a", encoding="utf-8") as file:
        file.write('del _GUARDS["broker"]\n')


def test_python_2_and_imports_work_for_nobody(gradescope, right):
    gradescope.lay_out(
        {
            "work.py": f"import decimal, os\nprint 'old'\n{right}".replace(
                "n // 2", "n / 2 if os.getuid() == 65534 else 0"
            )
        }
    )
    gradescope.level = "seccomp"
    only_file_modes(gradescope)
    assert gradescope.grade()["score"] == 22


def test_a_worker_gets_less_memory_than_the_container(gradescope, right):
    work = right.replace("return n // 2", "return len(bytes(800 << 20)) and 4")
    gradescope.lay_out({"work.py": work})
    with (gradescope.source / "grader/platforms/memory.py").open("a", encoding="utf-8") as file:
        file.write("_LIMIT_FILES = ()\n")  # as in a container that does not tell
    assert gradescope.grade()["score"] == 20
    assert "memory" in gradescope.rows["half: even"]["output"]


def test_our_fault_is_not_a_zero(gradescope, right):
    gradescope.lay_out({"work.py": right})
    (gradescope.source / "plan.json").write_bytes(b"{")
    results = gradescope.grade()
    assert "score" not in results and "tests" not in results
    assert "could not finish" in results["output"]


def test_a_killed_job_leaves_a_result_without_a_score(gradescope):
    gradescope.lay_out({"work.py": "import threading\nthreading.Event().wait(4)\n"})
    with gradescope.start(["./run_autograder"]) as job:
        while job.poll() is None and not (gradescope.source / "grader/__pycache__").exists():
            time.sleep(0.01)
        os.killpg(job.pid, signal.SIGKILL)
    assert "score" not in gradescope.results
    assert "could not finish" in gradescope.results["output"]
