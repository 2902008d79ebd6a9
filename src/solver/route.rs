//! The fish of one hunt.

use std::fmt;

use crate::board::{Fish, Score};

/// A hunt that reaches a board's answer.
#[derive(Clone)]
pub struct Route {
    /// Only the first `len` count.
    fish: [Fish; 16],
    len: u8,
    score: Score,
}

impl Route {
    #[inline]
    pub(super) fn new(fish: [Fish; 16], len: usize, score: Score) -> Self {
        Self { fish, len: len as u8, score }
    }

    /// The fish in the order eaten.
    pub fn fish(&self) -> &[Fish] {
        &self.fish[..self.len.into()]
    }

    /// The sum of their numbers, which is the board's answer.
    pub fn score(&self) -> Score {
        self.score
    }
}

impl PartialEq for Route {
    fn eq(&self, other: &Self) -> bool {
        self.fish() == other.fish()
    }
}

impl Eq for Route {}

impl fmt::Debug for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Route").field("fish", &self.fish()).finish()
    }
}
