# file: hw4.py
# fails: abstraction


def compatible(guess, score, letter_list):
    return len({guess[i] for i in range(len(get_list(guess)))} & set(letter_list)) == score
