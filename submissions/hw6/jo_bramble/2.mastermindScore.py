# WRITTEN BY (NAME & ANDREW ID): Jo Bramble (jbramble)
# 15-110 section: A

def mastermindScore(code, guess):
    exact_matches = 0
    all_matches = 0
    for place in range(4):
        if code[place] == guess[place]:
            exact_matches = exact_matches + 1
    for color in set(guess):
        all_matches = all_matches + min(code.count(color), guess.count(color))
    print([exact_matches, all_matches - exact_matches])

mastermindScore([3, 4, 5, 6], [3, 3, 4, 6])
