//! Runs every submission on every test.

use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use rayon::iter::Either;
use rayon::prelude::*;

use super::{Change, Test};
use crate::board::Board;
use crate::diagnose::{Examined, Findings, Slowest, Suspects, examine};
use crate::judge::{Judge, JudgeError, Outcome, Submission, Verdict};

pub(crate) struct Graded {
    pub name: String,
    pub compile_error: Option<String>,
    /// One for each test from the first. The tests after them were skipped.
    pub outcomes: Vec<Outcome>,
    pub total: usize,
    pub findings: Findings,
    pub slowest: Option<Slowest>,
    /// Absent unless there is an earlier report.
    pub change: Option<Change>,
}

impl Graded {
    /// The first failure, with the index of its test.
    pub fn failure(&self) -> Option<(usize, &Outcome)> {
        self.outcomes.iter().enumerate().find(|(_, outcome)| !outcome.passed())
    }

    /// The run that gives the verdict. Without a failure, all are `AC` or all are `LOCAL`.
    fn deciding_outcome(&self) -> Option<&Outcome> {
        self.failure().map(|(_, outcome)| outcome).or(self.outcomes.first())
    }

    pub fn verdict(&self) -> Verdict {
        if self.compile_error.is_some() {
            return Verdict::CompileError;
        }
        self.deciding_outcome().map_or(Verdict::Accepted, |outcome| outcome.verdict)
    }

    pub fn message(&self) -> &str {
        let ran = self.deciding_outcome().map(|outcome| &outcome.message);
        self.compile_error.as_ref().or(ran).map_or("", String::as_str)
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

/// A submission that has no verdict, through no fault of its own.
#[derive(Clone, Debug)]
pub(crate) struct NotGraded {
    pub name: String,
    pub reason: String,
    /// It should have been graded, unlike a file in an unknown language.
    pub is_error: bool,
}

/// What became of every submission. It reads as the list of those that were graded.
#[derive(Default)]
pub(crate) struct Roster {
    pub graded: Vec<Graded>,
    pub not_graded: Vec<NotGraded>,
    /// Programs were to be graded, even if none was found.
    pub is_asked_for: bool,
}

impl Roster {
    /// Whether only the tests were checked.
    pub fn is_blank(&self) -> bool {
        !self.is_asked_for && self.not_graded.is_empty()
    }
}

impl Deref for Roster {
    type Target = Vec<Graded>;

    fn deref(&self) -> &Vec<Graded> {
        &self.graded
    }
}

/// Grades on the current pool. `progress` is told of each run that is done or skipped.
pub(super) fn grade_submissions(
    judge: &Judge,
    submissions: &[Submission],
    tests: &[Test],
    progress: impl Fn(u64) + Sync,
) -> Roster {
    let boards: Vec<Board> = tests.iter().map(|test| test.board).collect();
    let grade = |submission: &Submission| {
        let left = AtomicU64::new(boards.len() as u64);
        let ran = || {
            left.fetch_sub(1, Relaxed);
            progress(1);
        };
        let graded = grade_one(judge, submission, &boards, ran);
        progress(left.into_inner());
        match graded {
            Ok(graded) => Either::Left(graded),
            Err(error) => {
                let reason = error.to_string();
                Either::Right(NotGraded { name: submission.name(), reason, is_error: true })
            }
        }
    };
    let (graded, not_graded) = submissions.par_iter().with_max_len(1).partition_map(grade);
    Roster { graded, not_graded, is_asked_for: true }
}

fn grade_one(
    judge: &Judge,
    submission: &Submission,
    boards: &[Board],
    ran: impl Fn() + Sync,
) -> Result<Graded, JudgeError> {
    let Examined { tested, hints } = examine(judge, submission, |runner| {
        let outcomes = runner.run_all(boards, &ran)?;
        let mut findings = runner.inquire(&outcomes, Vec::new())?;
        findings.look_closer(runner, &outcomes);
        let slowest = Slowest::among(runner, &outcomes)?;
        let suspects = Suspects::among(&outcomes);
        Ok(((outcomes, findings, slowest), suspects))
    })?;
    let compile_error = tested.as_ref().err().cloned();
    let (outcomes, mut findings, slowest) = tested.unwrap_or_default();
    findings.hints.extend(hints);
    let skipped = boards.len() - outcomes.len();
    if skipped > 0 && compile_error.is_none() {
        findings
            .hints
            .push(format!("It kept going over a limit, so {skipped} tests were skipped."));
    }
    Ok(Graded {
        name: submission.name(),
        compile_error,
        outcomes,
        total: boards.len(),
        findings,
        slowest,
        change: None,
    })
}
