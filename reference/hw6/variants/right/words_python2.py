# file: 1.mostFrequentWord.py

import string

def makeWordList(s):
	result = []
	current = ''
	for i in xrange(len(s)):
		if s[i] in string.uppercase:
			current = current + s[i]
		elif s[i] in string.whitespace:
			if current <> '':
				result.append(current)
			current = ''
	if current <> '':
		result.append(current)
	return result

def mostFrequentWord(text):
	wordList = makeWordList(string.upper(text))
	wordList.sort()
	counts = map(wordList.count, wordList)
	return wordList[counts.index(max(counts))]

print "Testing mostFrequentWord...",
assert mostFrequentWord("It's on its last legs") == "ITS"
print "Passed!"
