//! Runs every submission on every test.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use rayon::iter::Either;
use rayon::prelude::*;
use serde::Serialize;

use super::{Change, Grading, Programs};
use crate::board::Board;
use crate::diagnose::{Examined, Findings, OtherBoards, RunsToRepeat, Slowest, examine};
use crate::judge::{Judge, JudgeError, Outcome, Submission, Verdict};
use crate::progress::Progress;

#[derive(Default)]
pub(crate) struct Graded {
    pub name: String,
    pub compile_error: Option<String>,
    /// One for each test from the first. The tests after them were skipped.
    pub outcomes: Vec<Outcome>,
    pub total: usize,
    pub findings: Findings,
    pub slowest: Option<Slowest>,
    /// Hints that bear on no failure. Only the JSON report has them.
    pub asides: Vec<String>,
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

    pub fn is_accepted(&self) -> bool {
        self.verdict() == Verdict::Accepted
    }

    pub fn passed(&self) -> usize {
        self.outcomes.iter().filter(|outcome| outcome.passed()).count()
    }

    pub fn skipped(&self) -> usize {
        self.total - self.outcomes.len()
    }

    fn chosen_by_text(mut self) -> Self {
        let hint = "Only its text names this puzzle, not its path. If it solves another problem, \
                    leave it out with --exclude.";
        let hints = if self.is_accepted() { &mut self.asides } else { &mut self.findings.hints };
        hints.push(hint.into());
        self
    }

    /// The most CPU time, and the most memory in kilobytes, that one test took.
    pub fn peaks(&self) -> Option<(Duration, u64)> {
        let each = self.outcomes.iter().map(|outcome| (outcome.cpu, outcome.memory_kb));
        each.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)))
    }
}

/// A file that may be a solution, and has no verdict.
#[derive(Serialize)]
pub(crate) struct NotGraded {
    pub name: String,
    pub reason: String,
}

impl Grading {
    /// Runs on the current pool.
    pub fn add_submissions(&mut self, judge: &Judge, found: Programs, progress: &impl Progress) {
        let boards: Vec<Board> = self.checked.tests.iter().map(|test| test.board).collect();
        let grade = |submission: &Submission| {
            let left = AtomicU64::new(boards.len() as u64);
            let graded = grade_one(judge, submission, &boards, || {
                left.fetch_sub(1, Relaxed);
                progress.advance(1);
            });
            // Skipped runs fill the bar too.
            progress.advance(left.into_inner());
            let name = submission.name();
            match graded {
                Ok(graded) if found.chosen_by_text.contains(&name) => {
                    Either::Left(graded.chosen_by_text())
                }
                Ok(graded) => Either::Left(graded),
                Err(error) => Either::Right(NotGraded { name, reason: error.to_string() }),
            }
        };
        if !boards.is_empty() {
            let runs = found.submissions.len() * boards.len();
            progress.start(Some(runs as u64), "{human_pos}/{human_len} runs");
            (self.submissions, self.not_graded) =
                found.submissions.par_iter().with_max_len(1).partition_map(grade);
        }
        self.not_graded.extend(found.not_graded);
        self.left_out = found.left_out.iter().map(|file| file.name()).collect();
        self.is_of_programs = !boards.is_empty() || !self.not_graded.is_empty();
    }
}

fn grade_one(
    judge: &Judge,
    submission: &Submission,
    boards: &[Board],
    ran: impl Fn() + Sync,
) -> Result<Graded, JudgeError> {
    let mut graded = Graded { name: submission.name(), total: boards.len(), ..Graded::default() };
    let Examined { tested, hints } = examine(judge, submission, |runner| {
        graded.outcomes = runner.run_all(boards, &ran)?;
        graded.findings = runner.diagnose_outcomes(&graded.outcomes, Vec::new())?;
        graded.findings.watch(runner, &graded.outcomes, OtherBoards::Allowed);
        graded.asides = runner.program.formalities().into();
        graded.slowest = Slowest::among(runner, &graded.outcomes)?;
        Ok(((), RunsToRepeat::among(&graded.outcomes)))
    })?;
    graded.compile_error = tested.err();
    graded.findings.hints.extend(hints);
    let skipped = graded.skipped();
    if skipped > 0 && graded.compile_error.is_none() {
        let hint = format!("It kept going over a limit, so {skipped} tests were skipped.");
        graded.findings.hints.push(hint);
    }
    Ok(graded)
}
