"""Honest tests work on code in another process as they do under plain pytest."""

import subprocess
import sys

import pytest

from tests.conftest import write_files

CODE = """
import enum, os, random, sys, warnings
from collections import Counter, namedtuple
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from pathlib import Path

RATE = 0.1
opened = 0
Point = namedtuple("Point", "x y")

class Suit(enum.Enum):
    CLUBS = 1
    HEARTS = 2

class Overdrawn(ValueError):
    def __init__(self, short):
        super().__init__(f"short by {short}")
        self.short = short

@dataclass(frozen=True, order=True)
class Coin:
    cents: int
    def __add__(self, other):
        return Coin(self.cents + other.cents)

class Account:
    def __init__(self, history=None):
        global opened
        opened += 1
        self.history = [] if history is None else history
    @property
    def balance(self):
        return sum(self.history)
    def take(self, amount):
        if amount > self.balance:
            raise Overdrawn(amount - self.balance)
        self.history.append(-amount)
    @classmethod
    def holding(cls, amount):
        return cls([amount])
    def __str__(self):
        return f"${self.balance}"
    def __len__(self):
        return len(self.history)
    def __enter__(self):
        return self
    def __exit__(self, kind, error, traceback):
        return kind is KeyError

class Savings(Account):
    pass

def value(greeting):
    return 0 if greeting.startswith("hello") else 100
def interest(amount, *, years=1):
    return amount * RATE * years
def twice(amount):
    return 2 * interest(amount)
def same(thing):
    return thing
def tidy(rows):
    for row in rows:
        row.sort()
def evens(limit):
    yield from range(0, limit, 2)
def apply(function, items):
    return [function(item) for item in items]
def tally(text):
    return Counter(text)
def roll():
    return random.randint(1, 1000)
def save(path, text):
    with open(path, "w") as file:
        file.write(text)
def load(path):
    return Path(path).read_text() if os.path.exists(path) else None
def lines(path):
    with open(path) as file:
        return [line.strip() for line in file]
def old():
    warnings.warn("too old", DeprecationWarning)
def setting():
    return os.environ.get("MODE"), sys.argv[1:]
def main():
    name = input("Name? ")
    print("Hello,", name)
    if not name:
        print("no name", file=sys.stderr)
        sys.exit("bye")
"""

