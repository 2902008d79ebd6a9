//! The board on which a right program takes longest.

use std::cmp::Reverse;
use std::time::Duration;

use rayon::prelude::*;

use crate::board::Board;
use crate::generate::Tree;
use crate::judge::{JudgeError, Outcome, Runner};

pub(crate) struct Slowest {
    pub board: Board,
    /// The median of its repeated runs.
    pub cpu: Duration,
    pub limit: Duration,
}

impl Slowest {
    pub const REPEATS: usize = 3;

    /// The three runs that took longest and, since any of those may be chance, the largest tree.
    pub fn candidates(outcomes: &[Outcome]) -> Vec<Outcome> {
        let mut runs: Vec<&Outcome> = outcomes.iter().collect();
        runs.sort_by_key(|run| Reverse(run.cpu));
        let others = runs.split_off(runs.len().min(3));
        runs.extend(others.into_iter().max_by_key(|run| Tree::of(&run.board).complexity()));
        runs.into_iter().cloned().collect()
    }

    /// Times the candidates again, each in new processes. `None` if any run failed.
    pub fn among(runner: &Runner, outcomes: &[Outcome]) -> Result<Option<Self>, JudgeError> {
        if !outcomes.iter().all(Outcome::passed) {
            return Ok(None);
        }
        let time = |&Outcome { board, .. }: &Outcome| {
            let mut times = [Duration::ZERO; Self::REPEATS];
            for time in &mut times {
                *time = runner.observe(board, None)?.cpu;
            }
            times.sort();
            Ok(Self { board, cpu: times[Self::REPEATS / 2], limit: runner.limits.cpu })
        };
        let timed: Result<Vec<Self>, JudgeError> =
            Self::candidates(outcomes).par_iter().map(time).collect();
        Ok(timed?.into_iter().max_by_key(|slow| slow.cpu))
    }
}
