// One global board with the shark marked on it, backed up and restored around each round.
#include <algorithm>
#include <cstdio>
#include <cstring>
using namespace std;

const int EMPTY = 0;
const int SHARK = -1;

struct Fish {
    int x, y, dir;
};

int dx[8] = {-1, -1, 0, 1, 1, 1, 0, -1};
int dy[8] = {0, -1, -1, -1, 0, 1, 1, 1};

int board[4][4];
Fish fish[17];
bool dead[17];
int answer;

bool outside(int x, int y) {
    return x < 0 || y < 0 || x > 3 || y > 3;
}

void swim(int id) {
    int x = fish[id].x, y = fish[id].y, d = fish[id].dir;
    for (int tries = 0; tries < 8; tries++) {
        int tx = x + dx[d], ty = y + dy[d];
        if (outside(tx, ty) || board[tx][ty] == SHARK) {
            d = (d + 1) % 8;
            continue;
        }
        int other = board[tx][ty];
        swap(board[x][y], board[tx][ty]);
        fish[id] = {tx, ty, d};
        if (other != EMPTY) fish[other] = {x, y, fish[other].dir};
        return;
    }
}

void swimAll() {
    for (int id = 1; id <= 16; id++) {
        if (!dead[id]) swim(id);
    }
}

void dfs(int x, int y, int dir, int total) {
    answer = max(answer, total);

    int savedBoard[4][4];
    Fish savedFish[17];
    memcpy(savedBoard, board, sizeof board);
    memcpy(savedFish, fish, sizeof fish);

    swimAll();

    for (int k = 1; k < 4; k++) {
        int nx = x + dx[dir] * k, ny = y + dy[dir] * k;
        if (outside(nx, ny)) break;
        int prey = board[nx][ny];
        if (prey <= EMPTY) continue;

        board[x][y] = EMPTY;
        board[nx][ny] = SHARK;
        dead[prey] = true;
        dfs(nx, ny, fish[prey].dir, total + prey);
        dead[prey] = false;
        board[nx][ny] = prey;
        board[x][y] = SHARK;
    }

    memcpy(board, savedBoard, sizeof board);
    memcpy(fish, savedFish, sizeof fish);
}

int main() {
    for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 4; j++) {
            int a, b;
            scanf("%d %d", &a, &b);
            board[i][j] = a;
            fish[a] = {i, j, b - 1};
        }
    }
    int first = board[0][0];
    dead[first] = true;
    board[0][0] = SHARK;
    dfs(0, 0, fish[first].dir, first);
    printf("%d\n", answer);
    return 0;
}
