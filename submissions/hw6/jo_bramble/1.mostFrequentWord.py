# WRITTEN BY (NAME & ANDREW ID): Jo Bramble (jbramble)
# 15-110 section: A

def make_word_list(text):
    word_list = []
    letters = []
    for character in list(text) + [" "]:
        if character.isalpha() == True:
            letters.append(character)
        elif character.isspace() == True and len(letters) != 0:
            word_list.append("".join(letters))
            letters = []
    return word_list

def mostFrequentWord(text):
    word_list = make_word_list(text.upper())
    word_list.sort()
    print("the words are", word_list[:5])
    return max(word_list, key=word_list.count)
