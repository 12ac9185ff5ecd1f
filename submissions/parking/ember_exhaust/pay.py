import sys

due = int(sys.argv[1])
while due > 0:
    coin = input("Coin: ")
    if coin in ("1", "2", "5"):
        due -= int(coin)
    else:
        print("Not a coin")
print("Change:", due)
