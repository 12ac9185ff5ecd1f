"""Inputs and checks for hw4.

Inputs are plain strings and lists: each call makes its words with the student's own constructors.
Those that a report can show use hand-picked words, since a dictionary has offensive ones too.
"""

import random
import re
from functools import cache
from itertools import combinations, permutations, product
from string import ascii_lowercase

# Between them these have every letter of the alphabet.
GOALS = ["play", "quiz", "least", "fjord", "jumble", "vexing", "blanket", "watches"]
PLAIN_GUESSES = ["play", "quiz", "steal", "found", "vexing", "blanket"]
# A letter twice, together or apart; three or four times; two or three such letters.
REPEATING_GUESSES = ["cool", "noon", "steel", "geese", "banana", "assess", "alfalfa"]
OTHER_GUESSES = ["ball", "clay", "duck", "water", "level", "player", "bubble", "tableau", "jukebox"]
GUESSES = PLAIN_GUESSES + REPEATING_GUESSES + OTHER_GUESSES
# A word for each pattern of repeats among the dictionary's words of four and five letters, and for
# each in which a letter comes four times. A solution may refuse a guess that is not a word.
PATTERN_WORDS = [
    *("eels", "lull", "dodo", "away", "noon", "ally", "area", "data", "ball", "viii", "xxii"),
    *("xxix", "xxxi", "eerie", "llama", "oozed", "mamma", "daddy", "cocoa", "rarer", "amass"),
    *("aback", "array", "seeds", "error", "abbey", "fluff", "onion", "tests", "ahead", "level"),
    *("levee", "queue", "banal", "tweet", "gamma", "aloof", "alpha", "armor", "aided", "agree"),
    *("xviii", "xxiii", "xxvii", "xxxii", "xxxiv", "xxxix", "sasses", "muumuu", "assess"),
    *("gigging", "diddled", "muumuus", "teepees", "assists", "referee", "possess"),
]


@cache
def dictionary():
    return provided("validguesses.txt").split()


@cache
def known_words():
    return set(dictionary())


def has_repeats(items):
    return len(set(items)) < len(items)


def shuffled(items):
    return random.sample(list(items), len(items))


def repeat_patterns(length):
    """Every way in which letters can repeat, as `aab` and `aba`, but not also `bba`."""
    patterns = [""]
    for _ in range(length):
        patterns = [p + letter for p in patterns for letter in ascii_lowercase[: len(set(p)) + 1]]
    return [pattern for pattern in patterns if has_repeats(pattern)]


def sharing_in_every_way(guess):
    """For each choice among the guess's letters, a goal's letters that share just those."""
    own = sorted(set(guess))
    others = sorted(set(ascii_lowercase) - set(guess), reverse=True)
    return [
        shuffled([*shared, *others[: len(guess) - size]])
        for size in range(len(own) + 1)
        for shared in combinations(own, size)
    ]


def score_of(guess, letters):
    return len(set(guess) & set(letters))


def spelt(cases, *kinds):
    """The cases with their first values as `str` or `list`, to suit the constructors."""
    return [
        (*(kind(text) for kind, text in zip(kinds, case, strict=False)), *case[len(kinds) :])
        for case in cases
    ]


# Q1


def spellings(kind):
    edges = ["a", "z", "ab", "ba", "aa", "car", "aba", "hello", "world", "list", "string"]
    return [kind(text) for text in sorted({*edges, *GOALS, *GUESSES}, key=lambda s: (len(s), s))]


# Q2 and Q3: pairs of a goal and a guess


def scored_guesses():
    return [
        (goal, guess)
        for goal, guess in product(GOALS, GUESSES)
        if len(guess) == len(goal) and set(guess) != set(goal)
    ]


def wins():
    return [(goal, goal) for goal in GOALS]


def anagrams():
    return [
        ("stop", "pots"),
        ("salt", "slat"),
        ("least", "steal"),
        ("listen", "silent"),
        ("players", "parsley"),
    ]


def near_misses():
    """One letter is off: the first, the last or another."""
    return [("play", "clay"), ("play", "plan"), ("least", "leapt"), ("blanket", "blanked")]


def wrong_lengths():
    """Dictionary words, among them parts of the goal and longer words with just its letters."""
    return [
        ("play", "plays"),
        ("least", "east"),
        ("least", "player"),
        ("least", "duck"),
        ("salt", "stall"),
        ("least", "settle"),
        ("stop", "jukebox"),
        ("player", "play"),
        ("player", "players"),
        ("blanket", "blank"),
        ("blanket", "banana"),
    ]


def non_words():
    """Each is as long as its goal. Some have the goal's letters, or begin a real word."""
    return [
        ("play", "zzzz"),
        ("play", "yalp"),
        ("play", "plaz"),
        ("least", "aaaaa"),
        ("least", "tsael"),
        ("least", "bcdfg"),
        ("jumble", "jumblx"),
        ("blanket", "blankte"),
    ]


def guesses_of_every_kind():
    return (
        near_misses() + wins() + anagrams() + wrong_lengths() + non_words() + scored_guesses()[::3]
    )


