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
    submission.language().filter(|language| language.has_sanitizers())?;
    judge.build_as(submission, &variant(None)).ok()?.program.ok()
}

/// The runs that are most worth repeating.
pub(crate) struct Suspects(Vec<Outcome>);

impl Suspects {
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

    /// The first finding. `sanitized` was built before the habits of `program` were known.
    pub(super) fn hint(
        &self,
        judge: &Judge,
        program: &Program,
        sanitized: &Program,
    ) -> Option<String> {
        let sanitized = if sanitized.text() == program.text() {
            sanitized.with_habits(program.habits.clone())
        } else {
            judge.build_variant(program, &variant(program.text())).ok()?.ok()?
        };
        let usual = judge.limits(program.language());
        let cpu = usual.cpu.max(Duration::from_secs(2));
        let limits = Limits { cpu, memory_mb: 2 * usual.memory_mb + 512, ..usual };
        let runner = Runner::with_limits(judge, &sanitized, limits);
        self.0.par_iter().find_map_first(|suspect| {
            let error = runner.located_error(suspect.board).ok()??;
            let is_news = !suspect.message.contains(&error);
            is_news.then(|| match suspect.verdict {
                Verdict::Accepted => format!(
                    "On a board that it passes here, and may not elsewhere, the sanitizers find: {error}."
                ),
                verdict => format!("On a board where it gets {verdict}, the sanitizers find: {error}."),
            })
        })
    }
}
