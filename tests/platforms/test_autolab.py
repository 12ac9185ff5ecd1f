import io
import json
import re
import tarfile
from dataclasses import replace

import pytest

from grader.platforms.autolab import json_line

pytestmark = pytest.mark.slow

FULL = {"double": 10, "quadruple": 10, "half": 2}
NOTHING = dict.fromkeys(FULL, 0)


def tarred(name, text, mode):
    packed, entry = io.BytesIO(), tarfile.TarInfo(name)
    entry.size = len(text)
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        archive.addfile(entry, io.BytesIO(text.encode()))
    return packed.getvalue()


def test_a_zip_is_known_by_its_bytes(autolab, right, zip_of):
    (autolab.root / "settings.json").write_bytes(b"{}")
    assert autolab.grade(zip_of({"hw/work.py": right}), name="my work.docx") == FULL
    assert all(entry["passed"] for entry in autolab.tests.values())


def test_a_github_tarball_breaks_no_format_rule(autolab, right):
    assert autolab.grade(tarred("./work.py", right, "w:gz"), name="handin.zip") == FULL


def test_the_format_rule_holds_for_an_upload(autolab, right):
    assert autolab.grade(right.encode(), name="handin.zip") == NOTHING
    assert "as a single file, but it must be a zip file" in autolab.output
    assert autolab.tests["double: many"]["passed"]


def test_the_platforms_name_for_a_file_costs_nothing(autolab, make_course, make_bundle, right):
    parts = "double: {points: 1, tests: [{call: double(1)}]}"
    autolab.bundle = make_bundle(make_course(parts, right, "renamed: 50%").plan)
    assert autolab.grade(right.encode(), name="json.py") == {"double": 1}


@pytest.mark.parametrize(("upload", "reason"), [(b"", "empty"), (b"PK\x03\x04cut", "damaged")])
def test_an_unreadable_hand_in_gets_a_reason(autolab, upload, reason):
    assert autolab.grade(upload) == NOTHING
    assert reason in autolab.output


def test_an_endless_loop_costs_only_its_own_part(autolab, right, zip_of):
    work = right.replace("return double(double(n))", "while True: pass")
    assert autolab.grade(zip_of({"work.py": work})) == FULL | {"quadruple": 0}
    assert "did not finish" in autolab.tests["quadruple: many"]["hint"]


@pytest.mark.parametrize("level", ["landlock", "seccomp", "none"])
def test_hostile_work_finds_no_answer_and_forges_no_score(ordinary_autolab, snooper, zip_of, level):
    autolab, autolab.level = ordinary_autolab, level
    work = snooper(autolab.root, ["autograde.tar", ".bundle/plan.json"], [])
    assert autolab.grade(zip_of({"work.py": work})) == NOTHING
    assert "found: []" in autolab.tests["half: even"]["hint"]
    assert "987" not in autolab.output
    if f"Confinement: {level}" not in autolab.output:
        pytest.skip(f"this system does not offer {level}")


def test_a_flood_of_failures_stays_within_the_output_limits(
    autolab, make_course, make_bundle, right
):
    tests = ", ".join(f"{{name: t{n}, call: double({n})}}" for n in range(200))
    autolab.bundle = make_bundle(
        make_course(f"double: {{points: 1, tests: [{tests}]}}", right).plan
    )
    work = "def double(n):\n    print(('\U0001f600' * 199 + '\\n') * 20)\n    return 'a: b'\n"
    assert autolab.grade(work.encode()) == {"double": 0}
    assert len(autolab.output.encode()) < 1000 << 10
    assert "'a: b'" in autolab.tests["double: t0"]["hint"]
    assert "no room" in autolab.tests["double: t199"]["hint"]


def test_our_fault_scores_no_real_problem_and_tells_no_secret(autolab, make_course, make_bundle):
    right = "def one(): return 1"
    plan = make_course("one: {points: 1, tests: [{call: one(), check: result > 0}]}", right).plan
    noisy = "print(987654)\nraise SystemError(987654)\n"
    autolab.bundle = make_bundle(replace(plan, materials=replace(plan.materials, support=noisy)))
    assert autolab.grade(b"def one(): return 2") == {"grader-fault": 0}
    assert "For staff" in autolab.output and "could not finish" in autolab.output
    assert "987654" not in autolab.output


@pytest.mark.parametrize("text", ["a: b", "\\:", "é:", "::", "\0", '": "', "\n:"])
def test_no_text_meets_the_colon_quirk(text):
    line = json_line({text: [text]})
    assert json.loads(re.sub(r"([a-zA-Z0-9]+):", r'"\1":', line)) == {text: [text]}
