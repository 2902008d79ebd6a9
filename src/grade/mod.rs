//! Grading: the test files against the solver, and submissions against the tests.

mod answers;
mod check;
mod earlier;
mod handed_in;
mod puzzle_names;
mod selection;
mod sources;
mod strict;
mod submissions;
mod test_names;

pub(crate) use answers::missing_answers;
pub(crate) use check::{Checked, Checks, Counts, Fault, FaultyTest, Test};
pub(crate) use earlier::{Change, EarlierReport};
pub(crate) use handed_in::is_in_other_language;
pub(crate) use selection::{PathGlob, Selection};
pub(crate) use sources::{NamedSources, Programs};
pub(crate) use submissions::{Graded, NotGraded};
pub(crate) use test_names::TestName;

use rayon::ThreadPool;

use crate::board::Board;
use crate::files::TestFile;
use crate::generate::Strength;
use crate::progress::Progress;

/// Everything that a grading report shows.
#[derive(Default)]
pub(crate) struct Grading {
    pub checked: Checked,
    pub submissions: Vec<Graded>,
    pub not_graded: Vec<NotGraded>,
    /// The names of the files among the sources that are no solutions, or were not asked for.
    pub left_out: Vec<String>,
    /// The submissions of the earlier report that this one lacks. Absent without such a report.
    pub gone: Option<Vec<String>>,
    /// The report is about programs, even if none was found. Otherwise it is about the tests.
    pub is_of_programs: bool,
}

impl Grading {
    /// Checks the answers that these files state. With none, the tests are the built-in suite.
    pub fn of_tests(
        pool: &ThreadPool,
        files: Option<Vec<TestFile>>,
        checks: Checks,
        progress: &impl Progress,
    ) -> Self {
        let mut checked = match files {
            Some(files) => check::check_tests(pool, files, checks, progress),
            None => Checked::built_in_suite(),
        };
        if checks.strength && !checked.tests.is_empty() {
            let boards: Vec<Board> = checked.tests.iter().map(|test| test.board).collect();
            checked.strength = Some(pool.install(|| Strength::of(&boards)));
        }
        Self { checked, ..Self::default() }
    }
}
