# file: hw4.py
# Q2 drops repeats from its second word, and its callers give the guess first.


def num_common_letters(first, second):
    seen = []
    for letter in get_string(second):
        if letter in get_string(first) and letter not in seen:
            seen.append(letter)
    return len(seen)


def make_word_master(goal_word):
    return lambda guess: (
        win_message
        if get_string(guess) == get_string(goal_word)
        else bad_num_letters
        if len(get_string(guess)) != len(get_string(goal_word))
        else num_common_letters(guess, goal_word)
        if is_valid_guess(guess)
        else not_a_word
    )


def compatible(guess, score, letter_list):
    return score == num_common_letters(guess, make_word_from_string("".join(letter_list)))
