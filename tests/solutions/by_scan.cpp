// Only a grid of numbers and directions; each fish is found by scanning.
#include <algorithm>
#include <cstdio>
#include <cstring>

struct Cell {
    int num;  // 0 for none
    int dir;  // 1 to 8, as in the input
};

const int dy[9] = {0, -1, -1, 0, 1, 1, 1, 0, -1};
const int dx[9] = {0, 0, -1, -1, -1, 0, 1, 1, 1};

bool in_range(int y, int x) {
    return 0 <= y && y < 4 && 0 <= x && x < 4;
}

bool find_fish(Cell sea[4][4], int num, int &y, int &x) {
    for (y = 0; y < 4; y++)
        for (x = 0; x < 4; x++)
            if (sea[y][x].num == num) return true;
    return false;
}

void move_one(Cell sea[4][4], int y, int x, int sy, int sx) {
    int d = sea[y][x].dir;
    for (int i = 0; i < 8; i++) {
        int ty = y + dy[d], tx = x + dx[d];
        if (in_range(ty, tx) && !(ty == sy && tx == sx)) {
            sea[y][x].dir = d;
            std::swap(sea[y][x], sea[ty][tx]);
            return;
        }
        d = d % 8 + 1;
    }
}

void move_all(Cell sea[4][4], int sy, int sx) {
    for (int num = 1; num <= 16; num++) {
        int y, x;
        if (!find_fish(sea, num, y, x)) continue;
        move_one(sea, y, x, sy, sx);
    }
}

// The most the shark can eat, starting with the fish at (sy, sx).
int solve(Cell before[4][4], int sy, int sx) {
    Cell sea[4][4];
    memcpy(sea, before, sizeof sea);

    Cell meal = sea[sy][sx];
    sea[sy][sx].num = 0;
    move_all(sea, sy, sx);

    int rest = 0;
    for (int dist = 1; dist <= 3; dist++) {
        int ny = sy + dy[meal.dir] * dist, nx = sx + dx[meal.dir] * dist;
        if (!in_range(ny, nx)) break;
        if (sea[ny][nx].num == 0) continue;
        rest = std::max(rest, solve(sea, ny, nx));
    }
    return meal.num + rest;
}

int main() {
    Cell input[4][4] = {};
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 4; x++)
            scanf("%d %d", &input[y][x].num, &input[y][x].dir);
    printf("%d\n", solve(input, 0, 0));
    return 0;
}
