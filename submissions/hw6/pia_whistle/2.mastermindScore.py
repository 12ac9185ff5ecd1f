# Name: Pia Whistle
# AndrewID: pwhistle
# Section: B

from cs110_helpers import checkEqual

def mastermindScore(code, guess):
    hits = filter(lambda i: code[i] == guess[i], range(4))
    both = reduce(lambda n, peg: n + min(code.count(peg), guess.count(peg)), set(code), 0)
    return [len(hits), both - len(hits)]

checkEqual(mastermindScore([3,4,5,6], [3,3,4,6]), [2,1])
print "done"
