//! Random numbers that depend only on a seed and a board's index.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// One board's own generator, so that any board can be made without those before it.
pub(crate) struct Dice(SplitMix64);

impl Dice {
    #[inline]
    pub fn new(seed: u64, index: u64) -> Self {
        let mix = |value: u64| SplitMix64::seed_from_u64(value).next_u64();
        Self(SplitMix64::seed_from_u64(mix(mix(seed).wrapping_add(index))))
    }

    #[inline]
    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number below `bound`, with a bias too small to matter to a search.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.word()) * bound as u128) >> 64) as usize
    }
}
