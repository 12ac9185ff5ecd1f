# file: hw4.py
# fails: num_common_letters, make_word_master, compatible, filter_subsets


def num_common_letters(goal_word, guess):
    count, previous = 0, None
    for letter in get_list(guess):
        if letter != previous and letter in get_list(goal_word):
            count += 1
        previous = letter
    return count
