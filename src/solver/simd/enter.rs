//! From boards to the first level, and from that level's gains back to boards.

use std::num::NonZero;

use fearless_simd::prelude::*;

use super::gains::Gains;
use super::level::{Level, MOST_LANES, QUEUE_CAPACITY, Queue, count, load};
use super::tables::{ALONE, OPEN_AT_START};
use super::{FIRST_LEVEL, round};
use crate::board::{Board, Fish, Score};
use crate::solver::Route;

#[derive(Default)]
pub(super) struct Entrance {
    /// The boards that need a search, with their first round played.
    pub first: Level,
    /// The packed top-left cell of every board, and room for a vector.
    first_cells: Vec<u8>,
    /// Those boards as they came, and room for a vector.
    hunted: Vec<[u8; 16]>,
    /// A bit for each board: whether it is among those.
    hunted_lanes: Vec<u64>,
}

/// The lanes whose shark can leave this first cell.
#[inline(always)]
fn is_hunted<S: Simd>(simd: S, first_cells: S::u8s) -> S::mask8s {
    !(ALONE.get(simd, first_cells >> 4) & OPEN_AT_START).simd_eq(0)
}

impl Entrance {
    pub fn admit<S: Simd>(&mut self, simd: S, boards: &[Board], queue: &mut Queue) {
        self.first_cells.clear();
        self.first_cells.extend(boards.iter().map(|board| board.packed()[0]));
        self.first_cells.extend([0; MOST_LANES]);
        let len = simd.vectorize(
            #[inline(always)]
            || self.pick_hunted(simd, boards),
        );
        self.first.len = 0;
        for start in (0..len).step_by(QUEUE_CAPACITY) {
            queue.len = QUEUE_CAPACITY.min(len - start);
            take_first_bites(simd, self.hunted[start..].as_flattened(), queue);
            round::play(simd, FIRST_LEVEL, queue, &mut self.first);
        }
    }

    #[inline(always)]
    fn pick_hunted<S: Simd>(&mut self, simd: S, boards: &[Board]) -> usize {
        self.hunted.resize(self.hunted.len().max(boards.len() + MOST_LANES), [0; 16]);
        self.hunted_lanes.clear();
        let hunted = &mut self.hunted[..];
        let mut len = 0;
        for (boards, cells) in boards.chunks(MOST_LANES).zip(self.first_cells.chunks(MOST_LANES)) {
            // The padding faces up, at a wall, so no bit is set past the last board.
            let mut lanes: u64 = 0;
            for at in (0..MOST_LANES).step_by(S::u8s::LEN) {
                lanes |= is_hunted(simd, load(simd, cells, at)).to_bitmask() << at;
            }
            self.hunted_lanes.push(lanes);
            for lane in set_bits(lanes) {
                hunted[len] = *boards[lane].packed();
                len += 1;
            }
        }
        len
    }

    fn boards(&self) -> usize {
        self.first_cells.len() - MOST_LANES
    }

    pub fn scores<S: Simd>(&mut self, simd: S, gains: &Gains) -> Vec<Score> {
        let boards = self.boards();
        simd.vectorize(
            #[inline(always)]
            || {
                let mut position = 0;
                for at in (0..boards).step_by(S::u8s::LEN) {
                    let cell = load(simd, &self.first_cells, at);
                    let is_hunted = is_hunted(simd, cell);
                    let score =
                        (cell & 15) + 1 + load(simd, &gains.sums, position).expand(is_hunted);
                    score.store_slice(&mut self.first_cells[at..][..S::u8s::LEN]);
                    position += count::<S>(is_hunted);
                }
            },
        );
        self.first_cells[..boards].iter().copied().map(Score).collect()
    }

