- file: hw4.py
  function: make_word_master
  before: return num_common_letters(goal_word, guess)
  after: return num_common_letters(guess, goal_word)
  reason: &symmetric The reference intersects two sets, so the order of the words makes no difference.

- file: hw4.py
  function: compatible
  before: return num_common_letters(make_word_from_list(letter_list), guess) == score
  after: return num_common_letters(guess, make_word_from_list(letter_list)) == score
  reason: *symmetric
