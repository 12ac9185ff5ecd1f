# Name: Cleo Marsh
# AndrewID: cmarsh
# Section: A

import re
from collections import Counter

tokenise = lambda text: re.findall(r"\S+", re.sub(r"[^A-Z\s]", "", text))


def mostFrequentWord(text: str) -> str:
    (words := tokenise(str.upper(text))).sort()
    [(winner, _)] = Counter(words).most_common(1)
    return winner
