//! The plain search, written as the rules are told. Everything else is checked against it.

use super::Route;
use super::branches::{self, Distance};
use crate::board::{Board, Cell, Direction, Fish, Score};

/// The position just after a bite.
#[derive(Clone, Copy)]
pub(crate) struct Sea {
    fish_in: [Option<Fish>; 16],
    cell_of: [Option<Cell>; 16],
    facing: [Direction; 16],
    pub shark: Cell,
    /// The fish eaten last, whose direction the shark has taken.
    pub prey: Fish,
    pub score: Score,
}

/// One fish's move, for those who watch the search.
#[derive(Clone, Copy)]
pub(crate) struct Stroke {
    pub from: Cell,
    pub to: Cell,
    pub turns: u8,
}

impl Sea {
    /// The shark enters at the top left and eats the fish there.
    pub fn enter(board: &Board) -> Self {
        let mut sea = Self {
            fish_in: [None; 16],
            cell_of: [None; 16],
            facing: [Direction::from_index(0); 16],
            shark: Cell::START,
            prey: board.at(Cell::START).0,
            score: Score::default(),
        };
        for cell in Cell::all() {
            let (fish, direction) = board.at(cell);
            sea.put(Some(fish), cell);
            sea.facing[fish.index()] = direction;
        }
        sea.bite(Cell::START).expect("a board has a fish in every cell")
    }

    pub fn heading(&self) -> Direction {
        self.facing[self.prey.index()]
    }

    pub fn fish_in(&self, cell: Cell) -> Option<Fish> {
        self.fish_in[cell.index()]
    }

    /// The shark goes to `cell` and eats the fish there, if there is one.
    pub fn bite(mut self, cell: Cell) -> Option<Self> {
        let prey = self.fish_in[cell.index()].take()?;
        self.cell_of[prey.index()] = None;
        self.shark = cell;
        self.prey = prey;
        self.score = self.score.after_eating(prey);
        Some(self)
    }

    /// The living fish move, lowest number first. Each turns until it faces a cell that is on the
    /// board and free of the shark, and swaps places with whatever is there.
    pub fn swim(mut self, mut watch: impl FnMut(Stroke)) -> Self {
        #[cfg(test)]
        super::tests::count_round();
        for fish in Fish::all() {
            let Some(from) = self.cell_of[fish.index()] else {
                continue;
            };
            for turns in 0..8 {
                let direction = self.facing[fish.index()].turned(turns.into());
                if let Some(to) = from.neighbour(direction).filter(|&to| to != self.shark) {
                    self.facing[fish.index()] = direction;
                    self.put(self.fish_in(to), from);
                    self.put(Some(fish), to);
                    watch(Stroke { from, to, turns });
                    break;
                }
            }
        }
        self
    }

    /// The cells ahead of the shark, nearest first.
    pub fn ahead(&self) -> impl Iterator<Item = Cell> + use<> {
        self.shark.line(self.heading())
    }

    /// The positions after each bite that can follow this one, nearest first.
    fn next_bites(self) -> impl Iterator<Item = Self> {
        let sea = self.swim(drop);
        sea.ahead().filter_map(move |cell| sea.bite(cell))
    }

    fn best_score(self) -> Score {
        self.next_bites().map(Self::best_score).max().unwrap_or(self.score)
    }

    fn put(&mut self, fish: Option<Fish>, cell: Cell) {
        self.fish_in[cell.index()] = fish;
        if let Some(fish) = fish {
            self.cell_of[fish.index()] = Some(cell);
        }
    }
}

/// The best hunt on a board. Among equal routes, the one that takes the nearer bite first.
pub fn best_route(board: &Board) -> Route {
    fn search(sea: Sea, mut eaten: [Fish; 16], len: usize, best: &mut Route) {
        eaten[len] = sea.prey;
        if sea.score > best.score() {
            *best = Route::new(eaten, len + 1, sea.score);
        }
        for next in sea.next_bites() {
            search(next, eaten, len + 1, best);
        }
    }
    let sea = Sea::enter(board);
    let mut best = Route::new([sea.prey; 16], 1, sea.score);
    search(sea, [sea.prey; 16], 0, &mut best);
    best
}

/// A board's answer: the largest sum of fish numbers that the shark can eat.
///
/// This runs on the calling thread. For many boards, [`Solver`](crate::Solver) is far faster.
pub fn solve(board: &Board) -> Score {
    Sea::enter(board).best_score()
}

/// Solves boards with a task for each distance of the shark's first choice.
pub(super) fn solve_by_branch(boards: &[Board]) -> Vec<Score> {
    let seas: Vec<Sea> = boards.iter().map(|board| Sea::enter(board).swim(drop)).collect();
    let [near, middle, far] = branches::fork(|distance: Distance| -> Vec<Score> {
        let best_score = |sea: &Sea| {
            let next = sea.ahead().nth(distance.index()).and_then(|cell| sea.bite(cell));
            next.map_or(sea.score, Sea::best_score)
        };
        seas.iter().map(best_score).collect()
    });
    (0..seas.len()).map(|board| near[board].max(middle[board]).max(far[board])).collect()
}
