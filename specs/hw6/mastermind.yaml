file: 2.mastermindScore.py
parts:
  mastermindScore:
    points: 30
    call: mastermindScore(code, guess)
    domain: are_pegs(code) and are_pegs(guess)
    tests:
      - {name: examples, for: "code, guess in EXAMPLE_GAMES", show: public, weight: 0}
      - {name: no repeated colours, for: "code, guess in games_without_repeats()", weight: 2}
      - {name: repeated colours, for: "code, guess in games_with_repeats()"}
      - {name: a new list each time, for: "code, guess in games_with_repeats()[::5]",
         call: "(mastermindScore(code, guess), mastermindScore([1, 2, 3, 4], [4, 3, 2, 1]))"}
