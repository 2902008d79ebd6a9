//! The vector search, written once for every instruction set.
//!
//! A lane is a position, not a board. One stack holds pending positions from many boards; the
//! search pops a vector of them, plays one round in all lanes, pushes the bites that follow and
//! keeps each board's best score. So the lanes stay full however uneven the trees are.
//!
//! A shark that faces a wall can never bite again, whatever the fish do. Such a position is scored
//! but never pushed, and five boards in eight need no search at all.

mod prize;
mod round;
mod stack;
mod step;
mod tables;
mod transpose;

use std::cell::RefCell;

use fearless_simd::prelude::*;

use super::{Split, branches};
use crate::board::{Board, Cell, Fish};
pub(super) use prize::{Prize, Ranked};
use round::Round;
use stack::Stack;
use tables::OPEN_AT_START;

/// The most boards in one call. A lane names its board in two bytes.
const MOST_BOARDS: usize = super::CHUNK_BOARDS;
const _: () = assert!(MOST_BOARDS <= 1 << 16);

/// With fewer boards, a branch may never fill a vector, so its task follows it to the end.
const FEW_BOARDS: usize = 2048;

/// The widest vector, in bytes.
const MOST_LANES: usize = 64;

/// Which board each lane belongs to: the low and the high byte of its index.
type Owners<S> = [<S as Simd>::u8s; 2];

thread_local! {
    /// Empty stacks. Making one costs more than solving a thousand boards.
    static SPARE: RefCell<Vec<Stack>> = const { RefCell::new(Vec::new()) };
}

pub(super) fn solve<S: Simd, P: Prize<TRAIL>, const TRAIL: usize>(
    simd: S,
    boards: &[Board],
    split: Split,
) -> Vec<P> {
    assert!(boards.len() <= MOST_BOARDS);
    let spare = || SPARE.with_borrow_mut(Vec::pop).unwrap_or_else(Stack::new);
    let mut stacks = [spare(), spare(), spare()];
    let mut best: Vec<P> = simd.vectorize(
        #[inline(always)]
        || first_choice(simd, boards, &mut stacks),
    );
    let hunt = |stack: &mut Stack, best: &mut [P], until: Until| {
        simd.vectorize(
            #[inline(always)]
            || drain(simd, stack, best, until),
        );
    };
    match split {
        Split::Branches => {
            let until = if boards.len() < FEW_BOARDS { Until::Empty } else { Until::LanesIdle };
            branches::fork(stacks.each_mut(), &mut best, |stack, best| hunt(stack, best, until));
        }
        Split::Boards => {
            for stack in &mut stacks {
                hunt(stack, &mut best, Until::LanesIdle);
            }
        }
    }
    // The last rounds of a search leave most lanes idle, so branches that are left share theirs.
    let [near, middle, far] = &mut stacks;
    near.take_all::<TRAIL>(middle);
    near.take_all::<TRAIL>(far);
    hunt(near, &mut best, Until::Empty);
    SPARE.with_borrow_mut(|spare| spare.extend(stacks));
    best
}

/// Plays the first round of every board, and pushes what follows on a stack for each distance.
#[inline(always)]
fn first_choice<S: Simd, P: Prize<TRAIL>, const TRAIL: usize>(
    simd: S,
    boards: &[Board],
    stacks: &mut [Stack; 3],
) -> Vec<P> {
    let mut best: Vec<P> = vec![P::first(Fish::from_index(0)); boards.len()];
    let mut hunting: Vec<u16> = vec![0; boards.len()];
    let mut count = 0;
    for (index, (board, best)) in boards.iter().zip(&mut best).enumerate() {
        let (prey, direction) = board.at(Cell::START);
        *best = P::first(prey);
        // Written always and kept sometimes: a branch here would be a coin toss.
        hunting[count] = index as u16;
        count += usize::from(OPEN_AT_START >> direction.index() & 1);
    }
    let mut round = Round::new(simd);
    for indices in hunting[..count].chunks(S::u8s::LEN) {
        round.enter(simd, boards, indices);
        round.play(simd, &mut best);
        for (stack, bite) in stacks.iter_mut().zip(&round.bites) {
            stack.push(simd, &round, std::slice::from_ref(bite));
        }
    }
    best
}

#[derive(Clone, Copy)]
enum Until {
    /// Too few positions are left to fill a vector.
    LanesIdle,
    Empty,
}

/// Follows the hunts on the stack.
#[inline(always)]
fn drain<S: Simd, P: Prize<TRAIL>, const TRAIL: usize>(
    simd: S,
    stack: &mut Stack,
    best: &mut [P],
    until: Until,
) {
    let least = match until {
        Until::LanesIdle => S::u8s::LEN,
        Until::Empty => 1,
    };
    let mut round = Round::new(simd);
    while stack.len() >= least {
        stack.pop(simd, &mut round);
        round.play(simd, best);
        stack.push(simd, &round, &round.bites);
    }
}
