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

/// By a byte of a meal: its two fish.
const FISH_PAIRS: [[Fish; 2]; 256] = {
    let mut pairs = [[Fish::from_index(0); 2]; 256];
    let mut byte = 0;
    while byte < 256 {
        pairs[byte] = [Fish::from_index(byte), Fish::from_index(byte >> 4)];
        byte += 1;
    }
    pairs
};

impl Route {
    #[inline]
    pub(super) fn new(fish: [Fish; 16], len: usize, score: Score) -> Self {
        Self { fish, len: len as u8, score }
    }

    #[inline(always)]
    pub(super) fn of_meal(first: Fish, Meal(later): Meal, score: Score) -> Self {
        let mut fish = [first; 16];
        let pairs = (later << 4 | first.index() as u64).to_le_bytes();
        for (fish, pair) in fish.as_chunks_mut().0.iter_mut().zip(pairs) {
            *fish = FISH_PAIRS[usize::from(pair)];
        }
        Self::new(fish, 1 + (later | 1).ilog2() as usize / 4, score)
    }

    /// Its fish, and then any.
    pub(crate) fn padded(&self) -> &[Fish; 16] {
        &self.fish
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
