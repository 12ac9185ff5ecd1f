# Name: Otto Other
# Login: cs61a-oo
# Homework 3

def double_up(f):
    """Return a function that applies f twice."""
    return lambda x: f(f(x))

def digit_sum(n):
    if n < 10:
        return n
    return n % 10 + digit_sum(n // 10)
