# WRITTEN BY (NAME & ANDREW ID): Quin Ladle (qladle)
# 15-110 section: C

def mastermindScore(code, guess):
    misses = [spot for spot in range(4) if code[spot] != guess[spot]]
    leftOver = [code[spot] for spot in misses]
    close = [spot for spot in misses if leftOver.count(guess[spot]) > 0]
    return [4 - len(misses), len(close)]
