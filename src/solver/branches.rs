//! The shark's first choice as three rayon tasks.
//!
//! One board is far too little work for a task, so a fork covers a whole chunk of boards: one task
//! follows every hunt that starts with a one-cell move, one those with two cells, one with three.

use crate::board::Score;

/// How far the shark goes for a bite.
#[derive(Clone, Copy, Debug)]
pub(super) enum Distance {
    One,
    Two,
    Three,
}

impl Distance {
    pub const ALL: [Self; 3] = [Self::One, Self::Two, Self::Three];

    pub const fn index(self) -> usize {
        self as usize
    }
}

/// Runs `hunt` on each branch, on whichever threads are free, and keeps each board's best score.
pub(super) fn fork<B: Send>(branches: [B; 3], hunt: impl Fn(B) -> Vec<Score> + Sync) -> Vec<Score> {
    #[cfg(test)]
    let hunt = super::tests::noting_threads(hunt);
    let [near, middle, far] = branches;
    let (mut best, (middle, far)) =
        rayon::join(|| hunt(near), || rayon::join(|| hunt(middle), || hunt(far)));
    for ((best, middle), far) in best.iter_mut().zip(middle).zip(far) {
        *best = Score(best.0.max(middle.0).max(far.0));
    }
    best
}
