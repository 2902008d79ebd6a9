//! Every position that the right game passes through on one board.

use std::ops::Range;

use super::storage::Arrangement;
use crate::board::{Board, Cell, Fish};
use crate::mistakes::{Branch, Explanation, Frame};

/// An index into [`Game::bites`].
pub(super) type BiteId = usize;

/// An index into [`Game::positions`].
pub(super) type PositionId = usize;

pub(super) struct Bite {
    /// The fish eaten so far, this one last.
    pub route: Vec<Fish>,
    pub score: u32,
    pub parent: Option<BiteId>,
    pub next: Vec<BiteId>,
    /// The one just after the bite, then one after each fish's move.
    pub positions: Range<PositionId>,
}

impl Bite {
    /// The position in which the shark chooses.
    pub fn swum(&self) -> PositionId {
        self.positions.end - 1
    }
}

pub(super) struct Position {
    pub bite: BiteId,
    pub frame: Frame,
    pub arrangement: Arrangement,
}

#[derive(Default)]
pub(super) struct Game {
    /// In the order of a search that tries the nearest first.
    pub bites: Vec<Bite>,
    pub positions: Vec<Position>,
}

impl Game {
    pub fn of(board: Board) -> Self {
        let mut game = Self::default();
        game.add(&Explanation::of_best_hunt(board).trees().0, None);
        game
    }

    fn add(&mut self, branch: &Branch, parent: Option<BiteId>) -> BiteId {
        let (bite, start) = (self.bites.len(), self.positions.len());
        for frame in &branch.frames {
            let mut arrangement = Arrangement::default();
            for (cell, content) in Cell::all().zip(frame.fish) {
                content.into_iter().for_each(|(fish, _)| arrangement.add(fish, cell));
            }
            self.positions.push(Position { bite, frame: frame.clone(), arrangement });
        }
        let mut route = parent.map_or(Vec::new(), |parent| self.bites[parent].route.clone());
        route.push(branch.prey);
        let positions = start..self.positions.len();
        self.bites.push(Bite { route, score: branch.score, parent, next: Vec::new(), positions });
        self.bites[bite].next = branch.next.iter().map(|next| self.add(next, Some(bite))).collect();
        bite
    }

    pub fn bite_at(&self, position: PositionId) -> &Bite {
        &self.bites[self.positions[position].bite]
    }

    /// The first of the bites that reach the answer.
    pub fn best(&self) -> BiteId {
        (0..self.bites.len()).rev().max_by_key(|&bite| self.bites[bite].score).unwrap_or(0)
    }

    /// `bite`, and those before it back to the first.
    pub fn lineage(&self, bite: BiteId) -> impl Iterator<Item = BiteId> {
        std::iter::successors(Some(bite), |&bite| self.bites[bite].parent)
    }

    /// The positions that `seen` can be. Many programs leave an eaten fish on the grid and note its
    /// death elsewhere, so only the living must match, and as many as possible are taken to live.
    pub fn matching(&self, seen: &Arrangement) -> Vec<PositionId> {
        let fits = |position: &PositionId| {
            let mut fish = self.positions[*position].arrangement.0.iter().zip(seen.0);
            fish.all(|(&right, seen)| right == 0 || right == seen)
        };
        let mut fitting: Vec<PositionId> = (0..self.positions.len()).filter(fits).collect();
        let depth = |position: &PositionId| self.bite_at(*position).route.len();
        let least = fitting.iter().map(depth).min();
        fitting.retain(|position| Some(depth(position)) == least);
        fitting
    }
}
