//! Unbiased boards. The mapping from seed and index to board is fixed for good.

use super::dice::Dice;
use crate::board::Board;

/// 16!, the number of ways to place the fish.
const PLACEMENTS: u64 = 20_922_789_888_000;

/// Board number `index` (from 0) of the uniform stream for `seed`.
///
/// It is the same on every platform and in every release.
#[inline(always)]
pub fn uniform_board(seed: u64, index: u64) -> Board {
    let mut dice = Dice::new(seed, index);
    let directions = dice.word();
    // All fifteen draws are cut from one word. Refusing the few words that would favour some
    // placements makes them exact (Lemire's method, with a range of 16!).
    let mut word = dice.word();
    while word.wrapping_mul(PLACEMENTS) < PLACEMENTS.wrapping_neg() % PLACEMENTS {
        word = dice.word();
    }
    let draw = |places: u32| {
        let product = u128::from(word) * u128::from(places);
        word = product as u64;
        (product >> 64) as u32
    };
    Board::dealt(draw, directions)
}