    pub fn routes(&self, gains: &Gains) -> Vec<Route> {
        let cells = &self.first_cells[..self.boards()];
        let first = |cell: u8| Fish::from_index(cell.into());
        let one_bite = |&cell: &u8| Route::new([first(cell); 16], 1, Score(first(cell).number()));
        let mut routes: Vec<Route> = cells.iter().map(one_bite).collect();
        let mut hunts = gains.sums.iter().zip(&gains.meals);
        for (routes, &lanes) in routes.chunks_mut(MOST_LANES).zip(&self.hunted_lanes) {
            for (lane, (&sum, &meal)) in set_bits(lanes).zip(&mut hunts) {
                let first = routes[lane].padded()[0];
                routes[lane] = Route::of_meal(first, meal, Score(sum).after_eating(first));
            }
        }
        routes
    }
}

#[inline(always)]
fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = NonZero::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(lowest as usize)
    })
}

/// Fills the queue from packed boards. Going from the fish in each cell to the cell of each fish is
/// sorting the cells by their fish.
#[inline(never)]
fn take_first_bites<S: Simd>(simd: S, boards: &[u8], queue: &mut Queue) {
    simd.vectorize(
        #[inline(always)]
        || {
            let width = S::u8s::LEN;
            for at in (0..queue.len).step_by(width) {
                assert!(at <= QUEUE_CAPACITY);
                let boards = &boards[16 * at..][..16 * width];
                let mut cells = [S::u8s::splat(simd, 0); 16];
                for (index, vector) in cells.iter_mut().enumerate() {
                    *vector = load(simd, boards, index * width);
                }
                let cells = to_rows::<S>(cells);
                // The eaten fish is sorted last.
                let mut places = [S::u8s::splat(simd, u8::MAX); 16];
                let mut directions = places;
                for cell in 1..16 {
                    places[cell - 1] = cells[cell] << 4 | cell as u8;
                    directions[cell - 1] = cells[cell] << 4 | cells[cell] >> 4;
                }
                sort::<S>(&mut places);
                sort::<S>(&mut directions);
                for fish in 0..FIRST_LEVEL {
                    queue.fish[fish].store::<S>(at, directions[fish] << 4 | places[fish] & 15);
                }
                queue.fish[FIRST_LEVEL].store::<S>(at, cells[0] & 15);
                queue.shark.store::<S>(at, cells[0] & 0xf0);
            }
        },
    );
}

/// From sixteen bytes for each lane, one lane after another, to sixteen rows of a byte a lane.
///
/// Parting even bytes from odd moves the lowest bit of a byte's index to the top. Four times over,
/// that takes the byte's place within its sixteen to the top, where it picks the row.
#[inline(always)]
fn to_rows<S: Simd>(mut vectors: [S::u8s; 16]) -> [S::u8s; 16] {
    for _ in 0..4 {
        let old = vectors;
        for pair in 0..8 {
            (vectors[pair], vectors[8 + pair]) = old[2 * pair].deinterleave(old[2 * pair + 1]);
        }
    }
    vectors
}

/// Batcher's network: a fixed list of pairs to put in order, which sorts every lane alike.
#[inline(always)]
fn sort<S: Simd>(rows: &mut [S::u8s; 16]) {
    macro_rules! order {
        ($($low:literal $high:literal),*) => {
            $((rows[$low], rows[$high]) = (rows[$low].min(rows[$high]), rows[$low].max(rows[$high]));)*
        };
    }
    order!(0 1, 2 3, 0 2, 1 3, 1 2, 4 5, 6 7, 4 6, 5 7, 5 6);
    order!(0 4, 2 6, 2 4, 1 5, 3 7, 3 5, 1 2, 3 4, 5 6);
    order!(8 9, 10 11, 8 10, 9 11, 9 10, 12 13, 14 15, 12 14, 13 15, 13 14);
    order!(8 12, 10 14, 10 12, 9 13, 11 15, 11 13, 9 10, 11 12, 13 14);
    order!(0 8, 4 12, 4 8, 2 10, 6 14, 6 10, 2 4, 6 8, 10 12);
    order!(1 9, 5 13, 5 9, 3 11, 7 15, 7 11, 3 5, 7 9, 11 13);
    order!(1 2, 3 4, 5 6, 7 8, 9 10, 11 12, 13 14);
}
