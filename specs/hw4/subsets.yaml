# Q4. Not graded: repeated items, and n above the length of the list.
file: hw4.py
parts:
  subsets:
    title: "Q4: subsets"
    points: 2
    call: subsets(lst, n)
    order: any-nested
    domain: is_subsets_input(lst, n)
    unchanged: note
    # Lists are short and the limit is high, so that trying every ordering still passes.
    limits: {steps: 5000000}
    tests:
      # The one place where the order within a subset counts. The second call defeats a constant.
      - name: the handout's example
        show: public
        order: fixed
        transcript: |
          >>> sorted(subsets([0, 1, 2, 3, 4], 3))
          [[0, 1, 2], [0, 1, 3], [0, 1, 4], [0, 2, 3], [0, 2, 4], [0, 3, 4], [1, 2, 3], [1, 2, 4], [1, 3, 4], [2, 3, 4]]
          >>> len(subsets([0, 1, 2, 3], 2))
          6
      - name: no items, one item and all the items
        for: lst, n in extreme_sizes()
        hint: Every list, even an empty one, has exactly one subset of size 0. It is [].
      - name: the sizes in between
        for: lst, n in middle_sizes(range(7))
      - name: letters, and numbers in any order
        for: lst, n in middle_sizes("badcfe") + middle_sizes([7, -2, 30, 0, 4])
