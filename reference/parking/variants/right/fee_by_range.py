# file: fees.py
def fee(minutes):
    if minutes < 0:
        raise ValueError(f"{minutes} is below zero")
    hours_begun = len(range(0, minutes, 60))
    return 2 * min(hours_begun, 6) if minutes > 30 else 0
