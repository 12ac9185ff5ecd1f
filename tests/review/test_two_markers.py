"""Two pages take random keys at once, and every save is checked against what was on screen."""

import random
import threading
from fractions import Fraction

import pytest

from grader.review.backend import Backend
from tests.marks.course import handin
from tests.review.marker import refocus, saved, settle

pytestmark = pytest.mark.slow

AUTHORS = {
    "It picks one.": ["ada", "bo", "cy"],
    "It sorts.": ["di", "eli"],
    **{f"Answer of {id}.": [id] for id in ("fay", "gus", "hal", "ivy")},
}
ANSWER_OF = {id: answer for answer, ids in AUTHORS.items() for id in ids}
MOVES = [*"012012asxuujjkkn", "comment", "comment", "points", "refocus"]
TURNS = 35

# Notes what was on screen as each key went down, and the answer that the page then turned to.
WATCH = """() => {
    window.pressed = [];
    addEventListener("keydown", (event) => pressed.push({
        key: event.key,
        field: event.target.matches("input") ? event.target.id : "",
        answer: document.getElementById("answer").textContent,
        points: document.getElementById("points").value,
        comment: document.getElementById("comment").value,
        offered: [...document.querySelectorAll("#reusable button")].map(
            (button) => [...button.childNodes].map((node) => node.textContent)),
    }), {capture: true});
    addEventListener("keydown", () => {
        pressed.at(-1).turnedTo = document.getElementById("answer").textContent;
    });
}"""


@pytest.fixture
def saves(course, monkeypatch):
    """Each save that the server accepted: its changes, and the rows before and after it."""
    accepted = []
    save, lock = Backend.save, threading.Lock()

    def recorded(backend, changes):
        with lock:
            before = saved(course)
            reply = save(backend, changes)
            accepted.append((changes, before, saved(course)))
            return reply

    monkeypatch.setattr(Backend, "save", recorded)
    return accepted


def play(page, move, turn):
    if move == "refocus":
        refocus(page)
    elif move == "comment":
        page.keyboard.type(f"c{turn}\n")
    elif move == "points":
        page.keyboard.type(f"p0.{turn}\n")
    else:
        page.keyboard.press(move)


def asks_for(press, answer, mark):
    """Whether, by the manual, this key gives this mark to this answer."""
    key, field = press["key"], press["field"]
    if key == "u" and not field:
        return press["turnedTo"] == answer
    if press["answer"] != answer:
        return False
    if field:
        return (field, key) == ("points", "Enter") and mark == (press["points"], press["comment"])
    meanings = {offer[0]: tuple(offer[1:]) for offer in press["offered"]}
    meanings |= {digit: (digit, press["comment"]) for digit in "012"} | {"x": None}
    return key in meanings and meanings[key] == mark


def check_sent(presses, requests):
    """Each request is asked for by a key of its own, in order, and is for all of its authors."""
    unused = iter(presses)
    for changes in requests:
        answer = ANSWER_OF[changes[0]["student"]]
        assert [change["student"] for change in changes] == AUTHORS[answer]
        nows = [change["now"] for change in changes]
        (mark,) = {now and (now["points"], now["comment"]) for now in nows}
        assert any(asks_for(press, answer, mark) for press in unused), (answer, mark)


def check_saved(changes, before, after):
    """A save replaces only the rows that the marker saw, and writes what was sent."""
    expected = dict(before)
    for change in changes:
        was, now = change.was, change.now
        assert expected.pop(change.student, None) == (was and (Fraction(was.points), was.comment))
        if now:
            expected[change.student] = (Fraction(now.points), now.comment)
    assert after == expected


def watch(page):
    """Gives the list to which the page's saves will be added, accepted or not."""
    requests = []

    def note(request):
        if request.url.endswith("/marks"):
            requests.append(request.post_data_json)

    page.on("request", note)
    page.evaluate(WATCH)
    return requests


def test_each_saved_row_is_on_the_answer_that_was_on_screen(
    course, page, second_page, review, saves
):
    second_page.goto(review(*(handin(id, answer=answer) for id, answer in ANSWER_OF.items())))
    second_page.locator("#answer").wait_for()
    requests = {each: watch(each) for each in (page, second_page)}
    chance = random.Random(12)
    for turn in range(TURNS):
        for each in requests:
            play(each, chance.choice(MOVES), 10 * turn + 1)
            if chance.random() < 0.4:
                settle(each)

    for each, sent in requests.items():
        settle(each)
        check_sent(each.evaluate("pressed"), sent)
    for save in saves:
        check_saved(*save)
    assert 5 <= len(saves) < sum(map(len, requests.values())), "some saved, and some refused"
