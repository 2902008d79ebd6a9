// Every call works on its own copy of the grid and the fish table.
#include <algorithm>
#include <cstdio>

struct Fish {
    int r, c, dir;
    bool alive;
};

struct State {
    int grid[4][4];  // fish number, or 0 for none
    Fish fish[17];
};

const int DR[8] = {-1, -1, 0, 1, 1, 1, 0, -1};
const int DC[8] = {0, -1, -1, -1, 0, 1, 1, 1};

int best;

bool inside(int r, int c) {
    return r >= 0 && r < 4 && c >= 0 && c < 4;
}

void moveFish(State &s, int sharkR, int sharkC) {
    for (int n = 1; n <= 16; n++) {
        Fish &f = s.fish[n];
        if (!f.alive) continue;
        for (int turn = 0; turn < 8; turn++) {
            int d = (f.dir + turn) % 8;
            int r = f.r + DR[d], c = f.c + DC[d];
            if (!inside(r, c)) continue;
            if (r == sharkR && c == sharkC) continue;
            int other = s.grid[r][c];
            if (other != 0) {
                s.fish[other].r = f.r;
                s.fish[other].c = f.c;
            }
            s.grid[f.r][f.c] = other;
            s.grid[r][c] = n;
            f.r = r;
            f.c = c;
            f.dir = d;
            break;
        }
    }
}

void hunt(State s, int r, int c, int sum) {
    int prey = s.grid[r][c];
    int dir = s.fish[prey].dir;
    s.fish[prey].alive = false;
    s.grid[r][c] = 0;
    sum += prey;
    best = std::max(best, sum);

    moveFish(s, r, c);

    for (int step = 1; step <= 3; step++) {
        int nr = r + DR[dir] * step, nc = c + DC[dir] * step;
        if (!inside(nr, nc)) break;
        if (s.grid[nr][nc] == 0) continue;
        hunt(s, nr, nc, sum);
    }
}

int main() {
    State start = {};
    for (int r = 0; r < 4; r++) {
        for (int c = 0; c < 4; c++) {
            int n, d;
            scanf("%d %d", &n, &d);
            start.grid[r][c] = n;
            start.fish[n] = {r, c, d - 1, true};
        }
    }
    hunt(start, 0, 0, 0);
    printf("%d\n", best);
    return 0;
}
