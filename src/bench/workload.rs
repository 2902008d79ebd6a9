//! The boards that are timed, and their answers by the reference search.

use std::fmt::Display;

use rayon::prelude::*;

use super::{BenchError, BoardKind};
use crate::board::{Board, Score};
use crate::files::Input;
use crate::generate::Stream;
use crate::read::{Boards, ReadOptions};
use crate::solver::solve;

pub(super) const MOST_BOARDS: usize = 500_000;

/// A hard board takes a thousand times as long to make as to solve.
const HARD_BOARDS: usize = 20_000;

pub(crate) struct Workload {
    pub(super) kind: BoardKind,
    pub boards: Vec<Board>,
    pub(super) expected: Vec<Score>,
    /// The user's file, if it holds just these boards and can be read again.
    pub(super) file: Option<(Input, ReadOptions)>,
}

impl Workload {
    pub(super) fn new(kind: BoardKind, boards: Vec<Board>) -> Self {
        Self { kind, expected: boards.par_iter().map(solve).collect(), boards, file: None }
    }

    pub fn generated(stream: Stream) -> Self {
        let (kind, count) = match stream {
            Stream::Uniform => (BoardKind::Uniform, MOST_BOARDS),
            Stream::Hard => (BoardKind::Hard, HARD_BOARDS),
        };
        Self::new(kind, (0..count).into_par_iter().map(|at| stream.board(0, at as u64)).collect())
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
        Ok(Self { file, ..Self::new(BoardKind::Given, boards) })
    }
}
