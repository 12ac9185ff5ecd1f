# file: garage.py
class Garage:
    def __init__(self, spaces):
        self._free = spaces
        self._plates = set()

    def free(self):
        return self._free

    def park(self, plate):
        if not self._free or plate in self._plates:
            raise ValueError("no entry")
        self._plates.add(plate)
        self._free -= 1

    def leave(self, plate):
        if plate not in self._plates:
            raise ValueError("no such car")
        self._plates.remove(plate)
        self._free += 1
