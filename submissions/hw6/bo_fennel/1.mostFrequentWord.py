# WRITTEN BY (NAME & ANDREW ID): Bo Fennel (bfennel)
# 15-110 section: N

import string

def getWordList(text):
	words = []
	word = ""
	for c in text:
		if (c in string.letters):
			word += c
		elif (c in string.whitespace):
			if (word <> ""): words += [word]
			word = ""
	if (word <> ""): words += [word]
	return words

def mostFrequentWord(text):
	words = getWordList(text.upper())
	words.sort()
	(best, most, i) = (None, None, 0)
	while (i < len(words)):
		j = i
		while (j < len(words) and words[j] == words[i]): j += 1
		if (j-i > most): (best, most) = (words[i], j-i)
		i = j
	return best

print "Testing mostFrequentWord...",
assert(mostFrequentWord("It's on its last legs") == "ITS")
print "Passed!"
