# Q3. Not graded: a guess that is both a non-word and the wrong length, and a goal that is outside
# the dictionary or repeats a letter.
file: hw4.py
parts:
  make_word_master:
    title: "Q3: the word master"
    points: 2
    call: make_word_master(make_word_from_string(goal))(make_word_from_string(guess))
    tests:
      - name: the handout's examples
        show: public
        weight: 0
        transcript: |
          >>> master = make_word_master(make_word_from_string('least'))
          >>> master(make_word_from_string('water'))
          3
          >>> master(make_word_from_string('player'))
          'Wrong number of letters.'
          >>> master(make_word_from_string('steel'))
          4
          >>> master(make_word_from_string('steal'))
          5
          >>> master(make_word_from_string('aaaaa'))
          'Not a valid word.'
          >>> master(make_word_from_string('least'))
          'Congratulations! You win!'
      - name: counting the letters in common
        weight: 2
        for: goal, guess in scored_guesses()
      - name: guesses that are too short, too long or just right
        for: goal, guess in wrong_lengths() + near_misses()
      - name: guesses in and out of the dictionary
        for: goal, guess in non_words() + near_misses()
      - name: the goal itself, and its letters in another order
        for: goal, guess in wins() + anagrams()
      - name: a goal from a string and a guess from a list
        call: make_word_master(make_word_from_string(goal))(make_word_from_list(guess))
        for: goal, guess in spelt(guesses_of_every_kind(), str, list)
      - name: a goal from a list and a guess from a string
        call: make_word_master(make_word_from_list(goal))(make_word_from_string(guess))
        for: goal, guess in spelt(guesses_of_every_kind(), list, str)
      - name: both words from lists
        call: make_word_master(make_word_from_list(goal))(make_word_from_list(guess))
        for: goal, guess in spelt(guesses_of_every_kind(), list, list)
      - name: two word masters, each asked many times
        transcript: |
          >>> first = make_word_master(make_word_from_string('play'))
          >>> second = make_word_master(make_word_from_list(['s', 't', 'o', 'n', 'e']))
          >>> first(make_word_from_string('clay'))
          3
          >>> second(make_word_from_string('notes'))
          5
          >>> first(make_word_from_string('clay'))
          3
          >>> first(make_word_from_string('stone'))
          'Wrong number of letters.'
          >>> second(make_word_from_string('sssss'))
          'Not a valid word.'
          >>> second(make_word_from_string('geese'))
          2
          >>> first(make_word_from_string('ball'))
          2
          >>> first(make_word_from_string('play'))
          'Congratulations! You win!'
          >>> second(make_word_from_string('notes'))
          5
          >>> second(make_word_from_string('stone'))
          'Congratulations! You win!'
      - name: counts for words from the whole dictionary
        show: secret
        for: goal, guess in dictionary_pairs(40)
