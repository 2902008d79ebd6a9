//! Boards of four rows with no gap between them, until it is sure where each begins.
//!
//! A missing row shifts the rows after it. Four shifted rows can make a legal board by chance, one
//! that is not in the file. But then a true board starts inside it, so the rows line up in two ways:
//!
//! ```text
//!   as read     │ a1 a2 a3 b1 │ b2 b3 b4 …      legal if b1 holds the fish of the missing a4
//!   as written  │ a1 a2 a3 │ b1 b2 b3 b4 │
//! ```
//!
//! So a board waits until the rows after it show that it lines up in one way only, or until its
//! block of rows ends evenly. Either is proof for all the boards that wait before it.

use std::collections::VecDeque;

use super::ReadError;
use crate::board::{Board, Fish};

#[derive(Default)]
pub(super) struct Waiting {
    /// Good or bad.
    pub boards: VecDeque<Result<Board, ReadError>>,
    pub first_line: u64,
    /// The blank lines between two of their rows. More than that end the block.
    pub row_gap: u64,
}

impl Waiting {
    pub fn push(&mut self, board: Result<Board, ReadError>, line: u64) {
        if self.boards.is_empty() {
            self.first_line = line;
        }
        self.boards.push_back(board);
    }

    /// Whether the last board is good, and no other starts inside it. `next` are the numbers of
    /// the rows that follow it.
    pub fn is_proved_by(&self, next: &[u32]) -> bool {
        matches!(self.boards.back(), Some(Ok(last)) if !lines_up_otherwise(last, next))
    }
}

/// Whether the last one, two or three rows of `board` make a legal board with the first of `next`.
/// They do if those hold the same fish as the rows that they replace.
pub(super) fn lines_up_otherwise(board: &Board, next: &[u32]) -> bool {
    let (mut own, mut other): (u32, u32) = (0, 0);
    let own_rows = board.packed().as_chunks::<4>().0;
    own_rows.iter().zip(next.as_chunks::<8>().0).take(3).any(|(own_row, next_row)| {
        for (&packed, &fish) in own_row.iter().zip(next_row.iter().step_by(2)) {
            own |= 1 << Fish::from_index(packed.into()).number();
            other |= 1 << fish.min(31);
        }
        own == other
    })
}
