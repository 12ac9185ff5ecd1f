# 15-110 Homework 6: the most frequent word
# Name: Pia Whistle
# AndrewID: pwhistle
# Section: B


def mostFrequentWord(text):
    """Return the most frequent word in text, in upper case.

    A tie goes to the word that is alphabetically first. Spaces and newlines separate words, and
    all other non-letters are dropped: "It's on its last legs" gives "ITS". The text may be large.

    Work in these steps, and do not use the split method:
      1. Put the text in upper case with text.upper().
      2. Turn it into a list of words with a well-named helper function of your own:
         "THIS IS FUN!" becomes ["THIS", "IS", "FUN"].
      3. Sort that list with its sort method.
      4. Count the runs of equal words.
    """
    pass
