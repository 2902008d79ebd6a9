//! A whole grading, from what was asked for to its result.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::ThreadPool;

use super::check::check_tests;
use super::submissions::grade_submissions;
use super::{Checked, Checks, Entrants, Grading, Roster, Test};
use crate::board::Board;
use crate::files::TestFile;
use crate::generate::{Strength, suite};
use crate::judge::Judge;

/// Is told how a grading is getting on.
pub(crate) trait Progress: Sync {
    fn start_reading(&self, files: &[TestFile]);
    fn read(&self, bytes: u64, boards: u64);
    fn start_running(&self, runs: u64);
    /// Of runs that are done or skipped.
    fn ran(&self, runs: u64);
}

/// Checks the answers that the test files state.
pub(crate) fn check_only(
    pool: &ThreadPool,
    files: Option<Vec<TestFile>>,
    checks: Checks,
    progress: &impl Progress,
) -> Grading {
    let checked = check(pool, files, checks, false, progress);
    Grading { checked, submissions: Roster::default() }
}

/// Grades programs on the boards of these files or, with none, on the built-in suite.
pub(crate) fn grade(
    pool: &ThreadPool,
    judge: &Judge,
    entrants: Entrants,
    files: Option<Vec<TestFile>>,
    checks: Checks,
    progress: &impl Progress,
) -> Grading {
    let checked = check(pool, files, checks, true, progress);
    let tests = &checked.tests;
    let mut submissions = Roster::default();
    if !tests.is_empty() {
        progress.start_running((entrants.submissions.len() * tests.len()) as u64);
        let ran = |runs: u64| progress.ran(runs);
        submissions = pool.install(|| grade_submissions(judge, &entrants.submissions, tests, ran));
    }
    submissions.not_graded.extend(entrants.not_graded);
    Grading { checked, submissions }
}

pub(super) fn built_in_suite() -> Checked {
    let test = |(number, board)| Test { name: format!("suite#{number}"), board };
    Checked::trusted((1_u32..).zip(suite()).map(test).collect())
}

fn check(
    pool: &ThreadPool,
    files: Option<Vec<TestFile>>,
    checks: Checks,
    for_submissions: bool,
    progress: &impl Progress,
) -> Checked {
    let read = |bytes: &AtomicU64, so_far: &Checked| {
        progress.read(bytes.load(Relaxed), so_far.right + so_far.wrong + so_far.missing)
    };
    let mut checked = files.map_or_else(built_in_suite, |files| {
        progress.start_reading(&files);
        check_tests(pool, files, checks, for_submissions, read)
    });
    if checks.strength && !checked.tests.is_empty() {
        let boards: Vec<Board> = checked.tests.iter().map(|test| test.board).collect();
        checked.strength = Some(pool.install(|| Strength::of(&boards)));
    }
    checked
}
