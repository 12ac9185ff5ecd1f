# WRITTEN BY (NAME & ANDREW ID): Dev Thistle (dthistle)
# 15-110 section: B

def listOfWords(s):
  L = []
  w = ''
  for ch in s.replace('\n', ' ') + ' ':
    if ch.isupper():
      w = w + ch
    if ch == ' ' and w != '':
      L = L + [w]
      w = ''
  return L

def mostFrequentWord(text):
  L = listOfWords(text.upper())
  L.sort()
  top = L[0]
  for w in L:
    if L.count(w) > L.count(top):
      top = w
  return top
