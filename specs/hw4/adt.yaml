# Q1. Not graded: the empty word, and whether a word shares its list with the caller.
file: hw4.py
parts:
  adt:
    title: "Q1: words"
    points: 2
    functions: [make_word_from_string, make_word_from_list, get_string, get_list]
    tests:
      - name: the handout's examples
        show: public
        weight: 0
        transcript: |
          >>> get_string(make_word_from_string('hello'))
          'hello'
          >>> get_list(make_word_from_string('hello'))
          ['h', 'e', 'l', 'l', 'o']
          >>> get_string(make_word_from_list(['w', 'o', 'r', 'l', 'd']))
          'world'
          >>> get_list(make_word_from_list(['w', 'o', 'r', 'l', 'd']))
          ['w', 'o', 'r', 'l', 'd']
      - name: get_string of a word made from a string
        call: get_string(make_word_from_string(s))
        for: s in spellings(str)
      - name: get_list of a word made from a string
        call: get_list(make_word_from_string(s))
        for: s in spellings(str)
      - name: get_string of a word made from a list
        call: get_string(make_word_from_list(lst))
        for: lst in spellings(list)
      - name: get_list of a word made from a list
        call: get_list(make_word_from_list(lst))
        for: lst in spellings(list)
      - name: several words, each read more than once
        transcript: |
          >>> stone = make_word_from_string('stone')
          >>> moon = make_word_from_list(['m', 'o', 'o', 'n'])
          >>> tree = make_word_from_string('tree')
          >>> bird = make_word_from_list(['b', 'i', 'r', 'd'])
          >>> get_string(stone), get_string(moon), get_string(tree), get_string(bird)
          ('stone', 'moon', 'tree', 'bird')
          >>> get_list(stone), get_list(moon)
          (['s', 't', 'o', 'n', 'e'], ['m', 'o', 'o', 'n'])
          >>> get_list(stone), get_list(moon)
          (['s', 't', 'o', 'n', 'e'], ['m', 'o', 'o', 'n'])
          >>> get_string(stone), get_string(moon)
          ('stone', 'moon')
