//! Positions in memory, a byte each in every row, so that one load fills a vector.
//!
//! With N fish alive, a position's sixteen rows are:
//!
//! ```text
//!   0..N    the living fish, lowest number first: a direction's index over a cell, a nibble each
//!   N..16   a row for each bite, the latest first: the prey's place among the fish then alive
//! ```

use fearless_simd::prelude::*;

/// The widest vector, in bytes.
pub(super) const MOST_LANES: usize = 64;

/// The positions that may wait for a round. More would fill the last vectors of deep levels a little
/// better, and take more of the cache.
pub(super) const QUEUE_CAPACITY: usize = 2048;

/// A whole vector may be written at the queue's end. The odd cache line also keeps its rows in
/// different cache sets.
const QUEUE_ROW: usize = QUEUE_CAPACITY + MOST_LANES;

/// Set beside a prey's number if the shark does not face a wall after eating it.
pub(super) const GOES_ON: u8 = 0x80;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct LaneRow<const LEN: usize>([u8; LEN]);

impl<const LEN: usize> Default for LaneRow<LEN> {
    fn default() -> Self {
        Self([0; LEN])
    }
}

impl<const LEN: usize> LaneRow<LEN> {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, at: usize) -> S::u8s {
        load(simd, &self.0, at)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, at: usize, vector: S::u8s) {
        vector.store_slice(&mut self.0[at..][..S::u8s::LEN]);
    }
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, bytes: &[u8], at: usize) -> S::u8s {
    S::u8s::from_slice(simd, &bytes[at..][..S::u8s::LEN])
}

#[inline(always)]
pub(super) fn lane_numbers<S: Simd>(simd: S) -> S::u8s {
    S::u8s::from_fn(simd, |lane| lane as u8)
}

#[inline(always)]
pub(super) fn count<S: Simd>(lanes: S::mask8s) -> usize {
    lanes.to_bitmask().count_ones() as usize
}

/// Positions just after a bite, which wait for their round. They can be added at any place.
#[derive(Default)]
pub(super) struct Queue {
    pub fish: Box<[LaneRow<QUEUE_ROW>; 16]>,
    /// Packed as a fish is.
    pub shark: Box<LaneRow<QUEUE_ROW>>,
    pub len: usize,
    /// How many children may be made at once.
    pub room: usize,
    /// While it is being filled: each position's parent, as a lane of the vector that `siblings` names.
    pub parents: Box<LaneRow<QUEUE_ROW>>,
    pub siblings: Vec<Siblings>,
}

impl Queue {
    /// Each level grows to the queue's room. Many threads get small chunks, so with a room that goes
    /// by the chunk, all their levels together take no more memory than a few threads' do.
    pub fn fit_to(&mut self, boards: usize) {
        self.room = (boards / 3).clamp(4 * MOST_LANES, QUEUE_CAPACITY);
    }
}

/// Up to a vector of positions in the queue whose parents lie in one vector: where each starts.
#[derive(Clone, Copy, Default)]
pub(super) struct Siblings {
    pub parents: usize,
    pub children: usize,
}

/// Positions whose fish have moved.
#[derive(Default)]
pub(super) struct Level {
    blocks: Vec<Block>,
    pub len: usize,
}

/// One vector of them, or several narrow ones side by side.
#[derive(Clone, Default)]
pub(super) struct Block {
    pub fish: [LaneRow<MOST_LANES>; 16],
    /// By distance.
    pub bites: [Bites; 3],
}

#[derive(Clone, Default)]
pub(super) struct Bites {
    /// The prey's number, or zero with none, and perhaps [`GOES_ON`].
    pub prey: LaneRow<MOST_LANES>,
    /// The prey's place among the living.
    pub place: LaneRow<MOST_LANES>,
}

impl Level {
    /// The block with the vector of positions that starts at `at`, and where in its rows that is.
    #[inline(always)]
    pub fn vector<S: Simd>(&self, at: usize) -> (&Block, usize) {
        (&self.blocks[at / MOST_LANES], first_lane::<S>(at))
    }

    #[inline(always)]
    pub fn vector_mut<S: Simd>(&mut self, at: usize) -> (&mut Block, usize) {
        (&mut self.blocks[at / MOST_LANES], first_lane::<S>(at))
    }

    /// Adds room for so many positions, after a whole number of vectors.
    pub fn grow(&mut self, positions: usize) {
        self.len += positions;
        let blocks = self.len.div_ceil(MOST_LANES).max(self.blocks.len());
        self.blocks.resize_with(blocks, Block::default);
    }
}

/// Rounding shows the compiler that a vector from here lies within a row.
#[inline(always)]
fn first_lane<S: Simd>(at: usize) -> usize {
    at % MOST_LANES / S::u8s::LEN * S::u8s::LEN
}

/// The lanes of a row of prey whose hunts go on.
#[inline(always)]
pub(super) fn going_on<S: Simd>(prey: S::u8s) -> S::mask8s {
    prey.bitcast::<S::i8s>().simd_lt(0)
}
