# file: hw4.py
# fails: abstraction


def filter_subsets(word, score, possible_subsets):
    guess = make_word_from_string(word)
    return [subset for subset in possible_subsets if compatible(guess, score, subset)]
