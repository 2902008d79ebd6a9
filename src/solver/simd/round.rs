//! One round of the game, in every lane at once: the fish swim, and the shark looks ahead.

use fearless_simd::prelude::*;

use super::level::{Block, GOES_ON, Level, QUEUE_CAPACITY, Queue, lane_numbers};
use super::tables::{ALONE, FACING, FIRST_CELL, FIRST_OPEN, FIRST_WAY, OPEN, SECOND_WAY, STEP};
use crate::solver::{is_wide, unroll};

/// Neither a cell nor a fish.
const NOWHERE: u8 = 0xff;

/// Plays a round in each position of the queue, and adds them to `level`.
pub(super) fn play<S: Simd>(simd: S, alive: usize, queue: &Queue, level: &mut Level) {
    #[cfg(test)]
    crate::solver::tests::count_round();
    macro_rules! for_each_number {
        ($($number:literal)*) => { [$(play_with::<S, $number>),*] };
    }
    let by_alive = for_each_number!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    by_alive[alive - 1](simd, queue, level);
}

/// A copy for each number of fish, so that they can stay in registers.
fn play_with<S: Simd, const ALIVE: usize>(simd: S, queue: &Queue, level: &mut Level) {
    let start = level.len;
    level.grow(queue.len);
    simd.vectorize(
        #[inline(always)]
        || {
            for at in (0..queue.len).step_by(S::u8s::LEN) {
                assert!(at <= QUEUE_CAPACITY);
                let (block, lane) = level.vector_mut::<S>(start + at);
                let shark = queue.shark.load(simd, at);
                let cells = swim::<S, ALIVE>(simd, queue, at, shark & 15, (block, lane));
                let in_use = lane_numbers(simd).simd_lt((queue.len - at).min(S::u8s::LEN) as u8);
                let targets = cells_ahead(simd, shark, in_use);

                // The prey in each target: its direction's index over its place among the living.
                let mut prey = [S::u8s::splat(simd, NOWHERE); 3];
                for (place, cell) in cells.into_iter().enumerate() {
                    let facing = block.fish[place].load(simd, lane);
                    block.fish[place].store::<S>(lane, facing | cell);
                    for (prey, target) in prey.iter_mut().zip(targets) {
                        *prey = cell.simd_eq(target).select(facing | place as u8, *prey);
                    }
                }
                for row in ALIVE..16 {
                    block.fish[row].store::<S>(lane, queue.fish[row].load(simd, at));
                }
                unroll!(distance in [0 1 2] {
                    bite(simd, ALIVE, distance, targets[distance], prey[distance], (block, lane));
                });
            }
        },
    );
}

/// Moves the fish at `at` of the queue. Gives their cells, and leaves their directions in the block.
#[inline(always)]
fn swim<S: Simd, const ALIVE: usize>(
    simd: S,
    queue: &Queue,
    at: usize,
    shark: S::u8s,
    (block, lane): (&mut Block, usize),
) -> [S::u8s; ALIVE] {
    let mut cells = [shark; ALIVE];
    for (cell, row) in cells.iter_mut().zip(queue.fish.iter()) {
        *cell = row.load(simd, at) & 15;
    }
    unroll!(fish in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14] {
        if fish < ALIVE {
            let from = cells[fish];
            let (to, facing) = stroke(simd, from, queue.fish[fish].load(simd, at), shark);
            // Whichever fish is there takes this one's place.
            for cell in &mut cells {
                *cell = cell.simd_eq(to).select(from, *cell);
            }
            cells[fish] = to;
            block.fish[fish].store::<S>(lane, facing);
        }
    });
    cells
}

