//! `teenshark solve --dir`: any input as a clean set of numbered tests.

use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::output::{self, MOST_TESTS, Numbering, TestSet};
use super::{Context, Status};
use crate::batch::{Batch, Reading};
use crate::files::{Role, find_boards, role};
use crate::read::{ReadOptions, Skipped};

/// With `keep_going`, a bad board is left out instead of stopping the run.
pub(super) fn run(
    paths: &[PathBuf],
    options: ReadOptions,
    keep_going: bool,
    set: TestSet,
    Context { pool, console }: &Context,
) -> anyhow::Result<Status> {
    let inputs = find_boards(paths, options.encoding);
    // Numbering a folder's tests anew would overwrite one with another.
    let mut read = paths.to_vec();
    for test in inputs.iter().filter(|input| role(&input.path) == Role::Test) {
        read.push(Path::new(".").join(&test.path).with_file_name("."));
    }
    output::refuse_input(set.place, &read)?;

    let mut boards = Vec::new();
    let mut status = Status::Passed;
    let mut skipped = Skipped::default();
    let take = |mut batch: Batch| {
        (batch.input.name(), batch.pass_over_if_stray(), std::mem::take(batch.records))
    };
    for (file, passed_over, mut records) in Reading::new(inputs, options).map(pool, take) {
        if let Some(stray) = passed_over {
            console.note(stray);
        }
        for error in records.take_errors() {
            ensure!(keep_going, "{file}: {error}");
            console.error(format_args!("{file}: {error}"));
            status = Status::Trouble;
        }
        skipped.append(&file, &records.skipped);
        boards.extend(records.boards());
        ensure!(boards.len() as u64 <= MOST_TESTS, "--dir takes at most a million boards");
    }
    ensure!(!boards.is_empty(), "no boards found in {}", paths[0].display());
    console.summary(set.write(&boards, Numbering::From(1))?);
    console.report_skipped(&skipped);
    Ok(status)
}
