import pytest

ADT = """\
def make_pair(text): return list(text)
def items(pair): return list(pair)
def is_known(pair): return pair == make_pair("ab")
"""
FIRST = "def first(pair):\n    return %s\n"
STARTS = "def starts(pair, text):\n    return %s\n"
CLEAN_FIRST, CLEAN_STARTS = FIRST % "items(pair)[0]", STARTS % "first(pair) == text[0]"


@pytest.fixture(scope="module")
def course(make_course):
    spec = """
    abstraction:
      points: 2
      functions: [first, starts]
      abstract:
        name: pair
        constructors: [make_pair(str)]
        selectors: [items]
        users: [first(pair), "starts(pair, str)", is_known(pair)]
        exempt: [is_known]
      tests:
        - {call: first(make_pair(text)), for: "text in ['ab', 'cd']"}
        - {call: "starts(make_pair(text), 'ax')", for: "text in ['ab', 'cd']"}
    """
    return make_course(spec, ADT + CLEAN_FIRST + CLEAN_STARTS)


def outcome(part):
    passed = [test.verdict == "passed" for test in part.tests]
    return passed, [(found.function, found.line) for found in part.violations]


@pytest.mark.parametrize(
    "misuse",
    [
        "pair[0]",
        "[*pair][0]",
        "items(pair)[len(pair) - 2]",
        "items(pair)[pair == 'x']",
        "items(pair)['z' in pair]",
        "items(pair)[pair in ['x']]",
        "pair.copy()[0]",
        "pair('first')",
        "(pair + [])[0]",
        "items(make_pair(pair))[0]",
        "items(make_pair(items(pair)))[0]",
        "items(items(pair))[0]",
        "str(pair)[2]",
        "items(pair)[0] if isinstance(pair, list) else None",
    ],
)
def test_misuse_is_placed_and_a_clean_caller_is_not_blamed(course, misuse):
    part = course.part(ADT + FIRST % misuse + CLEAN_STARTS)
    assert outcome(part) == ([False, True], [("first", 5)])


@pytest.mark.parametrize("misuse", ["first(pair) == first(text)", "is_known(items(pair))"])
def test_a_raw_value_is_blamed_on_whoever_passed_it(course, misuse):
    part = course.part(ADT + CLEAN_FIRST + STARTS % misuse)
    assert outcome(part) == ([True, False], [("starts", 7)])


def test_misuse_in_a_helper_costs_only_the_function_that_it_helps(course):
    work = ADT + FIRST % "peek(pair)" + CLEAN_STARTS + "def peek(pair):\n    return pair[0]\n"
    assert outcome(course.part(work)) == ([False, True], [("peek", 9)])


def test_a_helper_of_the_type_costs_only_the_function_that_borrows_it(course):
    adt = ADT.replace("return list(pair)", "return inside(pair)")
    work = adt + FIRST % "inside(pair)[0]" + STARTS % "items(pair)[0] == text[0]"
    work += "def inside(pair):\n    return list(pair)\n"
    assert outcome(course.part(work)) == ([False, True], [("inside", 9)])


@pytest.mark.parametrize("first", ["def first(pair):\n    'Your code'\n", FIRST % "'a'"])
def test_a_clean_caller_of_an_unwritten_function_keeps_its_points(course, first):
    assert outcome(course.part(ADT + first + CLEAN_STARTS)) == ([False, True], [])


def test_a_sealed_value_for_a_plain_parameter_is_blamed_on_the_caller(course):
    work = (
        ADT
        + FIRST % "[starts(pair, pair), items(pair)[0]][1]"
        + STARTS % "items(pair)[0] == text[0]"
    )
    assert outcome(course.part(work)) == ([False, True], [("first", 5)])


@pytest.mark.parametrize(
    "clean",
    [
        "print(pair) or items(pair)[0]",
        "items(pair)[0] if pair != None and pair else None",
        "[is_known(pair), items(pair)[0]][1]",
        "items(pair)[1]",
    ],
)
def test_clean_code_passes_even_with_wrong_answers(course, clean):
    assert outcome(course.part(ADT + FIRST % clean + CLEAN_STARTS)) == ([True, True], [])


def test_the_types_own_functions_may_call_one_another_and_be_aliases(course):
    adt = "def make_pair(text): return lambda: items(text)\nitems = list\ndef is_known(p): pass\n"
    adt = adt.replace("lambda: items(text)", "items(text)")
    assert outcome(course.part(adt + CLEAN_FIRST + CLEAN_STARTS)) == ([True, True], [])


@pytest.mark.parametrize(
    "starts", ["def starts(pair, text):\n    'Your code'\n", STARTS % "True", ""]
)
def test_a_function_that_is_unwritten_or_constant_earns_nothing(course, starts):
    assert outcome(course.part(ADT + CLEAN_FIRST + starts)) == ([True, False], [])
