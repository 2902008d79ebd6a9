//! Repeats a few runs under the address and undefined-behaviour sanitizers.
//!
//! This only ever adds a hint. A compiler without sanitizers, or any trouble on the way, adds none.

use std::cmp::Reverse;
use std::time::Duration;

use rayon::prelude::*;

use crate::judge::{Judge, Limits, Outcome, Program, Runner, Submission, Variant, Verdict};

/// A sanitized run takes as long as twenty ordinary ones.
const MOST_BOARDS: usize = 4;

fn variant(text: Option<&str>) -> Variant {
    Variant { sanitized: true, text: text.map(String::from), ..Variant::default() }
}

pub(super) fn build(judge: &Judge, submission: &Submission) -> Option<Program> {
    if !submission.language()?.has_sanitizers() {
        return None;
    }
    judge.build_as(submission, &variant(None)).ok()?.program.ok()
}

/// The runs that are most worth repeating.
pub(crate) struct RunsToRepeat(pub(super) Vec<Outcome>);

impl RunsToRepeat {
    /// The first failure of each verdict, and then the longest hunts, which visit the most code.
    pub fn among(outcomes: &[Outcome]) -> Self {
        let mut chosen: Vec<&Outcome> = Vec::new();
        for failure in outcomes.iter().filter(|outcome| !outcome.passed()) {
            if chosen.iter().all(|earlier| earlier.verdict != failure.verdict) {
                chosen.push(failure);
            }
        }
        let is_new = |outcome: &&Outcome| chosen.iter().all(|other| other.board != outcome.board);
        let mut others: Vec<&Outcome> =
            outcomes.iter().filter(|outcome| outcome.ended_normally()).filter(is_new).collect();
        others.sort_by_key(|outcome| (outcome.passed(), Reverse(outcome.expected)));
        Self(chosen.into_iter().chain(others).take(MOST_BOARDS).cloned().collect())
    }

    /// The first finding. `sanitized` was built before the program's local input was known.
    pub(super) fn sanitizer_hint(
        &self,
        Runner { judge, program, limits: usual, .. }: &Runner,
        sanitized: &Program,
    ) -> Option<String> {
        let sanitized = if sanitized.text() == program.text() {
            sanitized.with_local_io(program.local_io.clone())
        } else {
            judge.build_variant(program, &variant(program.text())).ok()?.ok()?
        };
        let cpu = usual.cpu.max(Duration::from_secs(2));
        let limits = Limits { cpu, memory_mb: 2 * usual.memory_mb + 512, ..*usual };
        let runner = Runner::with_limits(judge, &sanitized, limits);
        self.0.par_iter().find_map_first(|run| {
            let error = sanitized.located_error(&runner.observe(run.board, None).ok()?)?;
            if run.message.contains(&error) {
                return None;
            }
            Some(match run.verdict {
                Verdict::Accepted | Verdict::Local => format!(
                    "On a board that it passes here, and may not elsewhere, the sanitizers find: {error}."
                ),
                verdict => format!("On a board where it gets {verdict}, the sanitizers find: {error}."),
            })
        })
    }
}
