# file: fees.py
# bug: A very long stay costs more than $12.
def fee(minutes):
    if minutes < 0:
        raise ValueError("a stay cannot be negative")
    if minutes <= 30:
        return 0
    return 2 * math.ceil(minutes / 60)
