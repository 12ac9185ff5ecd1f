class Garage:
    def __init__(self, spaces):
        self.spaces = spaces
        self.cars = []

    def free(self):
        return self.spaces - len(self.cars)

    def park(self, plate):
        if plate in self.cars or self.free() == 0:
            raise ValueError(f"{plate} cannot park")
        self.cars.append(plate)

    def leave(self, plate):
        self.cars.remove(plate)
