# file: pay.py
import sys


def main():
    price, paid = int(sys.argv[1]), 0
    while paid < price:
        print(f"${price - paid} to pay. Your coin? ", end="")
        try:
            paid += {"1": 1, "2": 2, "5": 5}[input()]
        except KeyError:
            print("not a coin")
    print(f"CHANGE: {paid - price}")


if __name__ == "__main__":
    main()
