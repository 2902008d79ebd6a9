//! Whether one program's warm runs can stand for cold ones, and are worth making.

use crate::judge::{Limits, Outcome};

/// Boards that must give the same result both ways before a warm run is believed alone.
const TRIALS: usize = 3;

#[derive(Default)]
pub(in crate::judge) struct Trust {
    agreements: usize,
    has_differed: bool,
    useful: usize,
    wasted: usize,
}

impl Trust {
    pub fn is_earned(&self) -> bool {
        self.agreements >= TRIALS && !self.has_differed
    }

    /// A wasted run can cost as much as a cold one, so only a few are put up with.
    pub(super) fn is_lost(&self) -> bool {
        self.has_differed || self.wasted > TRIALS + self.useful / 4
    }

    pub(super) fn count(&mut self, was_useful: bool) {
        *(if was_useful { &mut self.useful } else { &mut self.wasted }) += 1;
    }

    /// Takes one board's two outcomes. A board that was easy warm and is near a limit cold shows
    /// that warm runs say nothing about the limits.
    pub fn compare(&mut self, warm: &Outcome, cold: &Outcome, limits: Limits) {
        let is_near_limit =
            cold.cpu > limits.cpu * 3 / 4 || cold.memory_kb > limits.memory_mb * 1024 * 3 / 4;
        if is_near_limit || (warm.verdict, &warm.got) != (cold.verdict, &cold.got) {
            self.has_differed = true;
        } else {
            self.agreements += 1;
        }
    }
}
