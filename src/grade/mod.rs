//! Grading: the test files against the solver, and submissions against the tests.

mod answers;
mod check;
mod submissions;

pub(crate) use check::{Checked, Fault, FaultyTest, Test, check_tests};
pub(crate) use submissions::{Graded, build_during, grade_submissions};

/// Everything that a grading report shows.
pub(crate) struct Grading {
    pub checked: Checked,
    pub submissions: Vec<Graded>,
}