/// A fish's next cell, and its direction in the high nibble: the first, from its own onward, with
/// neither a wall nor the shark. Only the direction is read from `fish`. Each fish waits for the one
/// before it, so what counts is the number of steps from `cell` to the next.
#[inline(always)]
fn stroke<S: Simd>(simd: S, cell: S::u8s, fish: S::u8s, shark: S::u8s) -> (S::u8s, S::u8s) {
    if is_wide::<S>() {
        let placed = fish & 0x70 | cell;
        return either_way::<S>([FIRST_WAY.get(simd, placed), SECOND_WAY.get(simd, placed)], shark);
    }
    // One turn gets past the shark. If a wall is there, the fish turns to the first open direction.
    let way = fish >> 4;
    let way = turn_if::<S>(cell.simd_eq(shark - STEP.get(simd, way)), way);
    let first = turn_if::<S>(FIRST_CELL.get(simd, cell).simd_eq(shark), FIRST_OPEN.get(simd, cell));
    let way = faces_wall(simd, cell, way).select(first, way);
    (cell + STEP.get(simd, way), FACING.get(simd, way))
}

/// The shark can block only one of a fish's [`FIRST_WAY`] and [`SECOND_WAY`].
#[inline(always)]
fn either_way<S: Simd>([first, second]: [S::u8s; 2], shark: S::u8s) -> (S::u8s, S::u8s) {
    let way = (first & 15).simd_eq(shark).select(second, first);
    (way & 15, way & 0x70)
}

/// A lane of a mask is −1 where it is set.
#[inline(always)]
fn turn_if<S: Simd>(lanes: S::mask8s, way: S::u8s) -> S::u8s {
    way - lanes.to_vector().bitcast::<S::u8s>()
}

#[inline(always)]
fn faces_wall<S: Simd>(simd: S, cell: S::u8s, way: S::u8s) -> S::mask8s {
    (OPEN.get(simd, cell) & ALONE.get(simd, way)).simd_eq(0)
}

/// The cells at distances one, two and three, or [`NOWHERE`].
#[inline(always)]
fn cells_ahead<S: Simd>(simd: S, shark: S::u8s, mut on_board: S::mask8s) -> [S::u8s; 3] {
    let heading = shark >> 4;
    let mut cell = shark & 15;
    let mut targets = [cell; 3];
    for target in &mut targets {
        on_board &= !faces_wall(simd, cell, heading);
        cell = (cell + STEP.get(simd, heading)) & 15;
        *target = on_board.select(cell, S::u8s::splat(simd, NOWHERE));
    }
    targets
}

#[inline(always)]
fn bite<S: Simd>(
    simd: S,
    alive: usize,
    distance: usize,
    target: S::u8s,
    prey: S::u8s,
    (block, lane): (&mut Block, usize),
) {
    // From a place among the living to a number: step over each fish that was eaten before it.
    let mut number = ((prey & 15) + 1).bitcast::<S::i8s>();
    for eaten in &block.fish[alive..] {
        number -= number.simd_gt(eaten.load(simd, lane).bitcast::<S::i8s>()).to_vector();
    }
    let number = prey.simd_eq(NOWHERE).select(S::u8s::splat(simd, 0), number.bitcast());
    // With no prey the direction is 15, which is open nowhere.
    let ends = faces_wall(simd, target & 15, prey >> 4) | S::mask8s::splat(simd, alive == 1);
    let bites = &mut block.bites[distance];
    bites.prey.store::<S>(lane, ends.select(number, number | GOES_ON));
    bites.place.store::<S>(lane, prey & 15);
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Fallback, u8x16};

    use super::*;

    /// The search looks whole moves up only on a processor with AVX-512. This runs on any.
    #[test]
    fn looking_up_and_turning_give_every_fish_the_same_stroke() {
        let simd = Fallback::new();
        let cell = u8x16::from_fn(simd, |lane| lane as u8);
        for (direction, shark) in (0..8).flat_map(|way| (0..16).map(move |cell| (way, cell))) {
            let sharks = u8x16::splat(simd, shark);
            let ways = [FIRST_WAY, SECOND_WAY]
                .map(|ways| u8x16::from_slice(simd, &ways.0[usize::from(direction)]));
            let (to, facing) = either_way::<Fallback>(ways, sharks);
            let turned = stroke(simd, cell, u8x16::splat(simd, direction << 4), sharks);
            assert_eq!((*to, *facing), (*turned.0, *turned.1), "{direction} {shark}");
        }
    }
}
