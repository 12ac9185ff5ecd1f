# file: hw4.py
# Plain loops. Only the goal is walked, so the order of the arguments matters.


def num_common_letters(goal_word, guess):
    count = 0
    for letter in get_list(goal_word):
        if letter in get_list(guess):
            count += 1
    return count


def make_word_master(goal_word):
    def master(guess):
        if not is_valid_guess(guess):
            answer = not_a_word
        elif len(get_list(guess)) != len(get_list(goal_word)):
            answer = bad_num_letters
        elif get_list(guess) == get_list(goal_word):
            answer = win_message
        else:
            answer = num_common_letters(goal_word, guess)
        return answer

    return master


def subsets(lst, n):
    partial = [[]]
    for item in lst:
        partial += [subset + [item] for subset in partial if len(subset) < n]
    return [subset for subset in partial if len(subset) == n]


def compatible(guess, score, letter_list):
    if num_common_letters(make_word_from_list(letter_list), guess) == score:
        return True
    return False


def filter_subsets(word, score, possible_subsets):
    kept = possible_subsets[:]
    position = 0
    while position < len(kept):
        if compatible(word, score, kept[position]):
            position += 1
        else:
            del kept[position]
    return kept


def make_deductions(possible_subsets, letters):
    present, absent = letters[:], letters[:]
    for subset in possible_subsets:
        for letter in letters:
            if letter in subset and letter in absent:
                absent.remove(letter)
            if letter not in subset and letter in present:
                present.remove(letter)
    return [present, absent]
