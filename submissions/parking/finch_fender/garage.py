class Garage:
    def __init__(self, spaces):
        """An empty garage with this many spaces."""

    def free(self):
        """How many spaces are free."""

    def park(self, plate):
        """Let a car in. Raise ValueError if it is in already, or if the garage is full."""

    def leave(self, plate):
        """Let a car out. Raise ValueError if it is not in."""
