# file: 2.mastermindScore.py

def mastermindScore(code, guess):
    left = filter(lambda (a, b): a <> b, zip(code, guess))
    spare = map(lambda pair: pair[0], left)
    score = [4 - len(left), 0]
    for _, peg in left:
        if spare.count(peg):
            spare.remove(peg)
            score[1] += 1
    print "score:", score
    return score

assert mastermindScore([3, 4, 5, 6], [3, 3, 4, 6]) == [2, 1]
