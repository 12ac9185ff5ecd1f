"""
Name: Remy Removed
Login: cs61a-rm

I took out the game, it kept starting when I ran the doctests.
"""


def make_word_from_string(s):
    return ('word', s)

def make_word_from_list(lst):
    return make_word_from_string(str.join('', lst))

def get_string(word):
    tag, text = word
    return text

def get_list(word):
    return list(get_string(word))

def num_common_letters(goal_word, guess):
    a, b = get_list(goal_word), get_list(guess)
    common = []
    i = 0
    while i < len(a):
        j = 0
        while j < len(b):
            if a[i] == b[j] and not (b[j] in common):
                common = common + [b[j]]
            j = j + 1
        i = i + 1
    return len(common)

known = open('validguesses.txt').read().split()

def make_word_master(goal_word):
    def f(guess):
        g, w = get_string(guess), get_string(goal_word)
        if len(g) != len(w): return "Wrong number of letters."
        if g not in known: return "Not a valid word."
        if g == w: return "Congratulations! You win!"
        return num_common_letters(goal_word, guess)
    return f

def subsets(lst, n):
    answer = []
    def build(start, so_far):
        if len(so_far) == n:
            answer.append(so_far)
            return
        for i in range(start, len(lst)):
            build(i + 1, so_far + [lst[i]])
    build(0, [])
    return answer

def compatible(guess, score, letter_list):
    hits = 0
    for ch in letter_list:
        if ch in get_string(guess):
            hits = hits + 1
    if hits == score:
        return True
    else:
        return False

def filter_subsets(word, score, possible_subsets):
    return [x for x in possible_subsets if compatible(word, score, x) == True]

def make_deductions(possible_subsets, letters):
    yes, no = set(letters), set(letters)
    for s in possible_subsets:
        yes &= set(s)
        no -= set(s)
    return [list(yes), list(no)]
