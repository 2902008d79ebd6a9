/* One flat array of bytes with a wall around it, saved and put back cell by cell. */
#include <stdio.h>
#define WALL 99
#define EACH(i) for (int i = 0; i < 36; i++)
static const int STEP[8] = {-6, -7, -1, 5, 6, 7, 1, -5};
char sea[36], facing[17];
int best;

void swim(int shark) {
  for (int fish = 1; fish <= 16; fish++)
    EACH(at) {
      if (sea[at] != fish) continue;
      while (sea[at + STEP[facing[fish]]] == WALL || at + STEP[facing[fish]] == shark)
        facing[fish] = (facing[fish] + 1) % 8;
      int to = at + STEP[facing[fish]];
      sea[at] = sea[to];
      sea[to] = fish;
      break;
    }
}

void hunt(int shark, int score) {
  char saved[36], ways[17];
  int prey = sea[shark];
  EACH(i) saved[i] = sea[i];
  for (int i = 0; i < 17; i++) ways[i] = facing[i];
  sea[shark] = 0;
  score += prey;
  if (score > best) best = score;
  swim(shark);
  for (int to = shark + STEP[facing[prey]]; sea[to] != WALL; to += STEP[facing[prey]])
    if (sea[to]) hunt(to, score);
  EACH(i) sea[i] = saved[i];
  for (int i = 0; i < 17; i++) facing[i] = ways[i];
}

int main(void) {
  EACH(i) sea[i] = WALL;
  for (int cell = 0, fish, way; cell < 16 && scanf("%d %d", &fish, &way) == 2; cell++)
    sea[7 + cell / 4 * 6 + cell % 4] = fish, facing[fish] = way - 1;
  hunt(7, 0);
  printf("%d\n", best);
  return 0;
}
