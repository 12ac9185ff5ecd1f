import html
import re
from xml.etree import ElementTree

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from grader.ci import github
from grader.ci.junit import junit_xml
from grader.ci.outcomes import Outcome
from grader.ci.publish import publish

PIECES = ["\n", "\n\n", "\r", "::", "##[", "%0A", ",", "</pre>", "<b>", "```", "![x](y)", "]]>"]
PIECES += ["\x00", "\x1b", "\ud800", "\uffff", "\u2028", "\x85", "&", "é", "a", "# "]
hostile = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)


def failed(text):
    return Outcome(text, text, "failed", text, text)


def rendered(markdown):
    return pytest.importorskip("markdown_it").MarkdownIt().render(markdown)


@pytest.fixture
def summary_file(monkeypatch, tmp_path):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
    return tmp_path / "summary.md"


def test_junit_has_totals_places_and_details(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    outcomes = [
        Outcome("mean", "empty", "failed", "Wrong.", "Wrong.\nCall | mean([])", "sam/a.py", 3),
        Outcome("mean", "empty", "passed"),
        Outcome("essay", "marked by staff", "skipped", "Later."),
    ]
    publish("Homework", outcomes, tmp_path / "new/results.xml")
    root = ElementTree.parse(tmp_path / "new/results.xml").getroot()
    totals = [[each.get(key) for key in ("name", "tests", "failures", "skipped")] for each in root]
    assert totals == [["mean", "2", "1", "0"], ["essay", "1", "0", "1"]]
    wrong, right, skipped = root.iter("testcase")
    assert (wrong.get("classname"), root[0].get("file")) == ("mean", "sam/a.py")
    assert wrong.find("failure").text == "Wrong.\nCall | mean([])\n\nAt sam/a.py:3"
    assert (right.get("name"), len(right)) == ("empty (2)", 0)
    assert skipped.find("skipped").get("message") == "Later."


def test_junit_has_only_the_schema_s_attributes_and_no_names_that_gitlab_would_merge():
    allowed = {
        "testsuites": {"name", "time", "tests", "failures", "errors"},
        "testsuite": {"name", "time", "tests", "failures", "errors", "skipped", "file"},
        "testcase": {"name", "time", "classname"},
        "failure": {"message"},
    }
    names = ["f(1)", "f(-1)", "f(1) (2)", "f(1)"]
    outcomes = [Outcome("mean", name, "failed", "No.", "", "a.py", 3) for name in names]
    root = ElementTree.fromstring(junit_xml("Homework", outcomes).encode())
    assert all(set(each.keys()) <= allowed[each.tag] for each in root.iter())
    assert len({re.sub(r"\W", "", case.get("name")) for case in root.iter("testcase")}) == 4


@seeded
@given(hostile)
def test_junit_is_well_formed_whatever_the_text(text):
    root = ElementTree.fromstring(junit_xml(text, [failed(text)]).encode())
    assert [each.tag for each in root.iter()] == ["testsuites", "testsuite", "testcase", "failure"]


def test_an_annotation_is_escaped_and_relative_to_the_workspace(monkeypatch, tmp_path):
    (tmp_path / "repo/deep").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "repo/deep")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path / "repo"))
    inside = Outcome("mean", "a, b", "failed", "x", "100%\nof %0A", "my,work.py", 7)
    outside = Outcome("mode", "c", "failed", "y", "", str(tmp_path / "work.py"), 2)
    assert github.annotations([inside, outside, Outcome("mean", "d", "passed")]) == [
        "::error file=deep/my%2Cwork.py,line=7,title=mean%3A a%2C b::100%25%0Aof %250A",
        "::error title=mode%3A c::y",
    ]


@seeded
@given(hostile)
@example("x" * 9000)
def test_an_annotation_is_one_command_whatever_the_text(text):
    (annotation,) = github.annotations([failed(text)])
    assert annotation.splitlines() == [annotation]
    assert re.fullmatch(r"::error title=[^:,]+::.{1,4096}", annotation)


def test_every_suite_is_annotated_before_the_limit_is_reached():
    many = [Outcome("first", f"t{n}", "failed", f"m{n}") for n in range(30)]
    alike = [Outcome("last", f"t{n}", "failed", "no file") for n in range(3)]
    annotations = github.annotations(many + alike)
    assert len(annotations) == 10
    assert [each for each in annotations if "last" in each] == ["::error title=last%3A t0::no file"]


@seeded
@given(hostile)
def test_text_makes_no_markup_in_the_summary(text):
    def tags(text):
        return re.findall(r"<(/?\w+)", rendered(github.summary(text, [failed(text)])))

    assert tags(text) == tags("plain")


def test_the_summary_keeps_the_text_as_it_was():
    text = "a\n\n<b>*c*</b> &amp;"
    page = rendered(github.summary("Homework", [failed(text)]))
    assert html.unescape(re.search("<pre>(.*)</pre>", page, re.S)[1]) == text


def test_summaries_of_one_step_stay_within_the_limit_together(summary_file):
    outcomes = [Outcome("mean", f"t{n}", "failed", "m", "é" * 4000) for n in range(100)]
    for _ in range(3):
        publish("Homework", outcomes, None)
    text = summary_file.read_text(encoding="utf-8")
    assert 900_000 < len(text.encode()) <= 1 << 20
    reported = text.count("<details>") + sum(map(int, re.findall(r"(\d+) more failure", text)))
    assert reported == 100 * text.count("<h2>")


def test_a_summary_that_cannot_be_written_is_only_a_warning(summary_file, capsys):
    summary_file.mkdir()
    publish("Homework", [failed("x")], None)
    assert "Cannot write the step summary" in capsys.readouterr().err


def test_nothing_is_printed_elsewhere(capsys):
    with github.commands_paused():
        publish("Homework", [failed("x")], None)
    assert capsys.readouterr() == ("", "")


def test_commands_resume_after_an_error(summary_file, capsys, obeyed):
    with pytest.raises(KeyError), github.commands_paused():
        print("a ##[error]forged")
        raise KeyError
    assert obeyed(capsys.readouterr().out) == []


def test_check_annotates_and_lets_no_student_give_a_command(
    summary_file, run_grader, course, sam, tmp_path, obeyed
):
    junit = tmp_path / "results.xml"
    run = run_grader("check", "hw", sam, "--junit", junit, cwd=course)
    assert run.returncode == 1, run.stderr
    assert "##[error]forged" in run.stdout.partition("::error file=")[0]
    places = [line.partition(",title=")[0] for line in obeyed(run.stdout + run.stderr)]
    start = "::error file=submissions/hw/sam/inner/work.py,line="
    assert places == [f"{start}{line}" for line in (1, 4, 8, 12, 1)]
    summary = summary_file.read_text(encoding="utf-8")
    assert "3 passed, 5 failed, 2 skipped" in summary
    assert "77731" not in run.stdout + summary + junit.read_text(encoding="utf-8")
