// Vectors of structs, passed by value. An eaten fish stays on the grid, marked as dead.
#include <algorithm>
#include <iostream>
#include <vector>
using namespace std;

struct Fish { bool alive; int way, number; };
using Sea = vector<vector<Fish>>;
const int down[] = {-1, -1, 0, 1, 1, 1, 0, -1}, across[] = {0, -1, -1, -1, 0, 1, 1, 1};
int best = 0;

bool inside(int r, int c) { return r >= 0 && r < 4 && c >= 0 && c < 4; }

void move_one(Sea &sea, int number, int shark_r, int shark_c) {
  for (int r = 0; r < 4; r++) for (int c = 0; c < 4; c++) {
    Fish &fish = sea[r][c];
    if (!fish.alive || fish.number != number) continue;
    for (;; fish.way = (fish.way + 1) % 8) {
      int y = r + down[fish.way], x = c + across[fish.way];
      if (inside(y, x) && (y != shark_r || x != shark_c)) {
        swap(fish, sea[y][x]);
        return;
      }
    }
  }
}

void hunt(Sea sea, int r, int c, int score) {
  sea[r][c].alive = false;
  score += sea[r][c].number;
  best = max(best, score);
  int way = sea[r][c].way;
  for (int number = 1; number <= 16; number++) move_one(sea, number, r, c);
  for (int far = 1; far <= 3; far++) {
    int y = r + down[way] * far, x = c + across[way] * far;
    if (!inside(y, x)) break;
    else if (sea[y][x].alive) hunt(sea, y, x, score);
  }
}

int main() {
  Sea sea(4, vector<Fish>(4));
  for (auto &row : sea)
    for (Fish &fish : row) cin >> fish.number >> fish.way, fish.way--, fish.alive = true;
  hunt(sea, 0, 0, 0);
  cout << best << endl;
}
