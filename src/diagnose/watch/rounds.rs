//! The right game as a list of rounds: a bite, and the moves that follow it.

use crate::board::{Board, Fish};
use crate::mistakes::{Branch, Frame, Rules, Search, Step};

use super::finding::{Difference, Observation};
use super::layout::living;

/// An index into [`Game::rounds`].
pub(super) type RoundId = usize;

pub(super) struct Round {
    /// The fish eaten so far, this round's last.
    pub route: Vec<Fish>,
    pub parent: Option<RoundId>,
    /// How many nearer fish the shark could have eaten instead.
    pub nearer: usize,
    /// The bite, then each fish's move.
    pub frames: Vec<Frame>,
    pub is_last: bool,
}

impl Round {
    pub fn start(&self) -> &Frame {
        &self.frames[0]
    }

    pub fn end(&self) -> &Frame {
        &self.frames[self.frames.len() - 1]
    }

    pub fn prey(&self) -> Fish {
        self.route[self.route.len() - 1]
    }

    pub fn mover(&self, frame: usize) -> Option<Fish> {
        match self.frames.get(frame)?.step {
            Step::Swim { fish, .. } => Some(fish),
            _ => None,
        }
    }

    /// Whether this fish makes that move, or is the one that it swaps with.
    pub fn is_moved_by(&self, frame: usize, fish: Fish) -> bool {
        let Step::Swim { from, to, .. } = self.frames[frame].step else { return false };
        [from, to].iter().any(|&cell| self.frames[frame].fish_in(cell) == Some(fish))
    }

    /// A right program may skip the moves once the shark faces a wall.
    pub fn must_be_played(&self) -> bool {
        self.frames.len() > 1 && self.start().shark.neighbour(self.start().heading).is_some()
    }

    /// Whether two fish swap and swap back around this move, so that it is unclear which moved.
    pub fn is_ambiguous(&self, frame: usize) -> bool {
        let cells =
            |frame: &Frame| Vec::from_iter(living(frame).map(|(fish, cell, _)| (fish, cell)));
        let near = &self.frames[frame.saturating_sub(2)..self.frames.len().min(frame + 2)];
        near.windows(3).any(|three| cells(&three[0]) == cells(&three[2]))
    }

    pub fn difference(&self, frame: usize, observation: Observation) -> Difference {
        let right = self.frames.get(frame).unwrap_or(self.end()).clone();
        Difference { route: self.route.clone(), frame, right, observation }
    }
}

pub(super) struct Game {
    /// The shallowest first.
    pub rounds: Vec<Round>,
}

impl Game {
    pub fn of(board: &Board) -> Self {
        let mut rounds: Vec<Round> = Vec::new();
        let root = Search::record(board, &Rules::RIGHT).root;
        let mut queue = std::collections::VecDeque::from([(root, None::<RoundId>, 0)]);
        while let Some((Branch { prey, frames, next, .. }, parent, nearer)) = queue.pop_front() {
            let mut route = parent.map_or(Vec::new(), |parent| rounds[parent].route.clone());
            route.push(prey);
            let id = rounds.len();
            rounds.push(Round { route, parent, nearer, frames, is_last: next.is_empty() });
            queue.extend(next.into_iter().enumerate().map(|(at, next)| (next, Some(id), at)));
        }
        Self { rounds }
    }

    /// A round, and those before it back to the first.
    pub fn lineage(&self, round: RoundId) -> impl Iterator<Item = RoundId> {
        std::iter::successors(Some(round), |&round| self.rounds[round].parent)
    }

    pub fn children(&self, parent: RoundId) -> impl Iterator<Item = &Round> {
        self.rounds.iter().filter(move |round| round.parent == Some(parent))
    }

    pub fn best(&self) -> &Round {
        self.rounds.iter().rev().max_by_key(|round| round.start().score).unwrap_or(&self.rounds[0])
    }

    /// That this many `rounds` were compared, and all were right.
    pub fn score(&self, rounds: usize, held: Option<(String, u32)>) -> Difference {
        self.best().difference(self.best().frames.len(), Observation::Score { rounds, held })
    }
}
