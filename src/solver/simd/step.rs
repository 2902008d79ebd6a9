//! One round of the game, in every lane at once: the fish swim, and the shark looks ahead.
//!
//! An eaten fish travels in the shark's cell. No fish may swim there, so none displaces it, and
//! the tables give it no way out. So the eaten need no flag and no special case.

use fearless_simd::prelude::*;

use super::tables::{
    ALONE, CLEAR, FIRST_HIGH, FIRST_LOW, FIRST_WAY, NEAR, ONWARD, OPEN, SECOND_WAY, STEP,
};
use crate::solver::{is_wide, unroll};

/// A vector of positions just after a bite.
#[derive(Clone, Copy)]
pub(super) struct Lanes<S: Simd> {
    /// By fish: its direction's index over its cell, a nibble each.
    pub fish: [S::u8s; 16],
    /// The shark, packed as a fish is.
    pub shark: S::u8s,
    /// The cell that the shark has just left, where the fish eaten earlier still are.
    pub wake: S::u8s,
    pub score: S::u8s,
}

/// The bite at one distance, in the lanes that have a fish there.
#[derive(Clone, Copy)]
pub(in crate::solver) struct Bite<S: Simd> {
    pub shark: S::u8s,
    /// Unchanged in the lanes with no bite.
    pub score: S::u8s,
    /// How near the bite is, from 3 down to 1, over the prey's index. Zero with no bite.
    pub mark: S::u8s,
    /// The lanes that bit, and do not face a wall afterwards.
    pub goes_on: S::mask8s,
}

/// Moves the fish of `lanes`, and returns the bites at distances one, two and three.
// One copy for each instruction set. Inlined into every caller, it takes minutes to compile.
#[inline(never)]
pub(super) fn advance<S: Simd>(simd: S, lanes: &mut Lanes<S>, bites: &mut [Bite<S>; 3]) {
    simd.vectorize(
        #[inline(always)]
        || *bites = swim_and_look(simd, lanes),
    );
}

#[inline(always)]
fn swim_and_look<S: Simd>(simd: S, lanes: &mut Lanes<S>) -> [Bite<S>; 3] {
    let shark = lanes.shark & 15;
    let heading = lanes.shark >> 4;
    let mut cells = lanes.fish;
    let mut raised = lanes.fish;
    let wake = lanes.wake;
    for cell in &mut cells {
        *cell &= 15;
        *cell = cell.simd_eq(wake).select(shark, *cell);
    }

    // With few registers, each half of the fish moves among itself, and the other half learns of
    // those moves afterwards. With many, it learns at once, while the next move is looked up.
    let is_wide = is_wide::<S>();
    let mut moves = [(shark, shark); 8];
    unroll!(half in [0 8] {
        unroll!(member in [0 1 2 3 4 5 6 7] {
            let fish = half + member;
            let from = cells[half + member];
            let (to, facing) = if is_wide {
                let placed = lanes.fish[fish] & 0x70 | from;
                let ways = [FIRST_WAY.get(simd, placed), SECOND_WAY.get(simd, placed)];
                stroke_by_ways::<S>(ways, from, shark)
            } else {
                stroke_by_sets(simd, from, lanes.fish[fish], shark)
            };
            displace::<S>(if is_wide { &mut cells } else { &mut cells[half..][..8] }, (from, to));
            cells[fish] = to;
            raised[fish] = facing;
            moves[member] = (from, to);
        });
        if !is_wide {
            for swap in moves {
                displace::<S>(&mut cells[8 - half..][..8], swap);
            }
        }
    });

    let mut targets = [shark; 3];
    let mut target = shark;
    let mut on_board = S::mask8s::splat(simd, true);
    for slot in &mut targets {
        on_board &= !faces_wall(simd, target, heading);
        target = (target + STEP.get(simd, heading)) & 15;
        *slot = on_board.select(target, S::u8s::splat(simd, NOWHERE));
    }

    // The prey in each target: its direction's index over its own, a nibble each.
    let mut prey = [S::u8s::splat(simd, NOWHERE); 3];
    for fish in 0..16 {
        let label = raised[fish] | fish as u8;
        for (prey, target) in prey.iter_mut().zip(targets) {
            *prey = cells[fish].simd_eq(target).select(label, *prey);
        }
        lanes.fish[fish] = raised[fish] | cells[fish];
    }
    [
        bite(simd, lanes.score, targets[0], prey[0], 3),
        bite(simd, lanes.score, targets[1], prey[1], 2),
        bite(simd, lanes.score, targets[2], prey[2], 1),
    ]
}

