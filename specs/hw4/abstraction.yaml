# Q7. The cases are there to reach every branch. Whether the answers are right is judged elsewhere.
file: hw4.py
parts:
  abstraction:
    title: "Q7: respecting the abstraction"
    points: 2
    functions: [num_common_letters, make_word_master, compatible, filter_subsets]
    abstract:
      name: word
      constructors: [make_word_from_string(str), make_word_from_list(list)]
      selectors: [get_string, get_list]
      users:
        - num_common_letters(word, word)
        - make_word_master(word)
        - compatible(word, int, list)
        - filter_subsets(word, int, list)
        - is_valid_guess(word)
        - is_valid_goal_word(word)
        - play_game(word)
      exempt: [is_valid_guess, is_valid_goal_word, choose_random_word, print_deductions, play_game]
    tests:
      - name: num_common_letters
        show: public
        call: >-
          num_common_letters(
          make_word_from_string(goal) if type(goal) is str else make_word_from_list(goal),
          make_word_from_string(guess) if type(guess) is str else make_word_from_list(guess))
        for: goal, guess in spelt_both_ways(PAIR_BRANCHES, words=2)
      - name: make_word_master
        show: public
        call: >-
          make_word_master(
          make_word_from_string(goal) if type(goal) is str else make_word_from_list(goal))(
          make_word_from_string(guess) if type(guess) is str else make_word_from_list(guess))
        for: goal, guess in spelt_both_ways(MASTER_BRANCHES, words=2)
      - name: compatible
        show: public
        call: >-
          compatible(
          make_word_from_string(guess) if type(guess) is str else make_word_from_list(guess),
          score, letter_list)
        for: guess, score, letter_list in spelt_both_ways(CLAIM_BRANCHES, words=1)
      - name: filter_subsets
        show: public
        # A `filter` or a generator uses the word only once its items are asked for.
        call: >-
          list(filter_subsets(
          make_word_from_string(guess) if type(guess) is str else make_word_from_list(guess),
          score, possible_subsets) or [])
        for: guess, score, possible_subsets in spelt_both_ways(FILTER_BRANCHES, words=1)
