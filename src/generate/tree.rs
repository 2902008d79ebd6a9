//! A board's whole search tree, with what happens at each bite.

use crate::board::{Board, Cell, Direction, Fish, Score};
use crate::solver::{Sea, Stroke};

/// One bite. Sets of fish and of cells are a bit each.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bite {
    pub parent: usize,
    /// Bites before this one.
    pub depth: u8,
    pub cell: Cell,
    pub heading: Direction,
    pub prey: Fish,
    pub score: Score,
    pub eaten: u16,
    pub empty_cells: u16,
    pub jump: Jump,
    /// The fish in reach afterwards.
    pub options: u16,
    /// The fish that were in line before they swam.
    pub in_line: u16,
    pub swim: Swim,
}

/// How the shark reached a bite: a 1, then a bit for each cell passed over, set where that was
/// empty. So `0b1` is a step to the next cell, and `0b110` passes over an empty cell and a fish.
#[derive(Clone, Copy, Debug)]
pub(super) struct Jump(u8);

impl Jump {
    const NEXT_CELL: Self = Self(1);

    fn farther(self, over_empty_cell: bool) -> Self {
        Self(self.0 << 1 | u8::from(over_empty_cell))
    }

    /// In cells, from 1 to 3. That is the number of bits, the leading 1 included.
    pub fn length(self) -> usize {
        (u8::BITS - self.0.leading_zeros()) as usize
    }

    pub fn passes_empty_cell(self) -> bool {
        self.0.count_ones() > 1
    }

    /// A number from 1 to 7 that tells every kind of jump from the others.
    pub fn pattern(self) -> usize {
        self.0.into()
    }
}

/// What the fish did after a bite.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Swim {
    /// The most turns that one fish made, and that fish's cell.
    pub most_turns: (u8, u8),
    /// The most fish that swam into one cell.
    pub most_arrivals: u8,
}

/// How much a person must follow. Trees compare by their bites first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Complexity {
    /// In the whole tree.
    pub bites: usize,
    /// The bites on its longest route.
    pub depth: u8,
}

/// The bites in the order of a search that tries the nearest first.
pub(crate) struct Tree {
    pub(super) bites: Vec<Bite>,
}

impl Tree {
    pub fn of(board: &Board) -> Self {
        let mut tree = Self { bites: Vec::with_capacity(64) };
        tree.grow(Sea::enter(board), None, Jump::NEXT_CELL);
        tree
    }

    pub fn complexity(&self) -> Complexity {
        let depth = self.bites.iter().map(|bite| bite.depth + 1).max().unwrap_or(0);
        Complexity { bites: self.bites.len(), depth }
    }

    /// The bites from the first to `last`, as indices.
    pub(super) fn route_to(&self, last: usize) -> Vec<usize> {
        let back = |&at: &usize| (at > 0).then(|| self.bites[at].parent);
        let mut route: Vec<usize> = std::iter::successors(Some(last), back).collect();
        route.reverse();
        route
    }

    fn grow(&mut self, sea: Sea, parent: Option<usize>, jump: Jump) {
        let before = parent.map(|at| self.bites[at]);
        let empty = Cell::all().filter(|&cell| sea.fish_in(cell).is_none());
        let mut bite = Bite {
            parent: parent.unwrap_or(0),
            depth: before.map_or(0, |bite| bite.depth + 1),
            cell: sea.shark,
            heading: sea.heading(),
            prey: sea.prey,
            score: sea.score,
            eaten: before.map_or(0, |bite| bite.eaten) | 1 << sea.prey.index(),
            empty_cells: empty.fold(0, |set, cell| set | 1 << cell.index()),
            jump,
            options: 0,
            in_line: fish_ahead(&sea),
            swim: Swim::default(),
        };
        let at = self.bites.len();
        if sea.ahead().next().is_none() {
            self.bites.push(bite);
            return;
        }
        let swim = &mut bite.swim;
        let mut arrivals = [0; 16];
        let sea = sea.swim(|Stroke { from, to, turns }| {
            arrivals[to.index()] += 1;
            swim.most_arrivals = swim.most_arrivals.max(arrivals[to.index()]);
            swim.most_turns = swim.most_turns.max((turns, from.index() as u8));
        });
        bite.options = fish_ahead(&sea);
        self.bites.push(bite);
        let mut jump = Jump::NEXT_CELL;
        for cell in sea.ahead() {
            let next = sea.bite(cell);
            if let Some(next) = next {
                self.grow(next, Some(at), jump);
            }
            jump = jump.farther(next.is_none());
        }
    }
}

fn fish_ahead(sea: &Sea) -> u16 {
    sea.ahead().filter_map(|cell| sea.fish_in(cell)).fold(0, |set, fish| set | 1 << fish.index())
}
