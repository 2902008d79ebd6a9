package week3;

import java.util.*;

/** A grid of objects by column, then row, with null for an empty cell. */
public class Transposed {
    static final int[] DOWN = {-1, -1, 0, 1, 1, 1, 0, -1}, ACROSS = {0, -1, -1, -1, 0, 1, 1, 1};
    static List<Integer> scores = new ArrayList<>();

    static class Fish {
        final int number, way;

        Fish(int number, int way) { this.number = number; this.way = way; }
    }

    static boolean inside(int x, int y) { return x >= 0 && x < 4 && y >= 0 && y < 4; }

    static void swim(Fish[][] sea, int sharkX, int sharkY) {
        next:
        for (int number = 1; number <= 16; number++)
            for (int cell = 0; cell < 16; cell++) {
                Fish fish = sea[cell % 4][cell / 4];
                if (fish == null || fish.number != number) continue;
                int way = fish.way - 1, x, y;
                do {
                    way = (way + 1) % 8;
                    x = cell % 4 + ACROSS[way];
                    y = cell / 4 + DOWN[way];
                } while (!inside(x, y) || (x == sharkX && y == sharkY));
                sea[cell % 4][cell / 4] = sea[x][y];
                sea[x][y] = new Fish(number, way);
                continue next;
            }
    }

    static void hunt(Fish[][] before, int x, int y, int score) {
        Fish[][] sea = new Fish[4][];
        for (int column = 0; column < 4; column++) sea[column] = before[column].clone();
        Fish prey = sea[x][y];
        sea[x][y] = null;
        score += prey.number;
        scores.add(score);
        swim(sea, x, y);
        for (int far = 1; far <= 3; far++) {
            int toX = x + ACROSS[prey.way] * far, toY = y + DOWN[prey.way] * far;
            if (inside(toX, toY) && sea[toX][toY] != null) hunt(sea, toX, toY, score);
        }
    }

    public static void main(String[] arguments) {
        Scanner input = new Scanner(System.in);
        Fish[][] sea = new Fish[4][4];
        for (int cell = 0; cell < 16; cell++) sea[cell % 4][cell / 4] = new Fish(input.nextInt(), input.nextInt() - 1);
        hunt(sea, 0, 0, 0);
        System.out.println(Collections.max(scores));
    }
}
