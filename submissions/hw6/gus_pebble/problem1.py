# WRITTEN BY (NAME & ANDREW ID): Gus Pebble (gpebble)
# 15-110 section: A

def helper(t):
    t = "".join([c for c in t if c.isalpha() or c in "\n "])
    return t.split()
def mostFrequentWord(t):
    l = helper(t.upper())
    l.sort()
    n = [l.count(w) for w in l]
    return l[n.index(max(n))]
