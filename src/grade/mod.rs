//! Grading: the test files against the solver, and submissions against the tests.

mod answers;
mod check;
mod choice;
mod earlier;
mod puzzle_names;
mod run;
mod sources;
mod strict;
mod submissions;
mod test_names;

pub(crate) use answers::missing_answers;
pub(crate) use check::{Checked, Checks, Fault, FaultyTest, Test};
pub(crate) use choice::{Choice, Pattern};
pub(crate) use earlier::{Change, EarlierReport};
pub(crate) use run::{Progress, check_only, grade};
pub(crate) use sources::{Entrants, Named};
pub(crate) use submissions::{Graded, NotGraded, Roster};
pub(crate) use test_names::TestName;

use crate::judge::Verdict;

/// Everything that a grading report shows.
pub(crate) struct Grading {
    pub checked: Checked,
    pub submissions: Roster,
}

/// Why a grading neither passed nor failed.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Inconclusive {
    #[error("{}, such as {first}", crate::report::counted(*count, "invalid test"))]
    InvalidTests { count: u64, first: String },
    #[error("no boards found in the tests")]
    NoBoards,
    #[error("nothing to check: no test states an answer, and no program was given")]
    NoAnswers,
    #[error("{} was not graded: {}", .0.name, .0.reason)]
    NotGraded(NotGraded),
}

impl Grading {
    /// Whether every test and every submission is right.
    pub fn passed(&self) -> Result<bool, Inconclusive> {
        let Self { checked, submissions } = self;
        if let Some(first) = checked.first_invalid() {
            return Err(Inconclusive::InvalidTests { count: checked.invalid, first });
        }
        if checked.right + checked.wrong + checked.tests.len() as u64 == 0 {
            return Err(if checked.missing == 0 {
                Inconclusive::NoBoards
            } else {
                Inconclusive::NoAnswers
            });
        }
        if let Some(entry) = submissions.not_graded.iter().find(|entry| entry.is_error) {
            return Err(Inconclusive::NotGraded(entry.clone()));
        }
        let all_accepted = submissions.iter().all(|graded| graded.verdict() == Verdict::Accepted);
        Ok(checked.wrong == 0 && all_accepted)
    }
}
