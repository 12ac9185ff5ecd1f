# WRITTEN BY (NAME & ANDREW ID): Fay Lantern (flantern)
# 15-110 section: B

def mastermindScore(code, guess):
    result = [0, 0]
    for x in range(1, 7):
        result[1] += min(code.count(x), guess.count(x))
    for x in range(4):
        if code[x] == guess[x]:
            result[0] += 1
            result[1] -= 1
    return result
