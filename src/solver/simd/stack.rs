//! The pending positions of many boards, stored as the vectors that will load them.
//!
//! ```text
//!               position 0 1 2 3 4 5 …        len
//!   fish 1              [· · · · · · · · · · ·|       ]
//!     ⋮                                 └─────┘ one load pops this row of a vector of positions
//!   fish 16             [· · · · · · · · · · ·|       ]
//!   shark, wake, score  [· · · · · · · · · · ·|       ]
//!   board (two rows)    [· · · · · · · · · · ·|       ]
//!   for routes: the trail, and the mark of the bite that will extend it
//! ```
//!
//! A push packs the lanes that go on with one shuffle a row, so nothing is ever transposed.

use fearless_simd::prelude::*;

use super::prize::{LATER_BITES, extend_trail};
use super::step::Bite;
use super::{MOST_LANES, Round};

const POSITION_ROWS: usize = 21;
const ROWS: usize = POSITION_ROWS + 1 + LATER_BITES;

/// Positions in a row. A pop takes one vector's worth and pushes at most three, all deeper than
/// the shallowest it took, so a hunt of 16 bites adds at most 16 × 3 vectors to the
/// positions that it starts with. The odd cache line keeps the rows in different cache sets.
const STRIDE: usize = super::MOST_BOARDS + (16 * 3 + 7) * MOST_LANES;

type Row = [u8; STRIDE];

pub(super) struct Stack {
    rows: Box<[u8; ROWS * STRIDE]>,
    len: usize,
}

impl Stack {
    pub fn new() -> Self {
        // Zeroed pages cost nothing until they are touched, so the trail's rows are free to have.
        let rows = vec![0; ROWS * STRIDE].try_into().expect("that is its length");
        Self { rows, len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    fn rows(bytes: &mut [u8; ROWS * STRIDE]) -> (&mut [Row; POSITION_ROWS], &mut Row, &mut [Row]) {
        let (position, rest) =
            bytes.as_chunks_mut().0.split_first_chunk_mut().expect("it has them");
        let (mark, trail) = rest.split_first_mut().expect("it has them");
        (position, mark, trail)
    }

    /// Moves the positions of `other` to this stack.
    pub fn take_all<const TRAIL: usize>(&mut self, other: &mut Self) {
        let count = std::mem::take(&mut other.len);
        let rows = self.rows.chunks_mut(STRIDE).zip(other.rows.chunks(STRIDE));
        for (ours, theirs) in rows.take(if TRAIL > 0 { ROWS } else { POSITION_ROWS }) {
            ours[self.len..][..count].copy_from_slice(&theirs[..count]);
        }
        self.len += count;
    }

    /// Pushes the positions after each of `bites`, in the lanes where the hunt goes on.
    #[inline(always)]
    pub fn push<S: Simd, const TRAIL: usize>(
        &mut self,
        simd: S,
        Round { lanes, owners, trail: marks, .. }: &Round<S, TRAIL>,
        bites: &[Bite<S>],
    ) {
        let width = S::u8s::LEN;
        let ([fish @ .., shark, wake, score, low, high], mark, trail) = Self::rows(&mut self.rows);
        // Few lanes go on after any one bite, so the rows that all share are packed together.
        let mut parents = [0; 4 * MOST_LANES];
        let mut count = 0;
        for bite in bites {
            let order = S::u8s::from_fn(simd, |lane| lane as u8).compress(bite.goes_on);
            order.store_slice(&mut parents[count..][..width]);
            bite.shark.swizzle_dyn(order).store_slice(&mut shark[self.len + count..][..width]);
            bite.score.swizzle_dyn(order).store_slice(&mut score[self.len + count..][..width]);
            if TRAIL > 0 {
                bite.mark.swizzle_dyn(order).store_slice(&mut mark[self.len + count..][..width]);
            }
            count += bite.goes_on.to_bitmask().count_ones() as usize;
        }
        for done in (0..count).step_by(width) {
            let order = S::u8s::from_slice(simd, &parents[done..][..width]);
            let top = self.len + done;
            assert!(top <= STRIDE - width);
            for (row, fish) in fish.iter_mut().zip(&lanes.fish) {
                fish.swizzle_dyn(order).store_slice(&mut row[top..][..width]);
            }
            for (row, marks) in trail.iter_mut().zip(marks) {
                marks.swizzle_dyn(order).store_slice(&mut row[top..][..width]);
            }
            (lanes.shark & 15).swizzle_dyn(order).store_slice(&mut wake[top..][..width]);
            owners[0].swizzle_dyn(order).store_slice(&mut low[top..][..width]);
            owners[1].swizzle_dyn(order).store_slice(&mut high[top..][..width]);
        }
        self.len += count;
    }

    /// Pops up to a vector of positions. The other lanes hold stale ones.
    #[inline(always)]
    pub fn pop<S: Simd, const TRAIL: usize>(&mut self, simd: S, round: &mut Round<S, TRAIL>) {
        round.count = self.len.min(S::u8s::LEN);
        self.len -= round.count;
        assert!(self.len <= STRIDE - S::u8s::LEN);
        let ([fish @ .., shark, wake, score, low, high], mark, trail) = Self::rows(&mut self.rows);
        let load = |row: &Row| S::u8s::from_slice(simd, &row[self.len..self.len + S::u8s::LEN]);
        for (vector, row) in round.lanes.fish.iter_mut().zip(fish) {
            *vector = load(row);
        }
        for (vector, row) in round.trail.iter_mut().zip(trail) {
            *vector = load(row);
        }
        extend_trail::<S>(&mut round.trail, load(mark));
        round.lanes.shark = load(shark);
        round.lanes.wake = load(wake);
        round.lanes.score = load(score);
        round.owners = [load(low), load(high)];
    }
}
