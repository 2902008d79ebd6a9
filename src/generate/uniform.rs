//! Unbiased boards. The mapping from seed and index to board is fixed for good.

use super::dice::Dice;
use crate::board::{Board, Cell, Direction};

/// 16!, the number of ways to place the fish.
const PLACEMENTS: u64 = 20_922_789_888_000;

/// Board number `index` (from 0) of the uniform stream for `seed`.
///
/// It is the same on every platform and in every release.
pub fn uniform_board(seed: u64, index: u64) -> Board {
    let mut dice = Dice::new(seed, index);
    let directions = dice.word();
    let mut board = Board::in_order(|cell| {
        Direction::from_index((directions >> (4 * cell.index()) & 7) as usize)
    });
    // A Fisher–Yates shuffle with all fifteen draws cut from one word. Refusing the few words that
    // would favour some placements makes it exact (Lemire's method, with a range of 16!).
    let mut word = dice.word();
    while word.wrapping_mul(PLACEMENTS) < PLACEMENTS.wrapping_neg() % PLACEMENTS {
        word = dice.word();
    }
    for last in (1..16).rev() {
        let product = u128::from(word) * (last as u128 + 1);
        board.swap(Cell::from_index(last), Cell::from_index((product >> 64) as usize));
        word = product as u64;
    }
    board
}
