//! The vector search, written once for every instruction set.
//!
//! A lane is a position, not a board. One stack holds pending positions from many boards; the
//! search pops a vector of them, plays one round in all lanes, pushes the bites that follow and
//! keeps each board's best score. So the lanes stay full however uneven the trees are.
//!
//! A shark that faces a wall can never bite again, whatever the fish do. Such a position is scored
//! but never pushed, and five boards in eight need no search at all.

mod stack;
mod step;
mod tables;

use std::cell::RefCell;

use fearless_simd::{Level, dispatch, prelude::*};

use super::{Split, branches};
use crate::board::{Board, Cell, Score};
use stack::{Owners, Stack};
use step::Lanes;

/// The most boards in one call. A lane names its board in two bytes.
const MOST_BOARDS: usize = super::CHUNK;
const _: () = assert!(MOST_BOARDS <= 1 << 16);

/// The widest vector, in bytes.
const MOST_LANES: usize = 64;

thread_local! {
    /// Empty stacks. Making one costs more than solving a thousand boards.
    static SPARE: RefCell<Vec<Stack>> = const { RefCell::new(Vec::new()) };
}

pub(super) fn solve(level: Level, boards: &[Board], split: Split) -> Vec<Score> {
    assert!(boards.len() <= MOST_BOARDS);
    let spare = || SPARE.with_borrow_mut(Vec::pop).unwrap_or_else(Stack::new);
    let mut stacks = [spare(), spare(), spare()];
    let best = dispatch!(level, simd => first_choice(simd, boards, &mut stacks));
    let hunt = |stack: &mut Stack, mut best: Vec<Score>| {
        dispatch!(level, simd => drain(simd, stack, &mut best));
        best
    };
    let best = match split {
        Split::Branches => branches::fork(stacks.each_mut(), |stack| hunt(stack, best.clone())),
        Split::Boards => stacks.iter_mut().fold(best, |best, stack| hunt(stack, best)),
    };
    SPARE.with_borrow_mut(|spare| spare.extend(stacks));
    best
}

/// Plays the first round of every board, and pushes what follows on a stack for each distance.
#[inline(always)]
fn first_choice<S: Simd>(simd: S, boards: &[Board], stacks: &mut [Stack; 3]) -> Vec<Score> {
    let mut best = vec![Score::default(); boards.len()];
    let mut hunting: Vec<u16> = vec![0; boards.len()];
    let mut count = 0;
    for (index, (board, best)) in boards.iter().zip(&mut best).enumerate() {
        let (prey, heading) = board.at(Cell::START);
        *best = Score(prey.number());
        // Written always and kept sometimes: a branch here would be a coin toss.
        hunting[count] = index as u16;
        count += usize::from(Cell::START.neighbour(heading).is_some());
    }
    for indices in hunting[..count].chunks(S::u8s::LEN) {
        let (mut lanes, owners) = enter(simd, boards, indices);
        let bites = play(simd, &mut lanes, owners, indices.len(), &mut best);
        for (stack, bite) in stacks.iter_mut().zip(&bites) {
            stack.push(simd, &lanes, bite, owners);
        }
    }
    best
}

/// Follows every hunt on the stack to its end.
#[inline(always)]
fn drain<S: Simd>(simd: S, stack: &mut Stack, best: &mut [Score]) {
    while stack.len() > 0 {
        let (mut lanes, owners, count) = stack.pop(simd);
        for bite in &play(simd, &mut lanes, owners, count, best) {
            stack.push(simd, &lanes, bite, owners);
        }
    }
}

/// Puts a board in each lane. Storing each cell in its fish's row turns "fish by cell" into "cell
/// by fish" and transposes, both at once.
#[inline(always)]
fn enter<S: Simd>(simd: S, boards: &[Board], indices: &[u16]) -> (Lanes<S>, Owners<S>) {
    let mut rows = [[0_u8; MOST_LANES]; 16 + 3];
    for (lane, &index) in (0..MOST_LANES).zip(indices) {
        let cells = boards[usize::from(index)].packed();
        for (cell, &byte) in (0..).zip(cells) {
            rows[usize::from(byte & 15)][lane] = byte & 0xf0 | cell;
        }
        [rows[16][lane], rows[17][lane]] = index.to_le_bytes();
        rows[18][lane] = cells[0];
    }
    let mut vectors = [S::u8s::splat(simd, 0); 16 + 3];
    for (vector, row) in vectors.iter_mut().zip(&rows) {
        *vector = S::u8s::from_slice(simd, &row[..S::u8s::LEN]);
    }
    let [fish @ .., low, high, prey] = vectors;
    let wake = S::u8s::splat(simd, 0);
    (Lanes { fish, shark: prey & 0xf0, wake, score: (prey & 15) + 1 }, [low, high])
}

/// Plays a round in the first `count` lanes, and credits the bites to their boards.
#[inline(always)]
fn play<S: Simd>(
    simd: S,
    lanes: &mut Lanes<S>,
    [low, high]: Owners<S>,
    count: usize,
    best: &mut [Score],
) -> [step::Bite<S>; 3] {
    let mut bites = step::advance(simd, lanes);
    let in_use = S::u8s::from_fn(simd, |lane| lane as u8).simd_lt(count as u8);
    for bite in &mut bites {
        bite.goes_on &= in_use;
    }
    let scores = bites[0].score.max(bites[1].score).max(bites[2].score);
    for lane in 0..count.min(S::u8s::LEN) {
        let best = &mut best[usize::from(u16::from_le_bytes([low[lane], high[lane]]))];
        best.0 = best.0.max(scores[lane]);
    }
    bites
}
