# Q6. Not graded: no subsets at all.
file: hw4.py
parts:
  make_deductions:
    title: "Q6: deductions"
    points: 2
    call: make_deductions(possible_subsets, alphabet)
    domain: is_deductions_input(possible_subsets, alphabet)
    unchanged: note
    tests:
      - name: the handout's example
        show: public
        weight: 0
        for: possible_subsets, alphabet in [([list('abc'), list('bae'), list('eac')], list('abcdef'))]
        check: &either_order same_deductions(result, expected)
      - name: a single subset
        for: possible_subsets, alphabet in single_subsets()
        check: *either_order
      - name: a few small subsets
        for: possible_subsets, alphabet in small_families()
        check: *either_order
      - name: three subsets of three letters
        for: possible_subsets, alphabet in random_families(["abcdef"], [3], [3], 30)
        check: *either_order
      - name: more subsets, and other alphabets
        for: possible_subsets, alphabet in random_families(ALPHABETS, [2, 4, 5, 7], [2, 4, 9], 2)
        check: *either_order
