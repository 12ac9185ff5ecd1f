from contextlib import closing

import pytest

from grader.spec.course import locate
from grader.verify.context import VerifyContext
from grader.verify.fairness import check_fairness

STACK = "items = []\npush, pop = items.append, items.pop\ndef size(): return len(items)"
DIE = "import random\ndef roll(): return random.randrange(10**9)"
WORDS = "def cut(text): return text.split()\ndef count(text): return len(cut(text))"
COUNT = "tests: [{call: count(text), for: \"text in ['a b']\"}]"


@pytest.mark.parametrize(
    ("keys", "reference", "warning"),
    [
        ("tests: [call: push(1), call: pop()]", STACK, "`pop()` needs what an earlier test left"),
        ("tests: [call: push(1), call: size()]", STACK, "another answer for `size()` after"),
        ("tests: [call: push(1), {call: size(), setup: pass}]", STACK, ""),
        ("tests: [call: size(), call: push(1)]", STACK, ""),
        ("tests: [call: roll()]", DIE, "depends on the random seed"),
        ("tests: [call: LUCK]", f"{DIE}\nLUCK = roll()", "depends on the random seed"),
        ("tests: [{call: roll(), check: result >= 0}]", DIE, ""),
        (f"helpers: [returns: text.split()], {COUNT}", WORDS, "neither `ignore` nor `extra`"),
        (f"helpers: [{{returns: text.split(), ignore: []}}], {COUNT}", WORDS, ""),
    ],
)
def test_what_the_spec_leaves_unsaid_is_pointed_out(make_course, keys, reference, warning):
    course = make_course(f"work: {{points: 1, {keys}}}", reference)
    with closing(VerifyContext(locate("hw", course.root), course.plan)) as context:
        (finding,) = check_fairness(context, "work")
    assert finding.state == ("warning" if warning else "passed")
    assert warning in finding.message
