# WRITTEN BY (NAME & ANDREW ID): Bo Fennel (bfennel)
# 15-110 section: N

import random

def mastermindScore(code, guess):
	exact = len([i for i in xrange(4) if code[i] == guess[i]])
	return [exact, sum([min(code.count(c), guess.count(c)) for c in xrange(7)]) - exact]

# makes up the code to be guessed
def mystery1A():
	return [random.randint(1, 6) for i in xrange(4)]

# reads one guess
def mystery1B():
	while True:
		try:
			return map(int, raw_input("Guess: "))[:4]
		except:
			print "Digits only"

# tells you how your guesses did
def mystery1C(a):
	for (b, c) in a:
		print b, c[0], "exact", c[1], "partial"

a = mystery1A()
b = []
while (b == [] or b[-1][0] <> a):
	c = mystery1B()
	b.append((c, mastermindScore(a, c)))
	mystery1C(b)
print "You win!"
