# WRITTEN BY (NAME & ANDREW ID): Bo Fennel (bfennel)
# 15-110 section: N

def mastermindScore(code, guess):
	codeLeft = range(7)
	guessLeft = range(7)
	for color in xrange(7):
		codeLeft[color] = guessLeft[color] = 0
	exact = 0
	for i in xrange(4):
		if (code[i] == guess[i]):
			exact += 1
		else:
			codeLeft[code[i]] += 1
			guessLeft[guess[i]] += 1
	return [exact, sum(map(min, codeLeft, guessLeft))]

print "Testing mastermindScore...",
assert(mastermindScore([3,4,5,6], [3,3,4,6]) == [2,1])
print "Passed!"
