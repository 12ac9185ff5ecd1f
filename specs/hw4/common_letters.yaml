# Q2. Not graded: words of different lengths, and a goal that repeats a letter.
file: hw4.py
parts:
  num_common_letters:
    title: "Q2: letters in common"
    points: 2
    call: num_common_letters(make_word_from_string(goal), make_word_from_string(guess))
    tests:
      - name: the handout's examples
        show: public
        weight: 0
        transcript: |
          >>> num_common_letters(make_word_from_string('steal'), make_word_from_string('least'))
          5
          >>> num_common_letters(make_word_from_string('steal'), make_word_from_list(['s', 't', 'e', 'e', 'l']))
          4
          >>> num_common_letters(make_word_from_list(['s', 't', 'e', 'a', 'l']), make_word_from_string('thief'))
          2
          >>> num_common_letters(make_word_from_list(['c', 'a', 'r']), make_word_from_list(['p', 'e', 't']))
          0
      - name: guesses with no repeated letter
        weight: 2
        for: goal, guess in pairs_without_repeats()
      - name: guesses that repeat a letter
        weight: 2
        for: goal, guess in pairs_with_repeats()
        hint: A shared letter counts once, however often the guess has it.
      - name: a goal from a string and a guess from a list
        call: num_common_letters(make_word_from_string(goal), make_word_from_list(guess))
        for: goal, guess in spelt(edge_pairs(), str, list)
      - name: a goal from a list and a guess from a string
        call: num_common_letters(make_word_from_list(goal), make_word_from_string(guess))
        for: goal, guess in spelt(edge_pairs(), list, str)
      - name: both words from lists
        call: num_common_letters(make_word_from_list(goal), make_word_from_list(guess))
        for: goal, guess in spelt(edge_pairs(), list, list)
      - name: words from the whole dictionary
        show: secret
        for: goal, guess in dictionary_pairs(120)
