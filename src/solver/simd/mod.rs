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
            stack.push(simd, &lanes, std::slice::from_ref(bite), owners);
        }
    }
    best
}

/// Follows every hunt on the stack to its end.
#[inline(always)]
fn drain<S: Simd>(simd: S, stack: &mut Stack, best: &mut [Score]) {
    while stack.len() > 0 {
        let (mut lanes, owners, count) = stack.pop(simd);
        let bites = play(simd, &mut lanes, owners, count, best);
        stack.push(simd, &lanes, &bites, owners);
    }
}

/// Puts a board in each lane, just after its first bite.
#[inline(always)]
fn enter<S: Simd>(simd: S, boards: &[Board], indices: &[u16]) -> (Lanes<S>, Owners<S>) {
    let mut owners = [[0_u8; MOST_LANES]; 2];
    let mut cells = [S::u8s::splat(simd, 0); 16];
    for (lane, &index) in (0..S::u8s::LEN).zip(indices) {
        let (vector, block) = (lane / (S::u8s::LEN / 16), lane % (S::u8s::LEN / 16));
        cells[vector].as_mut_slice()[16 * block..][..16]
            .copy_from_slice(boards[usize::from(index)].packed());
        [owners[0][lane], owners[1][lane]] = index.to_le_bytes();
    }
    // Parting even bytes from odd four times leaves each vector with one cell of every board.
    for _ in 0..4 {
        let mixed = cells;
        for pair in 0..8 {
            (cells[pair], cells[8 + pair]) = mixed[2 * pair].deinterleave(mixed[2 * pair + 1]);
        }
    }
    // From the fish in each cell to the cell of each fish.
    let mut fish = [S::u8s::splat(simd, 0); 16];
    for (cell, content) in (0_u8..).zip(cells) {
        let (number, placed) = (content & 15, content & 0xf0 | cell);
        for (index, fish) in (0_u8..).zip(&mut fish) {
            *fish = number.simd_eq(index).select(placed, *fish);
        }
    }
    let (prey, wake) = (cells[0], S::u8s::splat(simd, 0));
    let owners = [
        S::u8s::from_slice(simd, &owners[0][..S::u8s::LEN]),
        S::u8s::from_slice(simd, &owners[1][..S::u8s::LEN]),
    ];
    (Lanes { fish, shark: prey & 0xf0, wake, score: (prey & 15) + 1 }, owners)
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
    // The other lanes credit nothing to the first board, which is cheaper than leaving them out.
    let nothing = S::u8s::splat(simd, 0);
    let scores = in_use.select(scores, nothing);
    let (early, late) = in_use.select(low, nothing).interleave(in_use.select(high, nothing));
    let (early, late) = (S::u16s::from_bytes(early), S::u16s::from_bytes(late));
    for lane in 0..S::u16s::LEN {
        for (owner, score) in
            [(early[lane], scores[lane]), (late[lane], scores[S::u16s::LEN + lane])]
        {
            let best = &mut best[usize::from(u16::from_le(owner))];
            best.0 = best.0.max(score);
        }
    }
    bites
}
