//! The pending positions of many boards, stored as the vectors that will load them.
//!
//! ```text
//!               position 0 1 2 3 4 5 …        len
//!   fish 1              [· · · · · · · · · · ·|       ]
//!     ⋮                                 └─────┘ one load pops this row of a vector of positions
//!   fish 16             [· · · · · · · · · · ·|       ]
//!   shark, wake, score  [· · · · · · · · · · ·|       ]
//!   board (two rows)    [· · · · · · · · · · ·|       ]
//! ```
//!
//! A push packs the lanes that go on with one shuffle a row, so nothing is ever transposed.

use fearless_simd::prelude::*;

use super::MOST_LANES;
use super::step::{Bite, Lanes};

const ROWS: usize = 21;

/// Positions in a row. A pop takes one vector's worth and pushes at most three, all deeper than
/// the shallowest it took, so a hunt of 16 bites adds at most 16 × 3 vectors of 64 lanes to the
/// positions that it starts with. The odd cache line keeps the rows in different cache sets.
const STRIDE: usize = super::MOST_BOARDS + (16 * 3 + 3) * 64;

/// Which board each lane belongs to: the low and the high byte of its index.
pub(super) type Owners<S> = [<S as Simd>::u8s; 2];

pub(super) struct Stack {
    rows: Box<[[u8; STRIDE]; ROWS]>,
    len: usize,
}

impl Stack {
    pub fn new() -> Self {
        let rows = vec![[0; STRIDE]; ROWS].try_into().expect("the length is ROWS");
        Self { rows, len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Pushes the positions after each of `bites`, in the lanes where the hunt goes on.
    #[inline(always)]
    pub fn push<S: Simd>(
        &mut self,
        simd: S,
        lanes: &Lanes<S>,
        bites: &[Bite<S>],
        owners: Owners<S>,
    ) {
        let width = S::u8s::LEN;
        let [fish @ .., shark, wake, score, low, high] = &mut *self.rows;
        // Few lanes go on after any one bite, so the rows that all share are packed together.
        let (mut parents, mut count) = ([0; 4 * MOST_LANES], 0);
        for bite in bites {
            let order = S::u8s::from_fn(simd, |lane| lane as u8).compress(bite.goes_on);
            order.store_slice(&mut parents[count..][..width]);
            bite.shark.swizzle_dyn(order).store_slice(&mut shark[self.len + count..][..width]);
            bite.score.swizzle_dyn(order).store_slice(&mut score[self.len + count..][..width]);
            count += bite.goes_on.to_bitmask().count_ones() as usize;
        }
        for done in (0..count).step_by(width) {
            let order = S::u8s::from_slice(simd, &parents[done..][..width]);
            let top = self.len + done;
            assert!(top <= STRIDE - width);
            for (row, fish) in fish.iter_mut().zip(&lanes.fish) {
                fish.swizzle_dyn(order).store_slice(&mut row[top..][..width]);
            }
            (lanes.shark & 15).swizzle_dyn(order).store_slice(&mut wake[top..][..width]);
            owners[0].swizzle_dyn(order).store_slice(&mut low[top..][..width]);
            owners[1].swizzle_dyn(order).store_slice(&mut high[top..][..width]);
        }
        self.len += count;
    }

    /// Pops up to a vector of positions, and says how many. The other lanes hold stale ones.
    #[inline(always)]
    pub fn pop<S: Simd>(&mut self, simd: S) -> (Lanes<S>, Owners<S>, usize) {
        let count = self.len.min(S::u8s::LEN);
        self.len -= count;
        assert!(self.len <= STRIDE - S::u8s::LEN);
        let mut vectors = [S::u8s::splat(simd, 0); ROWS];
        for (vector, row) in vectors.iter_mut().zip(self.rows.iter()) {
            *vector = S::u8s::from_slice(simd, &row[self.len..self.len + S::u8s::LEN]);
        }
        let [fish @ .., shark, wake, score, low, high] = vectors;
        (Lanes { fish, shark, wake, score }, [low, high], count)
    }
}
