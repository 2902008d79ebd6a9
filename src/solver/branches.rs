//! The shark's first choice as three rayon tasks.
//!
//! One board is little work for a task, so a fork covers all the boards of a chunk: one task
//! follows every hunt that starts with a one-cell move, one those with two cells, one with three.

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

/// Runs `hunt` on each branch, on whichever threads are free. Each raises its own copy of `best`,
/// and then `best` is raised to the best of them.
pub(super) fn fork<B: Send, R: Ord + Copy + Send>(
    [near, middle, far]: [B; 3],
    best: &mut [R],
    hunt: impl Fn(B, &mut [R]) + Sync,
) {
    #[cfg(test)]
    let hunt = super::tests::noting_threads(hunt);
    let mut copies = best.repeat(2);
    let (by_middle, by_far) = copies.split_at_mut(best.len());
    rayon::join(
        || hunt(near, best),
        || rayon::join(|| hunt(middle, by_middle), || hunt(far, by_far)),
    );
    for ((best, middle), far) in best.iter_mut().zip(by_middle).zip(by_far) {
        *best = (*best).max(*middle).max(*far);
    }
}
