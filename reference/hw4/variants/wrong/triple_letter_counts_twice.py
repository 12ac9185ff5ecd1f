# file: hw4.py
# fails: num_common_letters, make_word_master, compatible, filter_subsets


def num_common_letters(goal_word, guess):
    count = 0
    for letter in get_list(goal_word):
        times = get_list(guess).count(letter)
        count += times - 1 if times > 1 else times
    return count
