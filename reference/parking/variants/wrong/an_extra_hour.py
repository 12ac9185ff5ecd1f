# file: fees.py
# bug: A stay that ends exactly on the hour pays for one hour more.
def fee(minutes):
    if minutes < 0:
        raise ValueError("a stay cannot be negative")
    if minutes <= 30:
        return 0
    return min(2 * (minutes // 60 + 1), 12)
