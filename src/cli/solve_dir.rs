//! `teenshark solve --dir`: any input as a clean set of numbered tests.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use rayon::ThreadPool;

use super::Status;
use super::console::Console;
use super::output::{self, Force, MOST_TESTS};
use super::solve::report_skipped;
use crate::batch::{Batch, Reading};
use crate::board::Board;
use crate::files::{Input, PassedOver, Role, find_boards};
use crate::read::{ReadError, ReadOptions, Skipped};
use crate::report::counted;
use crate::write::one_line;

pub(super) struct SolveDir<'a> {
    pub paths: &'a [PathBuf],
    pub read: ReadOptions,
    /// Leave out a bad board instead of stopping.
    pub keep_going: bool,
    pub force: Force,
}

/// What one batch of an input held.
struct Piece {
    file: String,
    passed_over: Option<PassedOver>,
    boards: Vec<Board>,
    errors: Vec<ReadError>,
    skipped: Skipped,
}

impl Piece {
    fn of(mut batch: Batch) -> Self {
        Self {
            file: batch.input.name(),
            passed_over: batch.pass_over_if_stray(),
            boards: batch.records.boards().to_vec(),
            errors: batch.records.take_errors(),
            skipped: std::mem::take(&mut batch.records.skipped),
        }
    }
}

impl SolveDir<'_> {
    pub fn write(
        &self,
        place: &Path,
        pool: &ThreadPool,
        console: &Console,
    ) -> anyhow::Result<Status> {
        let inputs = find_boards(self.paths, self.read.encoding);
        // Numbering a folder's tests anew would overwrite one with another.
        let folders = inputs.iter().filter(|input| input.role == Role::Test);
        let folders = folders.map(|input| Path::new(".").join(&input.path).with_file_name("."));
        let read: Vec<Input> =
            folders.chain(self.paths.to_vec()).map(|path| Input::named(&path)).collect();
        output::refuse_input(place, &read)?;

        let mut boards = Vec::new();
        let mut status = Status::Passed;
        let mut skipped = Skipped::default();
        for piece in Reading::new(inputs, self.read).map(pool, Piece::of) {
            if let Some(stray) = piece.passed_over {
                console.note(stray);
            }
            for error in piece.errors {
                ensure!(self.keep_going, "{}: {error}", piece.file);
                console.error(format_args!("{}: {error}", piece.file));
                status = Status::Trouble;
            }
            skipped.append(&piece.file, &piece.skipped);
            boards.extend(piece.boards);
            ensure!(boards.len() as u64 <= MOST_TESTS, "--dir takes at most a million boards");
        }
        ensure!(!boards.is_empty(), "no boards found in {}", self.paths[0].display());
        output::write_numbered(place, 1, &boards, self.force)?;
        let place = place.to_string_lossy();
        let tests = counted(boards.len(), "test");
        console.summary(format_args!("Wrote {tests} in {}", one_line(&place)));
        report_skipped(&skipped, console);
        Ok(status)
    }
}
