file: pay.py
parts:
  pay:
    title: The pay station
    points: 6
    tests:
      - name: the example
        run: pay.py
        args: "['7']"
        input: "['5', '5']"
        match: words
        show: public
        weight: 0
      - name: gives the right change
        run: pay.py
        args: "[str(price)]"
        input: coins.split()
        for: price, coins in [(1, '1'), (3, '2 2'), (4, '1 2 1'), (6, '5 5'), (1, '5'), (0, '')]
        match: words
      - name: turns down other coins
        run: pay.py
        args: "['2']"
        input: coins.split()
        for: coins in ['3 2', 'two 1 5', '0 10 1 1']
        match: words
        hint: Only 1, 2 and 5 are coins.
      - name: waits for the rest
        run: pay.py
        args: "['4']"
        input: "['2', '1']"
        asks_again: true
        weight: 0
