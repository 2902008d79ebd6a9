//! Runs every submission on every test.

use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use rayon::iter::Either;
use rayon::prelude::*;

use super::Test;
use crate::board::Board;
use crate::diagnose::{Examined, Findings, Suspects, examine};
use crate::judge::{Judge, JudgeError, Outcome, Submission, Verdict};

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
    graded: Vec<Graded>,
    pub not_graded: Vec<NotGraded>,
}

impl Roster {
    /// Whether there were no submissions at all, graded or not.
    pub fn is_blank(&self) -> bool {
        self.graded.is_empty() && self.not_graded.is_empty()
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
        graded.map_or_else(
            |error| {
                let (name, reason) = (submission.name(), error.to_string());
                Either::Right(NotGraded { name, reason, is_error: true })
            },
            Either::Left,
        )
    };
    let (graded, not_graded) = submissions.par_iter().with_max_len(1).partition_map(grade);
    Roster { graded, not_graded }
}

fn grade_one(
    judge: &Judge,
    submission: &Submission,
    boards: &[Board],
    ran: impl Fn() + Sync,
) -> Result<Graded, JudgeError> {
    let Examined { tested, hints } = examine(judge, submission, |runner| {
        let outcomes = runner.run_all(boards, &ran)?;
        let (mut findings, suspects) =
            (runner.inquire(&outcomes, Vec::new())?, Suspects::among(&outcomes));
        findings.look_closer(runner, &outcomes);
        Ok(((outcomes, findings), suspects))
    })?;
    let compile_error = tested.as_ref().err().cloned();
    let (outcomes, mut findings) = tested.unwrap_or_default();
    findings.hints.extend(hints);
    let skipped = boards.len() - outcomes.len();
    if skipped > 0 && compile_error.is_none() {
        findings
            .hints
            .push(format!("It kept going over a limit, so {skipped} tests were skipped."));
    }
    Ok(Graded { name: submission.name(), compile_error, outcomes, total: boards.len(), findings })
}
