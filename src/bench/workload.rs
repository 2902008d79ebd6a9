//! The boards that are timed, and their answers by the reference search.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rayon::prelude::*;

use super::BenchError;
use crate::board::{Board, Score};
use crate::files::Input;
use crate::format::{Boards, ReadOptions};
use crate::generate::Stream;
use crate::solver::solve;

const MOST_BOARDS: usize = 500_000;

/// The names of the sets of boards.
const UNIFORM: &str = "uniform";
pub(super) const GIVEN: &str = "given";
pub(super) const LARGEST: &str = "largest";

pub(crate) struct Workload {
    pub(super) name: &'static str,
    pub(super) boards: Vec<Board>,
    pub(super) expected: Vec<Score>,
    /// The user's file, if it holds just these boards and can be read again.
    pub(super) file: Option<(Input, ReadOptions)>,
    pub(super) folder: PathBuf,
}

pub(super) fn reference_answers(boards: &[Board]) -> Vec<Score> {
    boards.par_iter().map(solve).collect()
}

impl Workload {
    /// Uniform boards, or those of a file. Files of its own go in `folder`.
    pub fn new(
        given: Option<&Input>,
        options: ReadOptions,
        folder: &Path,
    ) -> Result<Self, BenchError> {
        let (name, mut boards) = match given {
            None => (UNIFORM, Stream::Uniform.boards(0, 0..MOST_BOARDS as u64)),
            Some(input) => (GIVEN, read(input, options)?),
        };
        // A pipe cannot be read again, and a huge file would take too long.
        let file = given.filter(|input| input.size().is_some() && boards.len() <= MOST_BOARDS);
        let file = file.map(|input| (input.clone(), options));
        boards.truncate(MOST_BOARDS);
        let expected = reference_answers(&boards);
        Ok(Self { name, boards, expected, file, folder: folder.into() })
    }

    /// Writes a temporary file.
    pub(super) fn store(&self, name: &str, bytes: impl AsRef<[u8]>) -> io::Result<PathBuf> {
        let path = self.folder.join(name);
        fs::write(&path, bytes).map(|()| path)
    }
}

/// Reads one board too many, if there is one.
fn read(input: &Input, options: ReadOptions) -> Result<Vec<Board>, BenchError> {
    let bad = |error: &dyn Display| BenchError::Input(format!("{}: {error}", input.name()));
    let records = Boards::new(input.open().map_err(|error| bad(&error))?, options);
    let boards = records.take(MOST_BOARDS + 1).map(|read| read.map(|record| record.board));
    let boards: Vec<Board> = boards.collect::<Result<_, _>>().map_err(|error| bad(&error))?;
    if boards.is_empty() { Err(bad(&"no boards to time")) } else { Ok(boards) }
}
