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
    pub const fn index(self) -> usize {
        self as usize
    }
}

/// Runs `hunt` for each distance, on whichever threads are free. The nearest result comes first.
pub(super) fn fork<R: Send>(hunt: impl Fn(Distance) -> R + Sync) -> [R; 3] {
    #[cfg(test)]
    let hunt = super::tests::noting_threads(hunt);
    let (near, (middle, far)) = rayon::join(
        || hunt(Distance::One),
        || rayon::join(|| hunt(Distance::Two), || hunt(Distance::Three)),
    );
    [near, middle, far]
}
