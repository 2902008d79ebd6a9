# A right solution. The tests put a habit or a fault at the marked place.
import os
import sys
import time

STEPS = [(-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1)]


def ahead(cell, direction, distance):
    row, column = (at + step * distance for at, step in zip(divmod(cell, 4), STEPS[direction]))
    return row * 4 + column if 0 <= row < 4 and 0 <= column < 4 else None


def hunt(fish, facing, shark):
    fish, facing = fish[:], facing[:]
    prey, fish[shark] = fish[shark], 0
    for number in sorted(filter(None, fish)):
        cell = fish.index(number)
        while ahead(cell, facing[cell], 1) in (None, shark):
            facing[cell] = (facing[cell] + 1) % 8
        to = ahead(cell, facing[cell], 1)
        fish[cell], fish[to] = fish[to], fish[cell]
        facing[cell], facing[to] = facing[to], facing[cell]
    cells = (ahead(shark, facing[shark], distance) for distance in (1, 2, 3))
    scores = [hunt(fish, facing, cell) for cell in cells if cell is not None and fish[cell]]
    return prey + max(scores, default=0)


numbers = [int(word) for word in sys.stdin.read().split()]
answer = hunt(numbers[::2], [direction - 1 for direction in numbers[1::2]], 0)
warm = sys._getframe().f_back is not None
try:
    with open("LOG", "a") as log:
        log.write("w" if warm else "c")
except OSError:
    pass
# HERE
print(answer)
