//! One program on one board, for `explain -s`.

use super::watch::OtherBoards;
use super::{Examined, Findings, RunsToRepeat, examine};
use crate::board::Board;
use crate::judge::{Judge, JudgeError, Observation, Outcome, Submission};

pub(crate) struct Inspection {
    pub outcome: Outcome,
    output: String,
    errors: String,
    pub findings: Findings,
}

impl Inspection {
    /// Runs on the current pool. The inner error is the compiler's message, and then any hints.
    pub fn of(
        judge: &Judge,
        submission: &Submission,
        board: Board,
    ) -> Result<Result<Self, String>, JudgeError> {
        let Examined { tested, hints } = examine(judge, submission, |runner| {
            let outcome = runner.run(board)?;
            let Observation { output, errors, .. } = runner.observe(board, None)?;
            let outcomes = std::slice::from_ref(&outcome);
            let mut findings = Findings::default();
            findings.watch(runner, outcomes, OtherBoards::Refused);
            let to_repeat = RunsToRepeat::among(outcomes);
            Ok((Self { outcome, output, errors, findings }, to_repeat))
        })?;
        Ok(match tested {
            Ok(mut inspection) => {
                inspection.findings.hints.extend(hints);
                Ok(inspection)
            }
            Err(said) => Err([vec![said], hints].concat().join("\nHint: ")),
        })
    }

    /// What it printed, whole, under a title for each stream that it used.
    pub fn streams(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let streams = [("Its output", &self.output[..]), ("Its standard error", &self.errors[..])];
        streams.into_iter().filter(|(_, said)| !said.is_empty())
    }
}
