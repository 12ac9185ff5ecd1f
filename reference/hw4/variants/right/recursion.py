# file: hw4.py
# Recursion wherever a list is short, with words made along the way.


def num_common_letters(goal_word, guess):
    goal = get_string(goal_word)
    found = 1 if goal[0] in get_string(guess) else 0
    if len(goal) == 1:
        return found
    return found + num_common_letters(make_word_from_string(goal[1:]), guess)


def answer(goal_word, guess):
    goal, text = get_string(goal_word), get_string(guess)
    if len(text) < len(goal) or len(text) > len(goal):
        return bad_num_letters
    if text not in guesser_words:
        return not_a_word
    return win_message if text == goal else num_common_letters(goal_word, guess)


def make_word_master(goal_word):
    return lambda guess: answer(goal_word, guess)


def subsets(lst, n):
    if n == 0:
        return [[]]
    if not lst:
        return []
    return subsets(lst[1:], n) + [[lst[0]] + rest for rest in subsets(lst[1:], n - 1)]


def compatible(guess, score, letter_list):
    if not letter_list:
        return score == 0
    return compatible(guess, score - (letter_list[0] in get_list(guess)), letter_list[1:])


def filter_subsets(word, score, possible_subsets):
    if len(possible_subsets) <= 1:
        return [subset for subset in possible_subsets if compatible(word, score, subset)]
    middle = len(possible_subsets) // 2
    left = filter_subsets(word, score, possible_subsets[:middle])
    return left + filter_subsets(word, score, possible_subsets[middle:])


def make_deductions(possible_subsets, letters):
    if not letters:
        return [], []
    present, absent = make_deductions(possible_subsets, letters[1:])
    count = len([subset for subset in possible_subsets if letters[0] in subset])
    if count == len(possible_subsets):
        present.append(letters[0])
    if count == 0:
        absent.append(letters[0])
    return present, absent
