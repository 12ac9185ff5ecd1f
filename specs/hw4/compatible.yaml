# Q5. Not graded: a guess that is not as long as the letter list.
file: hw4.py
parts:
  compatible:
    title: "Q5: could these be the goal's letters?"
    points: 1
    call: compatible(make_word_from_string(guess), score, letter_list)
    unchanged: note
    tests:
      - name: the handout's examples
        show: public
        weight: 0
        for: >-
          guess, score, letter_list in [
            ('steal', 5, list('least')),
            ('blanket', 6, list('abelnrt')),
            ('cool', 4, list('cold')),
            ('found', 1, list('defgh')),
          ]
      - name: guesses with no repeated letter
        for: guess, score, letter_list in claims(PLAIN_GUESSES)
      - name: guesses that repeat a letter
        for: guess, score, letter_list in claims(REPEATING_GUESSES) + true_claims_by_pattern()
        hint: A shared letter counts once, however often the guess has it.
      - name: the very letters of the guess
        for: guess, score, letter_list in claims_on_own_letters()
      - name: a guess made from a list
        call: compatible(make_word_from_list(guess), score, letter_list)
        for: guess, score, letter_list in spelt(claims(["play", "geese"]), list)

  filter_subsets:
    title: "Q5: keeping the compatible subsets"
    points: 1
    call: filter_subsets(make_word_from_string(guess), score, possible_subsets)
    order: any-nested
    domain: is_filter_input(guess, score, possible_subsets)
    helpers: [{call: compatible, cost: note}]
    probe: guess, score, possible_subsets in [FILTER_EXAMPLE]
    tests:
      # The one place where order counts. The second call defeats a constant.
      - name: the handout's example
        show: public
        order: fixed
        transcript: |
          >>> filter_subsets(make_word_from_string('steel'), 3, [['a', 'b', 'e', 'l', 's'], ['b', 'e', 'l', 't', 'z'], ['s', 't', 'e', 'a', 'l'], ['b', 'l', 'e', 's', 't'], ['p', 'e', 'a', 'r', 's']])
          [['a', 'b', 'e', 'l', 's'], ['b', 'e', 'l', 't', 'z']]
          >>> filter_subsets(make_word_from_string('duck'), 1, [['d', 'e', 'f', 'g'], ['c', 'd', 'e', 'f']])
          [['d', 'e', 'f', 'g']]
      - name: none, some or all of a few subsets
        for: guess, score, possible_subsets in short_filters()
      - name: every score, and longer words
        for: >-
          guess, score, possible_subsets in
          long_filters(["play", "steel", "banana", "blanket"]) + filters_by_pattern()
      - name: a word made from a list
        call: filter_subsets(make_word_from_list(guess), score, possible_subsets)
        for: guess, score, possible_subsets in spelt(long_filters(["noon", "least"]), list)
        domain: is_filter_input(guess, score, possible_subsets)
      - name: a new list, with the old one left as it was
        call: (filter_subsets(make_word_from_string(guess), score, possible_subsets), possible_subsets)
        for: guess, score, possible_subsets in short_filters()
        check: filtered_into_new_list(result, expected)
