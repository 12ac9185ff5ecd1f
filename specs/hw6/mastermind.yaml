file: 2.mastermindScore.py
parts:
  mastermindScore:
    points: 30
    call: mastermindScore(code, guess)
    domain: are_pegs(code) and are_pegs(guess)
    tests:
      - {name: examples, for: "code, guess in EXAMPLE_GAMES", show: public, weight: 0}
      - {name: no repeated colours, for: "code, guess in games_without_repeats()"}
      - {name: repeated colours, for: "code, guess in games_with_repeats()"}
