from __future__ import annotations

# The cell that lies each way from a cell, by the change in its row and its column.
WAYS: list[complex] = [-1, -1 - 1j, -1j, 1 - 1j, 1, 1 + 1j, 1j, -1 + 1j]
CELLS: list[complex] = [complex(row, column) for row in range(4) for column in range(4)]


def best(fish_at: dict[complex, int], way_of: dict[int, int], shark: complex) -> int:
    fish_at = dict(fish_at)
    way_of = dict(way_of)
    eaten = fish_at[shark]
    fish_at[shark] = 0
    for fish in sorted(filter(None, fish_at.values())):
        here = next(cell for cell in CELLS if fish_at[cell] == fish)
        while (there := here + WAYS[way_of[fish]]) == shark or there not in fish_at:
            way_of[fish] = (way_of[fish] + 1) % 8
        fish_at[here], fish_at[there] = fish_at[there], fish
    ahead = [shark + WAYS[way_of[eaten]] * distance for distance in (1, 2, 3)]
    scores = [best(fish_at, way_of, cell) for cell in ahead if fish_at.get(cell)]
    return eaten + max(scores, default=0)


numbers = [int(word) for _ in range(4) for word in input().split()]
ways = {fish: way - 1 for fish, way in zip(numbers[::2], numbers[1::2])}
print(best(dict(zip(CELLS, numbers[::2])), ways, 0))
