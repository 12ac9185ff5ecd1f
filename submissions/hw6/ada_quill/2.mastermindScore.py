# WRITTEN BY (NAME & ANDREW ID): Ada Quill (aquill)
# 15-110 section: N

def mastermindScore(code, guess):
    exact = 0
    partial = 0
    codeUsed = [False, False, False, False]
    guessUsed = [False, False, False, False]
    for i in range(4):
        if code[i] == guess[i]:
            exact = exact + 1
            codeUsed[i] = True
            guessUsed[i] = True
    for i in range(4):
        for j in range(4):
            if not guessUsed[i] and not codeUsed[j] and guess[i] == code[j]:
                partial = partial + 1
                guessUsed[i] = True
                codeUsed[j] = True
    return [exact, partial]
