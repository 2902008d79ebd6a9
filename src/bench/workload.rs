//! The boards that are timed, and their answers by the reference search.

use std::fmt::Display;

use rayon::prelude::*;

use super::BenchError;
use crate::board::{Board, Score};
use crate::files::Input;
use crate::generate::Stream;
use crate::read::{Boards, ReadOptions};
use crate::solver::solve;

const MOST_BOARDS: usize = 500_000;

/// A hard board takes a thousand times as long to make as to solve.
const HARD_BOARDS: usize = 20_000;

/// The name of the fixed boards with the largest trees.
pub(super) const LARGEST: &str = "largest";

pub(crate) struct Workload {
    pub(super) name: &'static str,
    pub boards: Vec<Board>,
    pub(super) expected: Vec<Score>,
    /// The user's file, if it holds just these boards and can be read again.
    pub(super) file: Option<(Input, ReadOptions)>,
}

impl Workload {
    pub(super) fn new(name: &'static str, boards: Vec<Board>) -> Self {
        Self { name, expected: boards.par_iter().map(solve).collect(), boards, file: None }
    }

    pub fn generated(stream: Stream) -> Self {
        let count = if stream == Stream::Hard { HARD_BOARDS } else { MOST_BOARDS };
        let board = |index: usize| stream.board(0, index as u64);
        Self::new(stream.name(), (0..count).into_par_iter().map(board).collect())
    }

    pub fn given(input: Input, options: ReadOptions) -> Result<Self, BenchError> {
        let bad = |error: &dyn Display| BenchError::Input(format!("{}: {error}", input.name()));
        let mut records = Boards::new(input.open().map_err(|error| bad(&error))?, options);
        let mut boards = Vec::new();
        for record in records.by_ref().take(MOST_BOARDS) {
            boards.push(record.map_err(|error| bad(&error))?.board);
        }
        if boards.is_empty() {
            return Err(bad(&"no boards to time"));
        }
        let is_reusable = input.size().is_some() && records.next().is_none();
        let file = if is_reusable { Some((input.clone(), options)) } else { None };
        Ok(Self { file, ..Self::new("given", boards) })
    }
}
