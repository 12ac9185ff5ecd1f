import socket
from dataclasses import replace
from fractions import Fraction

import pytest
from click.testing import CliRunner

from grader import findings
from grader.cli.main import main
from grader.review.app import create_app, home
from grader.review.backend import Backend
from grader.review.server import listen
from tests.marks.course import handin

TOKEN = "the-secret"
ROOT = home(TOKEN)
OURS = {"Origin": "http://localhost"}


@pytest.fixture
def stranger(course):
    course.grade(handin("ada"), handin("bo", right=False))
    return create_app(Backend(course.location), TOKEN).test_client()


@pytest.fixture
def client(stranger):
    stranger.get(f"{ROOT}?token={TOKEN}").close()
    return stranger


def change(student="ada", part="puzzle", action="mark", was=None, **now):
    return {"student": student, "part": part, "action": action, "was": was, "now": now or None}


def post(client, *changes, headers=OURS):
    return client.post(f"{ROOT}marks", json=changes, headers=headers)


@pytest.mark.parametrize(
    "path", ["", "?token=é", "class", "sources?student=ada", "report?student=ada", "static/main.js"]
)
def test_nothing_is_served_without_the_secret(stranger, path):
    assert stranger.get(ROOT + path).status_code == 403


def test_nothing_is_saved_without_the_secret(course, stranger):
    assert post(stranger, change(points="2")).status_code == 403
    assert not course.marks.exists()


@pytest.mark.parametrize("origin", [None, "null", "http://other.test", "http://localhost:81"])
def test_another_site_cannot_post_even_with_the_cookie(course, client, origin):
    headers = {"Origin": origin} if origin else {}
    assert post(client, change(points="2"), headers=headers).status_code == 403
    assert not course.marks.exists()


@pytest.mark.parametrize("host", ["other.test", "localhost.other.test", "[", "a@localhost"])
def test_another_host_name_is_refused_even_with_the_secret(client, host):
    response = client.get(f"{ROOT}class?token={TOKEN}", environ_overrides={"HTTP_HOST": host})
    assert response.status_code == 403


def test_the_browser_is_told_to_keep_the_page_to_itself(stranger):
    with stranger.get(f"{ROOT}?token={TOKEN}") as response:
        headers = response.headers
    assert {"HttpOnly", "SameSite=Strict", f"Path={ROOT}"} <= set(headers["Set-Cookie"].split("; "))
    assert "script-src 'self';" in headers["Content-Security-Policy"]
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
    report = stranger.get(f"{ROOT}report?student=ada")
    assert report.headers["Content-Security-Policy"].startswith("sandbox;")


def test_it_listens_on_loopback_with_a_new_secret_each_time(course):
    (one, first), (other, second) = (
        listen(Backend(course.location)),
        listen(Backend(course.location)),
    )
    with one, other:
        assert one.socket.getsockname()[0] == "127.0.0.1"
        assert first.partition("token=")[2] != second.partition("token=")[2]


def test_a_busy_port_and_an_ungraded_class_are_explained(course):
    command = ["review", "lab3", "--course", str(course.root), "--no-browser", "--port"]
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command.append(str(taken.getsockname()[1]))
        ungraded = CliRunner().invoke(main, command)
        course.grade(handin("ada"))
        busy = CliRunner().invoke(main, command)
    assert (ungraded.exit_code, busy.exit_code) == (2, 2)
    assert "No graded class" in ungraded.stderr
    assert "Leave out --port" in busy.stderr


def test_a_question_comes_with_its_model_answer(client):
    parts = {part["id"]: part for part in client.get(f"{ROOT}class").json["parts"]}
    assert parts["puzzle"]["manual"]["model"] == "Finds the dearest item."


def test_a_save_updates_every_output(course, client):
    reply = post(client, change(points="1,5"), change("bo", points="2"))
    assert [student["score"] for student in reply.json["students"]] == [9.5, 2]
    assert (course.scores(), course.result("bo")["score"]) == ({"ada": "9.5", "bo": "2"}, 2)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (change("bo", points="3"), "out of range"),
        (change("bo", "total", "override", points="3"), "needs a reason"),
        (change("bo", "", "extend", time="Friday"), "not a time"),
        (change("../bo", points="1"), "No student has the ID"),
        (change("bo", action="double", points="1"), "not a list of changes"),
    ],
)
def test_one_bad_change_stops_them_all(course, client, bad, cause):
    reply = post(client, change(points="2"), bad)
    assert (reply.status_code, cause in reply.text) == (400, True)
    assert not course.marks.exists()


def test_a_second_marker_cannot_overwrite_a_mark_unseen(course, client):
    post(client, change(points="2"))
    assert post(client, change(points="0")).status_code == 409
    assert course.scores()["ada"] == "10"
    post(client, change(was={"points": "2"}, points="0"))
    assert course.scores()["ada"] == "8"


def test_a_deduction_is_added_only_in_sight_of_the_others(course, client):
    first = {"points": "1", "comment": "No working."}
    second = change(part="total", action="deduct", points="2", comment="No tests.")
    post(client, change(part="total", action="deduct", **first))
    assert post(client, second).status_code == 409
    same_reason = change(part="total", action="deduct", **first) | {"beside": [first]}
    assert "has that reason" in post(client, same_reason).text
    post(client, second | {"beside": [first]})
    assert course.scores()["ada"] == "5"


def test_a_mark_on_an_answer_that_was_regraded_meanwhile_is_flagged(course, client):
    seen = client.get(f"{ROOT}class").json["students"][0]["parts"]["puzzle"]["work"]
    course.grade(handin("ada", answer="Something else."))
    (student,) = post(client, change(points="2", work=seen)).json["students"]
    assert student["marks"][0]["stale"]


def test_a_mark_is_kept_when_the_reports_cannot_be_written(course, client):
    (course.out / "grades.csv").unlink()
    (course.out / "grades.csv").mkdir()
    assert "The mark is saved" in post(client, change(points="2")).json["warning"]
    assert course.reopen().grade("ada").score == 10


def test_edits_by_hand_show_while_it_runs(course, client):
    course.type_marks("bo,puzzle,1")
    assert client.get(f"{ROOT}class").json["students"][1]["score"] == 1
    assert course.scores()["bo"] == "1"
    course.type_marks("bo,puzzle,7")
    assert "lab3.csv:2" in client.get(f"{ROOT}class").text


def test_a_part_that_asks_for_tests_is_told_in_bugs(course):
    spec = "file: test_shop.py\nparts: {own: {points: 2, tests_for: shop.py}}"
    (course.root / "specs/lab3/shop.yaml").write_text(spec, encoding="utf-8")
    verdicts = {"running your tests": "passed", "bug: one": "passed", "bug: two": "failed"}
    tests = tuple(
        findings.TestFindings(name, "graded", Fraction(1), verdicts[name]) for name in verdicts
    )
    found = findings.Findings((findings.PartFindings("own", "test_shop.py", tests=tests),))
    course.grade(replace(handin("ada"), findings=found))
    client = create_app(Backend(course.location), TOKEN).test_client()
    client.get(f"{ROOT}?token={TOKEN}").close()
    (ada,) = client.get(f"{ROOT}class").json["students"]
    assert ada["parts"]["own"]["outcome"] == "1 of 2 bugs caught"
