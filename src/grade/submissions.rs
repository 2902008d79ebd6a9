//! Runs every submission on every test.

use std::time::Duration;

use rayon::prelude::*;

use super::Test;
use crate::board::Board;
use crate::diagnose::Findings;
use crate::judge::{Built, Judge, JudgeError, Outcome, Runner, Submission, Verdict};

pub(crate) struct Graded {
    pub name: String,
    pub compile_error: Option<String>,
    /// One for each test from the first. The tests after them were skipped.
    pub outcomes: Vec<Outcome>,
    pub total: usize,
    pub findings: Findings,
}

impl Graded {
    /// The first failure, with the index of its test.
    pub fn failure(&self) -> Option<(usize, &Outcome)> {
        self.outcomes.iter().enumerate().find(|(_, outcome)| !outcome.passed())
    }

    pub fn verdict(&self) -> Verdict {
        let ran = self.failure().map_or(Verdict::Accepted, |(_, outcome)| outcome.verdict);
        if self.compile_error.is_some() { Verdict::CompileError } else { ran }
    }

    pub fn message(&self) -> &str {
        let failure = self.failure().map(|(_, outcome)| &outcome.message);
        self.compile_error.as_ref().or(failure).map_or("", String::as_str)
    }

    pub fn passed(&self) -> usize {
        self.outcomes.iter().filter(|outcome| outcome.passed()).count()
    }

    pub fn skipped(&self) -> usize {
        self.total - self.outcomes.len()
    }

    /// The most CPU time, and the most memory in kilobytes, that one test took.
    pub fn peaks(&self) -> Option<(Duration, u64)> {
        let each = self.outcomes.iter().map(|outcome| (outcome.cpu, outcome.memory_kb));
        each.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)))
    }
}

/// Builds a submission while `read_tests` runs: a compiler leaves all cores but one idle.
pub(crate) fn build_during<R>(
    judge: &Judge,
    submission: &Submission,
    read_tests: impl FnOnce() -> R,
) -> Result<(Built, R), JudgeError> {
    std::thread::scope(|scope| {
        let building = scope.spawn(|| judge.build(submission));
        let tests = read_tests();
        Ok((building.join().expect("building does not panic")?, tests))
    })
}

/// Grades on the current pool. `progress` is told of each run that is done or skipped.
pub(crate) fn grade_submissions(
    judge: &Judge,
    submissions: &[Submission],
    first_built: Built,
    tests: &[Test],
    progress: impl Fn(u64) + Sync,
) -> Result<Vec<Graded>, JudgeError> {
    let boards: Vec<Board> = tests.iter().map(|test| test.board).collect();
    let grade = |(submission, built): (&Submission, Option<Built>)| {
        let built = built.map_or_else(|| judge.build(submission), Ok)?;
        let (outcomes, mut findings) = match &built.program {
            Ok(program) => {
                let runner = Runner::new(judge, program);
                let outcomes = runner.run_all(&boards, || progress(1))?;
                let findings = runner.inquire(&outcomes, Vec::new())?;
                (outcomes, findings)
            }
            Err(_) => Default::default(),
        };
        let skipped = tests.len() - outcomes.len();
        progress(skipped as u64);
        findings.hints.extend(built.hints);
        if skipped > 0 && built.program.is_ok() {
            findings
                .hints
                .push(format!("It kept going over a limit, so {skipped} tests were skipped."));
        }
        let (name, compile_error) = (submission.name(), built.program.err());
        Ok(Graded { name, compile_error, outcomes, total: tests.len(), findings })
    };
    let mut first_built = Some(first_built);
    let jobs: Vec<(&Submission, Option<Built>)> =
        submissions.iter().map(|it| (it, first_built.take())).collect();
    jobs.into_par_iter().with_max_len(1).map(grade).collect()
}
