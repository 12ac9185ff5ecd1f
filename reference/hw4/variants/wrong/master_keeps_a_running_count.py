# file: hw4.py
# fails: make_word_master, game


def make_word_master(goal_word):
    total = 0

    def word_master(guess):
        nonlocal total
        if len(get_string(guess)) != len(get_string(goal_word)):
            return bad_num_letters
        if not is_valid_guess(guess):
            return not_a_word
        if get_string(guess) == get_string(goal_word):
            return win_message
        total += num_common_letters(goal_word, guess)
        return total

    return word_master
