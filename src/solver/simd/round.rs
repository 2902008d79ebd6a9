//! A vector of positions with the boards that they belong to, from their start to their credit.

use fearless_simd::prelude::*;

use super::step::{self, Bite, Lanes};
use super::{MOST_LANES, Owners, Prize, transpose};
use crate::board::Board;

pub(super) struct Round<S: Simd, const TRAIL: usize> {
    pub lanes: Lanes<S>,
    pub owners: Owners<S>,
    /// The [marks](Bite::mark) of the bites after the first, then zeros. Empty unless for routes.
    pub trail: [S::u8s; TRAIL],
    /// The lanes in use.
    pub count: usize,
    /// What follows, once the round is played.
    pub bites: [Bite<S>; 3],
}

impl<S: Simd, const TRAIL: usize> Round<S, TRAIL> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zeros = S::u8s::splat(simd, 0);
        let goes_on = S::mask8s::splat(simd, false);
        Self {
            lanes: Lanes { fish: [zeros; 16], shark: zeros, wake: zeros, score: zeros },
            owners: [zeros; 2],
            trail: [zeros; TRAIL],
            count: 0,
            bites: [Bite { shark: zeros, score: zeros, mark: zeros, goes_on }; 3],
        }
    }

    /// Puts a board in each lane of a new round, just after its first bite.
    #[inline(always)]
    pub fn enter(&mut self, simd: S, boards: &[Board], indices: &[u16]) {
        let mut owners = [[0_u8; MOST_LANES]; 2];
        let mut packed = [[0; 16]; MOST_LANES];
        for (lane, &index) in (0..S::u8s::LEN).zip(indices) {
            packed[lane] = *boards[usize::from(index)].packed();
            [owners[0][lane], owners[1][lane]] = index.to_le_bytes();
        }
        self.owners = [
            S::u8s::from_slice(simd, &owners[0][..S::u8s::LEN]),
            S::u8s::from_slice(simd, &owners[1][..S::u8s::LEN]),
        ];
        self.count = indices.len();
        first_bite(simd, &packed, &mut self.lanes);
    }

    /// Plays the round, and credits the hunts that end to their boards.
    #[inline(always)]
    pub fn play<P: Prize<TRAIL>>(&mut self, simd: S, best: &mut [P]) {
        step::advance(simd, &mut self.lanes, &mut self.bites);
        let in_use = S::u8s::from_fn(simd, |lane| lane as u8).simd_lt(self.count as u8);
        let zeros = S::u8s::splat(simd, 0);
        let mut ending = zeros;
        let mut going_on = zeros;
        for bite in &mut self.bites {
            bite.goes_on &= in_use;
            ending = ending.max(bite.goes_on.select(zeros, bite.score));
            going_on = going_on.max(bite.goes_on.select(bite.score, zeros));
        }
        // A hunt that ends here cannot be the best if a sibling has more already, and goes on.
        let ended = (ending.simd_ge(going_on) & in_use).to_bitmask();
        P::credit(&self.trail, &self.bites, self.owners, ended, best);
    }
}

/// From the fish in each cell to the cell of each fish, which is sorting the cells by their fish.
#[inline(never)]
fn first_bite<S: Simd>(simd: S, boards: &[[u8; 16]; MOST_LANES], lanes: &mut Lanes<S>) {
    simd.vectorize(
        #[inline(always)]
        || {
            let mut cells = lanes.fish;
            for (vector, bytes) in
                cells.iter_mut().zip(boards.as_flattened().chunks_exact(S::u8s::LEN))
            {
                *vector = S::u8s::from_slice(simd, bytes);
            }
            let cells = transpose::to_rows::<S>(cells);
            let mut places = cells;
            let mut directions = cells;
            for (cell, content) in cells.into_iter().enumerate() {
                places[cell] = content << 4 | cell as u8;
                directions[cell] = content << 4 | content >> 4;
            }
            sort::<S>(&mut places);
            sort::<S>(&mut directions);
            for fish in 0..16 {
                lanes.fish[fish] = directions[fish] << 4 | places[fish] & 15;
            }
            lanes.shark = cells[0] & 0xf0;
            lanes.score = (cells[0] & 15) + 1;
        },
    );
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
