"""No grid at all: a dictionary of fish, each of which knows its cell."""
import sys

DOWN = [-1, -1, 0, 1, 1, 1, 0, -1]
RIGHT = [0, -1, -1, -1, 0, 1, 1, 1]


class Fish:
    def __init__(self, row, column, way):
        self.row, self.column, self.way = row, column, way


def who(school, row, column):
    return next((n for n, fish in school.items() if (fish.row, fish.column) == (row, column)), 0)


def hunt(before, prey):
    school = {n: Fish(fish.row, fish.column, fish.way) for n, fish in before.items()}
    shark = school.pop(prey)
    for number in sorted(school):
        fish = school[number]
        while True:
            row, column = fish.row + DOWN[fish.way], fish.column + RIGHT[fish.way]
            if 0 <= row < 4 and 0 <= column < 4 and (row, column) != (shark.row, shark.column):
                break
            fish.way = (fish.way + 1) % 8
        other = who(school, row, column)
        if other:
            school[other].row, school[other].column = fish.row, fish.column
        fish.row, fish.column = row, column
    most = 0
    for far in range(1, 4):
        target = who(school, shark.row + DOWN[shark.way] * far, shark.column + RIGHT[shark.way] * far)
        if target:
            most = max(most, hunt(school, target))
    return prey + most


words = list(map(int, sys.stdin.read().split()))
print(hunt({words[2 * at]: Fish(at // 4, at % 4, words[2 * at + 1] - 1) for at in range(16)}, words[0]))