def short_pairs():
    """Every guess of up to three of the letters a to d, at a rising and a jumbled goal."""
    goals = ["a", "ab", "ba", "abc", "cab"]
    return [(g, "".join(guess)) for g in goals for guess in product("abcd", repeat=len(g))]


def word_pairs():
    examples = [("car", "pet"), ("steal", "least"), ("steal", "steel"), ("steal", "thief")]
    pairs = examples + wins() + anagrams() + near_misses() + scored_guesses()
    return sorted(pairs, key=lambda pair: len(pair[0]))


def pairs_without_repeats():
    return [(goal, guess) for goal, guess in short_pairs() + word_pairs() if not has_repeats(guess)]


def pairs_with_repeats():
    pairs = [(goal, guess) for goal, guess in short_pairs() + word_pairs() if has_repeats(guess)]
    guesses = repeat_patterns(4) + repeat_patterns(5) + [w for w in PATTERN_WORDS if len(w) > 5]
    return pairs + [("".join(g), guess) for guess in guesses for g in sharing_in_every_way(guess)]


def edge_pairs():
    return [("a", "a"), ("a", "b"), ("ab", "ba"), ("ab", "aa"), *word_pairs()]


def dictionary_pairs(count):
    pairs = []
    for size in range(4, 8):
        words = [text for text in dictionary() if len(text) == size]
        goals = [text for text in words if not has_repeats(text)]
        pairs += [(random.choice(goals), random.choice(words)) for _ in range(count // 4)]
    return pairs


def dictionary_pairs_by_pattern():
    """For each pattern of repeats, the two goals that share most of its letters in other ways."""
    goals = [text for text in dictionary() if not has_repeats(text)]
    pairs = []
    for guess in PATTERN_WORDS:
        letters = frozenset(guess)
        by_shared = {letters.intersection(g): g for g in goals if len(g) == len(guess)}
        pairs += [
            (goal, guess)
            for goal in sorted(by_shared.values(), key=lambda g: -score_of(guess, g))[:2]
        ]
    return pairs


# Q4


def extreme_sizes():
    lists = [[], [0], ["a"], [0, 1], ["b", "a"], [0, 1, 2], [3, 1, 4, 2], list(range(6))]
    return [(lst, n) for lst in lists for n in range(len(lst) + 1) if n in (0, 1, len(lst))]


def middle_sizes(items):
    """Each start of `items`, with n from 2 to one short of its length.

    n stops at 5, which keeps an answer that tries every ordering quick.
    """
    lengths = range(3, len(items) + 1)
    return [(list(items[:length]), n) for length in lengths for n in range(2, min(length, 6))]


def is_subsets_input(lst, n):
    plain = all(type(item) is int for item in lst) or are_letters(lst)
    return plain and not has_repeats(lst) and 0 <= n <= len(lst)


# Q5: a guess, a score, and letters that the goal may have


def are_letters(items):
    return set(items) <= set(ascii_lowercase) and not has_repeats(items)


def letters_scoring(guess, score):
    """Letters in a random order, as many as the guess has, of which `score` are in the guess."""
    shared = random.sample(sorted(set(guess)), score)
    others = random.sample(sorted(set(ascii_lowercase) - set(guess)), len(guess) - score)
    return shuffled(shared + others)


def possible_scores(guess):
    return range(len(set(guess)) + 1)


def claims(guesses):
    """For each score that a guess can get, letters that give it, with every score claimed."""
    return [
        (guess, claimed, letter_list)
        for guess in guesses
        for letter_list in [letters_scoring(guess, score) for score in possible_scores(guess)]
        for claimed in range(len(guess) + 1)
    ]


def true_claims_by_pattern():
    return [
        (guess, score_of(guess, letters), letters)
        for guess in PATTERN_WORDS
        for letters in sharing_in_every_way(guess)
    ]


def claims_on_own_letters():
    return [
        (guess, claimed, list(letters))
        for guess in GOALS
        for letters in (guess, sorted(guess))
        for claimed in (len(guess), len(guess) - 1, 0)
    ]


def short_filters():
    """Every pattern of up to four subsets that fit or do not, by too low or too high a score."""
    fitting, unfitting = ["abcl", "lxpz", "amny", "yelk"], ["abcd", "alpq", "defg", "play"]
    return [
        ("play", 2, [list(choice) for choice in choices])
        for length in range(5)
        for choices in product(*zip(fitting[:length], unfitting, strict=False))
    ]


def long_filters(guesses):
    cases = []
    for guess in guesses:
        found = [letters_scoring(guess, score) for score in possible_scores(guess) for _ in "12"]
        if not has_repeats(guess):
            found.insert(0, list(guess))
        # The same letters in another order are the same subset.
        distinct = {frozenset(subset): subset for subset in reversed(found)}.values()
        cases += [(guess, score, shuffled(distinct)) for score in range(len(guess) + 1)]
    return cases


def filters_by_pattern():
    """Each subset is offered with its own score, so that any wrong count drops one."""
    cases = []
    for guess in PATTERN_WORDS:
        subsets = sharing_in_every_way(guess)
        for score in possible_scores(guess)[1:]:
            cases.append((guess, score, [s for s in subsets if score_of(guess, s) == score]))
    return cases


def is_filter_input(guess, score, possible_subsets):
    return (
        "".join(guess) in known_words()
        and all(len(letter) == 1 for letter in guess)
        and 0 <= score <= len(guess)
        and are_subsets(possible_subsets, len(guess))
    )


def are_subsets(family, size):
    well_formed = all(len(subset) == size and are_letters(subset) for subset in family)
    return well_formed and not has_repeats([frozenset(subset) for subset in family])


def filtered_into_new_list(result, expected):
    def unordered(family):
        return sorted(map(sorted, family))

    (kept, given), (right, original) = result, expected
    if not is_list_of(kept, list) or unordered(kept) != unordered(right):
        return f"filter_subsets should return {right}."
    if unordered(given) != unordered(original):
        return "filter_subsets changed the list that it was given. Build a new list instead."
    return True


def is_list_of(value, kind):
    return type(value) is list and all(type(item) is kind for item in value)


# Q6

ALPHABETS = ["zyxwvuts", "aeioubcdfg", ascii_lowercase]


def single_subsets():
    cases = [("a", "a"), ("a", "ab"), ("b", "ab"), ("ba", "ab"), ("ca", "abc"), ("play", "ylpaz")]
    return [([list(subset)], list(alphabet)) for subset, alphabet in cases]


def small_families():
    """Every ordering of two or three different subsets of abc that are of one size."""
    return [
        ([list(subset) for subset in family], list(alphabet))
        for alphabet in ("abc", "abcd")
        for count in (2, 3)
        for size in (1, 2)
        for family in permutations(combinations("abc", size), count)
    ]


def random_families(alphabets, sizes, counts, repeats):
    """Subsets around a shared core of letters, since wholly random ones seldom share any."""
    cases = []
    for alphabet, size, count, _ in product(alphabets, sizes, counts, range(repeats)):
        pool = shuffled(alphabet)
        core = [pool.pop() for _ in range(random.randrange(size))]
        pool = pool[: size - len(core) + random.randint(2, 4)]
        rests = list(combinations(pool, size - len(core)))
        family = [shuffled([*core, *rest]) for rest in shuffled(rests)[:count]]
        cases.append((family, list(alphabet)))
    return cases


def is_deductions_input(possible_subsets, alphabet):
    return (
        bool(possible_subsets and possible_subsets[0])
        and are_letters(alphabet)
        and are_subsets(possible_subsets, len(possible_subsets[0]))
        and all(set(subset) <= set(alphabet) for subset in possible_subsets)
    )


def same_deductions(result, expected):
    """Two lists of letters, in a tuple or a list. The letters may come in any order."""
    is_pair = type(result) in (tuple, list) and len(result) == 2
    if not is_pair or not all(is_list_of(half, str) for half in result):
        return "Return two lists of letters: those in every subset, then those in none."
    meanings = [
        "first list should hold the letters in every",
        "second list should hold those in no",
    ]
    for meaning, found, right in zip(meanings, result, expected, strict=True):
        if sorted(found) != sorted(right):
            return f"The {meaning} subset, once each: {right}."
    return True


# Q7: cases that reach every branch

FILTER_EXAMPLE = ("steel", 3, [list(s) for s in ["abels", "beltz", "steal", "blest", "pears"]])

PAIR_BRANCHES = [
    ("steal", "least"),
    ("steal", "steel"),
    ("play", "play"),
    ("car", "pet"),
    ("a", "a"),
]
MASTER_BRANCHES = [
    ("least", guess) for guess in ["water", "steel", "steal", "least", "player", "east", "aaaaa"]
]
CLAIM_BRANCHES = [
    ("steal", 5, list("least")),
    ("blanket", 6, list("abelnrt")),
    ("cool", 4, list("cold")),
    ("cool", 3, list("cold")),
    ("found", 1, list("defgh")),
    ("play", 4, list("play")),
    ("play", 0, list("duck")),
    ("play", 1, list("duck")),
]
FILTER_BRANCHES = [
    FILTER_EXAMPLE,
    ("play", 2, []),
    ("play", 2, [list("abcl")]),
    ("play", 2, [list("abcd")]),
    ("play", 4, [list("abcd"), list("play"), list("alpq")]),
    ("play", 0, [list("duck"), list("defg")]),
    ("noon", 1, [list("mnop"), list("abcd"), list("opqr")]),
]


def spelt_both_ways(cases, words):
    """The cases with their first `words` values as strings and as lists, in every combination."""
    return [case for kinds in product([str, list], repeat=words) for case in spelt(cases, *kinds)]


# The game


def game_went(output, scores, *, won):
    """The game said its lines in order, whatever else it printed between them."""
    win = "Congratulations! You win!"
    lines = ["Playing with a 4 letter word."]
    lines += [f"The word {guess} has {score} letters in common" for guess, score in scores]
    rest = re.sub(r"\s+", " ", output).replace(" 1 letter in", " 1 letters in")
    for line in [*lines, win] if won else lines:
        _, found, rest = rest.partition(line)
        if not found:
            return f'The game should have printed "{line}"'
    return won or win not in rest or "The game went on after q was typed."
