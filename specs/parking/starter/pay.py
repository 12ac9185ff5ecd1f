"""The pay station. `python pay.py 7` collects $7.

Ask for one coin at a time until the price is paid, and then print the change. The coins are
1, 2 and 5. For anything else, print `Not a coin` and ask again.

    $ python pay.py 7
    Coin: 5
    Coin: 5
    Change: 3
"""
