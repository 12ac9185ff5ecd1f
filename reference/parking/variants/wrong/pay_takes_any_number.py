# file: pay.py
# fails: pay
import sys

due = int(sys.argv[1])
while due > 0:
    coin = input("Coin: ")
    if coin.isdigit():
        due -= int(coin)
    else:
        print("Not a coin")
print("Change:", -due)
