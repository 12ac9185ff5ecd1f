# file: fees.py
# bug: A negative stay is free, when it should raise `ValueError`.
def fee(minutes):
    if minutes <= 30:
        return 0
    return min(2 * math.ceil(minutes / 60), 12)
