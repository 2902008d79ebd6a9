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

/// Up to fifteen fish in one word: a nibble each, the first eaten lowest, under a closing 1.
#[derive(Clone, Copy)]
pub(super) struct Meal(u64);

impl Meal {
    pub const NOTHING: Self = Self(1);

    /// The meal that starts with `fish`, and goes on as this one.
    #[inline(always)]
    pub fn after(self, fish: Fish) -> Self {
        Self(self.0 << 4 | fish.index() as u64)
    }
}

impl Route {
    #[inline]
    pub(super) fn new(fish: [Fish; 16], len: usize, score: Score) -> Self {
        Self { fish, len: len as u8, score }
    }

    #[inline]
    pub(super) fn of_meal(first: Fish, Meal(later): Meal, score: Score) -> Self {
        let mut fish = [first; 16];
        let pairs = (later << 4 | first.index() as u64).to_le_bytes();
        for (fish, pair) in fish.as_chunks_mut().0.iter_mut().zip(pairs) {
            *fish = [pair & 15, pair >> 4].map(|index| Fish::from_index(index.into()));
        }
        Self::new(fish, 1 + later.ilog2() as usize / 4, score)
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