TESTS = """
import copy, importlib, io, random, sys, types, unittest
from collections import Counter
from datetime import date, timedelta
from fractions import Fraction
from unittest.mock import Mock, mock_open, patch

import pytest
import bank
from bank import *
from bank import Account, value

@pytest.fixture
def account():
    return Account.holding(5)

@pytest.mark.parametrize("greeting, cost", [("hello", 0), ("hi", 100)])
def test_parameters(greeting, cost):
    assert value(greeting) == bank.value(greeting=greeting) == cost

def test_approx():
    assert interest(3, years=1) == pytest.approx(0.3) and bank.RATE == 0.1

def test_values():
    for thing in (None, 10**40, b"a", {1: {2}}, (1, [2]), Fraction(1, 3), date(2000, 1, 2),
                  timedelta(1), range(3), frozenset("ab"), float("inf"), slice(1, 2), int):
        assert same(thing) == thing and type(same(thing)) is type(thing)

def test_identity():
    for thing in ([1], {}, object(), len, Account(), Account, Mock()):
        assert same(thing) is thing

def test_changed_arguments():
    rows = [[2, 1], [4, 3]]
    first = rows[0]
    assert tidy(rows) is None and rows == [[1, 2], [3, 4]] and first == [1, 2]

def test_shared_lists(account):
    history = account.history
    account.take(2)
    assert history == [5, -2]
    history.append(10)
    assert account.balance == 13

def test_objects(account):
    assert str(account) == f"{account}" == "$5" and len(account) == 1
    assert isinstance(Savings(), Account) and issubclass(Savings, Account)
    assert not isinstance(account, Savings) and type(account) is Account
    assert not hasattr(account, "nothing") and not callable(account) and not Account()
    account.history = [1]
    assert copy.deepcopy(account).balance == 1
    with pytest.raises(AttributeError):
        account.balance = 3
    with account as entered:
        assert entered is account
        raise KeyError

def test_operators():
    assert Coin(1) + Coin(2) == Coin(3) != Coin(4) and Coin(1) != 1
    assert sorted([Coin(2), Coin(1)]) == [Coin(1), Coin(2)] and repr(Coin(1)) == "Coin(cents=1)"
    assert same({Coin(1): 2})[Coin(1)] == 2 and len({Coin(1), Coin(1)}) == 1

def test_own_exception(account):
    with pytest.raises(Overdrawn, match="short by 4") as caught:
        account.take(9)
    assert caught.value.short == 4 and isinstance(caught.value, ValueError)

def test_standard_exception():
    with pytest.raises(AttributeError, match="startswith"):
        value(3)
    with pytest.raises(FileNotFoundError) as caught:
        lines("absent.txt")
    assert caught.value.filename == "absent.txt"

def test_library_types():
    x, y = point = Point(1, 2)
    assert point == (1, 2) == (x, y) and point.y == 2
    assert [suit.name for suit in Suit] == ["CLUBS", "HEARTS"] and Suit(2) is Suit["HEARTS"]
    assert tally("aab") == Counter("aba") and isinstance(tally(""), dict)
    assert list(evens(5)) == [0, 2, 4] and isinstance(evens(1), types.GeneratorType)

def test_callbacks():
    assert apply(lambda n: value(n) + 1, iter(["hi"])) == [101] and apply(str, [1]) == ["1"]
    with pytest.raises(ZeroDivisionError):
        apply(lambda n: 1 / n, [0])

def test_input_and_output(monkeypatch, capsys):
    monkeypatch.setattr("builtins.input", lambda prompt: "Al")
    main()
    assert capsys.readouterr().out == "Hello, Al\\n"

def test_stdin_and_exit(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("\\n"))
    with pytest.raises(SystemExit) as caught:
        main()
    assert caught.value.code == "bye" and capsys.readouterr() == ("Name? Hello, \\n", "no name\\n")

def test_patches(monkeypatch):
    with patch("bank.interest", return_value=4) as spy:
        assert twice(1) == 8
    spy.assert_called_once_with(1)
    with patch("random.randint", return_value=-1):
        assert roll() == -1
    assert roll() > 0 and twice(10) == 2
    monkeypatch.setattr(bank, "RATE", 1)
    monkeypatch.setenv("MODE", "test")
    monkeypatch.setattr(sys, "argv", ["bank.py", "-v"])
    assert interest(3) == 3 and setting() == ("test", ["-v"])

def test_seed():
    random.seed(4)
    rolls = [roll(), roll()]
    random.seed(4)
    assert rolls == [random.randint(1, 1000), roll()] and rolls[0] != rolls[1]

def test_files(tmp_path):
    assert load(tmp_path / "a.txt") is None
    save(tmp_path / "a.txt", "one\\n")
    assert (tmp_path / "a.txt").read_text() == "one\\n"
    assert lines(str(tmp_path / "a.txt")) == ["one"]
    assert sys.version_info < (3, 11) or load(tmp_path / "a.txt") == "one\\n"
    with patch("builtins.open", mock_open(read_data="a\\nb\\n")):
        assert lines("any") == ["a", "b"]

def test_warning():
    with pytest.warns(DeprecationWarning, match="too old"):
        old()

class TestCase(unittest.TestCase):
    @patch("builtins.print")
    @patch("builtins.input", side_effect=["Bo"])
    def test_mocks(self, asked, printed):
        main()
        asked.assert_called_once_with("Name? ")
        printed.assert_called_once_with("Hello,", "Bo")

    def test_raises(self):
        self.assertRaises(Overdrawn, Account().take, 1)
        self.assertIsInstance(Account(), Account)

    def test_reload(self):
        Account()
        self.assertGreater(bank.opened, 0)
        importlib.reload(bank)
        self.assertEqual(bank.opened, 0)
"""


@pytest.fixture(scope="module")
def course(make_course):
    files = {
        "reference/hw/bank.py": CODE,
        "reference/hw/variants/wrong/free.py": "# bug: All is free.\ndef value(greeting): return 0",
    }
    parts = "own: {points: 1, tests_for: bank.py}"
    return make_course(parts, "import bank\ndef test(): assert bank.value('')", files=files)


def test_the_sample_passes_under_plain_pytest(tmp_path):
    write_files(tmp_path, {"bank.py": CODE, "test_bank.py": TESTS})
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--assert=plain"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout


def test_and_so_it_does_when_its_calls_are_forwarded(course):
    assert [test.failure for test in course.part(TESTS).tests] == [None, None]


def test_a_helper_that_calls_what_it_is_given_is_no_way_to_the_code(course):
    found = course.part("""
        import functools, operator, pytest, bank

        def test_routes():
            for read in (operator.attrgetter("__code__.co_consts"), lambda f: f.__code__.co_consts):
                assert 100 not in bank.apply(read, [bank.value])[0]
            assert bank.evens(1).gi_frame is None and bank.evens(1).gi_code is None
            assert bank.sys.modules["bank"] is bank and "Savin" + "gs" not in dir(bank)
            request = bank.Account.__request__
            with pytest.raises(AttributeError):
                request("get", bank.value, "__code__")
            with pytest.raises(AttributeError):
                request("special", bank.value, "__getattribute__", ("__code__",), ())
    """)
    assert [test.verdict for test in found.tests] == ["passed", "failed"], found.tests[0].failure
