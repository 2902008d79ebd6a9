//! Seeded boards: uniform ones, hard ones, and the suite.

mod cover;
mod dice;
mod family;
mod hard;
mod mutate;
mod rebuild;
mod situation;
mod strength;
mod suite;
#[cfg(test)]
mod tests;
mod tree;
mod uniform;

pub(crate) use cover::strongest;
pub(crate) use dice::Dice;
pub use hard::hard_board;
pub(crate) use hard::largest_trees;
pub(crate) use mutate::mutate;
pub(crate) use rebuild::{rebuild_pool, rebuild_rates, rebuild_suite};
pub(crate) use strength::Strength;
pub use suite::suite;
pub(crate) use tree::{Complexity, Tree};
pub use uniform::uniform_board;

use crate::board::Board;

/// An endless stream of boards, in which each depends only on the seed and its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Stream {
    Uniform,
    Hard,
}

impl Stream {
    #[inline]
    pub fn board(self, seed: u64, index: u64) -> Board {
        match self {
            Self::Uniform => uniform_board(seed, index),
            Self::Hard => hard_board(seed, index),
        }
    }

    pub fn boards(self, seed: u64, indices: std::ops::Range<u64>) -> Vec<Board> {
        // Chosen once, outside the loop, so that the seed is mixed once too.
        match self {
            Self::Uniform => indices.map(|index| uniform_board(seed, index)).collect(),
            Self::Hard => indices.map(|index| hard_board(seed, index)).collect(),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Uniform => "uniform",
            Self::Hard => "hard",
        }
    }

    /// How many boards make a task. A file takes large writes faster, but each thread holds one.
    pub fn task_size(self, threads: usize) -> u64 {
        match self {
            Self::Uniform => (65_536 / threads as u64).clamp(2048, 16_384),
            Self::Hard => 64,
        }
    }
}
