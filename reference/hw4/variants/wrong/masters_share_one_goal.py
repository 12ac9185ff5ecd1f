# file: hw4.py
# fails: make_word_master


def make_word_master(word):
    global goal_word
    goal_word = word

    def word_master(guess):
        if len(get_string(guess)) != len(get_string(goal_word)):
            return bad_num_letters
        if not is_valid_guess(guess):
            return not_a_word
        if get_string(guess) == get_string(goal_word):
            return win_message
        return num_common_letters(goal_word, guess)

    return word_master
