//! The vector search, written once for every instruction set.
//!
//! A lane is a position, not a board. Every bite leaves one fish fewer, so the positions of many
//! boards fall into levels by how many fish are alive:
//!
//! ```text
//!   15 alive   a   b   c   d       a `round` is played in every position of a level
//!              │╲      │╲  │
//!   14 alive   a₁ a₂   c₁ c₃ d₂    the bites that follow fill the next level (`descend`)
//!              │           │╲
//!   13 alive   a₁₁       d₂₁ d₂₂   what each can still eat flows back to its parent (`gains`)
//! ```
//!
//! So the lanes stay full however uneven the trees are, and a round moves only living fish. Children
//! keep the order of their parents, so no lane needs to know its board.
//!
//! A shark that faces a wall can never bite again, whatever the fish do. Such a bite is scored but
//! makes no position, and five boards in eight need no search at all.

mod descend;
mod enter;
mod gains;
mod level;
mod round;
mod tables;

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::prelude::*;

use super::branches::{self, Distance};
use super::{Route, Split};
use crate::board::{Board, Score};
use enter::Entrance;
use gains::{Gains, Gathered};
use level::{Level, Queue};

/// The fish that are alive after the first bite.
const FIRST_LEVEL: usize = 15;

const EVERY_DISTANCE: Range<usize> = 0..3;

/// The levels below the first. A thread has one, since nothing forks while it is in use. New pages
/// cost more than solving a thousand boards, so it is kept.
#[derive(Default)]
struct Depths {
    queue: Queue,
    /// By how many fish are alive, with what each position can still eat.
    levels: [(Level, Gains); FIRST_LEVEL],
}

thread_local! {
    static DEPTHS: RefCell<Depths> = RefCell::default();
    /// A thread that waits for a branch may start another search, and then needs a second.
    static ENTRANCES: RefCell<Vec<Entrance>> = const { RefCell::new(Vec::new()) };
}

pub(super) fn scores<S: Simd>(simd: S, boards: &[Board], split: Split) -> Vec<Score> {
    search(simd, boards, split, Gathered::Scores, |entrance, gains| entrance.scores(simd, gains))
}

pub(super) fn routes<S: Simd>(simd: S, boards: &[Board], split: Split) -> Vec<Route> {
    search(simd, boards, split, Gathered::Routes, |entrance, gains| entrance.routes(gains))
}

/// Gives `conclude` what the shark can eat after its first bite, on each board where it does not
/// face a wall.
fn search<S: Simd, R>(
    simd: S,
    boards: &[Board],
    split: Split,
    gathered: Gathered,
    conclude: impl FnOnce(&mut Entrance, &Gains) -> R,
) -> R {
    let mut entrance = ENTRANCES.with_borrow_mut(Vec::pop).unwrap_or_default();
    DEPTHS.with_borrow_mut(|depths| entrance.admit(simd, boards, &mut depths.queue));
    let hunt = |distances: Range<usize>| {
        DEPTHS.with_borrow_mut(|Depths { queue, levels }| {
            queue.fit_to(boards.len());
            let mut gains = Gains::default();
            follow(simd, &entrance.first, distances, gathered, queue, levels, &mut gains);
            gains
        })
    };
    let gains = match split {
        Split::Boards => hunt(EVERY_DISTANCE),
        Split::Branches => {
            let branch = |distance: Distance| hunt(distance.index()..distance.index() + 1);
            let [near, middle, far] = branches::fork(branch);
            near.or_better(&middle).or_better(&far)
        }
    };
    let result = conclude(&mut entrance, &gains);
    ENTRANCES.with_borrow_mut(|spare| spare.push(entrance));
    result
}

/// Fills `gains` for a level whose round has been played, from its bites at these distances.
/// `deeper` has a level for each smaller number of fish.
///
/// When the queue is full, its positions are solved before the rest are made. So memory does not
/// depend on the size of the trees.
fn follow<S: Simd>(
    simd: S,
    level: &Level,
    distances: Range<usize>,
    gathered: Gathered,
    queue: &mut Queue,
    deeper: &mut [(Level, Gains)],
    gains: &mut Gains,
) {
    let alive = deeper.len();
    let ((next, next_gains), deeper) = deeper.split_last_mut().expect("a hunt ends with its fish");
    gains.make_room(level.len, gathered);
    let mut start = 0;
    while start < level.len {
        let end = descend::descend(simd, level, alive, start, distances.clone(), queue);
        next.len = 0;
        if queue.len > 0 {
            round::play(simd, alive - 1, queue, next);
            follow(simd, next, EVERY_DISTANCE, gathered, queue, deeper, next_gains);
        }
        gains.collect(simd, level, start..end, distances.clone(), next_gains);
        start = end;
    }
}