/// Neither a cell nor a fish's label.
const NOWHERE: u8 = 0xff;

/// Takes whichever of these fish is at `to` to `from`.
#[inline(always)]
fn displace<S: Simd>(cells: &mut [S::u8s], (from, to): (S::u8s, S::u8s)) {
    for cell in cells {
        *cell = cell.simd_eq(to).select(from, *cell);
    }
}

/// A fish's next cell, and its direction in the high nibble: the first, from its own onward, with
/// neither a wall nor the shark. Only the direction is read from `fish`.
#[inline(always)]
fn stroke_by_sets<S: Simd>(simd: S, cell: S::u8s, fish: S::u8s, shark: S::u8s) -> (S::u8s, S::u8s) {
    let free = OPEN.get(simd, cell) & CLEAR.get(simd, (shark + NEAR - cell).min(15));
    let onward = free & ONWARD.get(simd, fish >> 4);
    let choice = onward.simd_eq(0).select(free, onward);
    let first = FIRST_LOW.get(simd, choice & 15).min(FIRST_HIGH.get(simd, choice >> 4));
    (cell - NEAR + (first & 15), first & 0x70)
}

/// The same in half the steps, from the fish's [`FIRST_WAY`] and [`SECOND_WAY`]: the shark can block
/// only one. Each fish waits for the one before it, so it is the number of steps that counts.
#[inline(always)]
fn stroke_by_ways<S: Simd>(
    [first, second]: [S::u8s; 2],
    cell: S::u8s,
    shark: S::u8s,
) -> (S::u8s, S::u8s) {
    let is_blocked = (first & 15).simd_eq(shark);
    let unblocked = cell.simd_eq(shark).select(cell, first & 15);
    (is_blocked.select(second & 15, unblocked), is_blocked.select(second, first) & 0x70)
}

#[inline(always)]
fn faces_wall<S: Simd>(simd: S, cell: S::u8s, direction: S::u8s) -> S::mask8s {
    (OPEN.get(simd, cell) & ALONE.get(simd, direction)).simd_eq(0)
}

#[inline(always)]
fn bite<S: Simd>(simd: S, score: S::u8s, target: S::u8s, prey: S::u8s, nearness: u8) -> Bite<S> {
    let cell = target & 15;
    Bite {
        shark: prey & 0xf0 | cell,
        score: prey.simd_eq(NOWHERE).select(score, score + (prey & 15) + 1),
        mark: prey.simd_eq(NOWHERE).select(S::u8s::splat(simd, 0), prey & 15 | (nearness << 4)),
        // With no prey the direction is 15, which is open nowhere.
        goes_on: !faces_wall(simd, cell, prey >> 4),
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Fallback, u8x16};

    use super::*;

    /// The search reaches the tables only on a processor with AVX-512. This runs on any.
    #[test]
    fn the_tables_and_the_sets_give_every_fish_the_same_stroke() {
        let simd = Fallback::new();
        let cell = u8x16::from_fn(simd, |lane| lane as u8);
        for (direction, shark) in (0..8).flat_map(|way| (0..16).map(move |cell| (way, cell))) {
            let fish = u8x16::splat(simd, direction << 4);
            let sharks = u8x16::splat(simd, shark);
            let ways = [FIRST_WAY, SECOND_WAY]
                .map(|ways| u8x16::from_slice(simd, &ways.0[usize::from(direction)]));
            let (to, mut facing) = stroke_by_ways::<Fallback>(ways, cell, sharks);
            let (expected_to, expected_facing) = stroke_by_sets(simd, cell, fish, sharks);
            // The direction of an eaten fish means nothing.
            facing[shark.into()] = expected_facing[shark.into()];
            assert_eq!((*to, *facing), (*expected_to, *expected_facing), "{direction} {shark}");
        }
    }
}
