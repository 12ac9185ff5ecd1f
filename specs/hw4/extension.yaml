# Q8.
file: hw4.py
parts:
  extension:
    title: "Q8: an extension of your own"
    points: 1
    bonus: true
    manual:
      answer: additions
      optional: true
      question: Does this add something to the game? A helper for Q1 to Q6 is not an extension.
