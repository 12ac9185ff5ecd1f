# WRITTEN BY (NAME & ANDREW ID): Gus Pebble (gpebble)
# 15-110 section: A

def mastermindScore(c, g):
    c = c[:]
    g = g[:]
    for i in [3,2,1,0]:
        if c[i]==g[i]:
            del c[i]
            del g[i]
    e = 4-len(c)
    for x in g:
        if x in c: c.remove(x)
    return [e,4-e-len(c)]
