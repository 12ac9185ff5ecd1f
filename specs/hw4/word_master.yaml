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
        hint: >-
          The goal itself wins. A guess of another length, or outside the dictionary, gets its
          message. Every other guess gets a count, even one with all of the goal's letters.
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
        hint: Only the goal itself wins. Its letters in another order get a count.
      - name: a goal from a string and a guess from a list
        call: make_word_master(make_word_from_string(goal))(make_word_from_list(guess))
        for: goal, guess in spelt(guesses_of_every_kind(), str, list)
        hint: &either_constructor >-
          A word is the same whichever constructor made it, so compare what a selector gives.
      - name: a goal from a list and a guess from a string
        call: make_word_master(make_word_from_list(goal))(make_word_from_string(guess))
        for: goal, guess in spelt(guesses_of_every_kind(), list, str)
        hint: *either_constructor
      - name: both words from lists
        call: make_word_master(make_word_from_list(goal))(make_word_from_list(guess))
        for: goal, guess in spelt(guesses_of_every_kind(), list, list)
      - name: two word masters, each asked many times
        hint: An answer depends only on the letters of the goal and of this guess.
        transcript: |
          >>> play_master = make_word_master(make_word_from_string('play'))
          >>> stone_master = make_word_master(make_word_from_list(['s', 't', 'o', 'n', 'e']))
          >>> play_master(make_word_from_string('clay'))
          3
          >>> stone_master(make_word_from_string('notes'))
          5
          >>> play_master(make_word_from_string('clay'))
          3
          >>> play_master(make_word_from_string('stone'))
          'Wrong number of letters.'
          >>> stone_master(make_word_from_string('sssss'))
          'Not a valid word.'
          >>> stone_master(make_word_from_string('geese'))
          2
          >>> play_master(make_word_from_string('ball'))
          2
          >>> play_master(make_word_from_string('play'))
          'Congratulations! You win!'
          >>> stone_master(make_word_from_string('notes'))
          5
          >>> stone_master(make_word_from_string('stone'))
          'Congratulations! You win!'
      - name: counts for words from the whole dictionary
        show: secret
        for: goal, guess in dictionary_pairs(40) + dictionary_pairs_by_pattern()
