# The wording of a hint or of quitting is never compared, nor is the prompt. Goals have four
# letters, since a game lists every subset of the alphabet of its goal's size.
file: hw4.py
parts:
  game:
    title: Playing the game
    points: 1
    functions: [play_game]
    # The starter's own code can quit, so quitting alone earns nothing.
    all_or_nothing: true
    limits: {slowdown: 100}
    tests:
      - name: winning at once
        call: play_game(make_word_from_string('duck'))
        input: "['duck']"
        check: game_went(output, [], won=True)
        hint: &many_subsets >-
          The game needs Q1 to Q6. It starts from subsets(letters, 4), which has 14,950 subsets:
          too many for a very slow method, or for a recursion that goes one call deeper for each.
      - name: quitting
        call: play_game(make_word_from_string('bird'))
        input: "['q', 'bird']"
        check: game_went(output, [], won=False)
        hint: *many_subsets
      - name: the handout's game, with a hint
        show: public
        call: play_game(make_word_from_string('play'))
        input: "['ball', 'call', 'back', 'duck', 'h', 'clay', 'play']"
        check: >-
          game_went(output, [('ball', 2), ('call', 2), ('back', 1), ('duck', 0), ('clay', 3)], won=True)
        hint: *many_subsets
