import copy

STEPS = [(-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1)]
sea = []
for _ in range(4):
    numbers = list(map(int, input().split()))
    sea.append([[numbers[at], numbers[at + 1] - 1] for at in range(0, 8, 2)])
best = 0


def swim(sea, shark):
    for fish in range(1, 17):
        found = [(r, c) for r in range(4) for c in range(4) if sea[r][c] and sea[r][c][0] == fish]
        for r, c in found:
            for turns in range(8):
                way = (sea[r][c][1] + turns) % 8
                y, x = r + STEPS[way][0], c + STEPS[way][1]
                if 0 <= y < 4 and 0 <= x < 4 and (y, x) != shark:
                    sea[r][c][1] = way
                    sea[r][c], sea[y][x] = sea[y][x], sea[r][c]
                    break


def hunt(sea, r, c, score):
    global best
    prey, way = sea[r][c]
    sea[r][c] = None
    score += prey
    best = max(best, score)
    swim(sea, (r, c))
    for far in (1, 2, 3):
        y, x = r + STEPS[way][0] * far, c + STEPS[way][1] * far
        if 0 <= y < 4 and 0 <= x < 4 and sea[y][x]:
            hunt(copy.deepcopy(sea), y, x, score)


hunt(sea, 0, 0, 0)
print(best)
