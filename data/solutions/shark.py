# A solution with a bug of its own, which no catalogue lists. Let `teenshark stress` show where.
import sys

STEPS = [(-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1)]
best = 0


def ahead(cell, direction, distance=1):
    row, column = (at + step * distance for at, step in zip(cell, STEPS[direction]))
    return (row, column) if 0 <= row < 4 and 0 <= column < 4 else None


def swim(sea, shark):
    for number in sorted(number for number, _ in sea.values()):
        cell = next(cell for cell in sea if sea[cell][0] == number)
        _, direction = sea.pop(cell)
        if ahead(cell, direction) == shark:
            direction = (direction + 1) % 8
        while ahead(cell, direction) is None:
            direction = (direction + 1) % 8
        target = ahead(cell, direction)
        if target in sea:
            sea[cell] = sea[target]
        sea[target] = (number, direction)


def hunt(sea, shark, score):
    global best
    sea = dict(sea)
    number, direction = sea.pop(shark)
    score += number
    best = max(best, score)
    swim(sea, shark)
    for distance in (1, 2, 3):
        target = ahead(shark, direction, distance)
        if target in sea:
            hunt(sea, target, score)


numbers = list(map(int, sys.stdin.read().split()))
hunt({divmod(at, 4): (numbers[2 * at], numbers[2 * at + 1] - 1) for at in range(16)}, (0, 0), 0)
print(best)
