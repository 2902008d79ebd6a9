//! Between sixteen bytes for each lane, one lane after another, and sixteen rows of a byte a lane.
//!
//! Parting even bytes from odd moves the lowest bit of a byte's index to the top. Four times over,
//! that takes the byte's place within its sixteen to the top, where it picks the row.

use fearless_simd::prelude::*;

#[inline(always)]
pub(super) fn to_rows<S: Simd>(mut vectors: [S::u8s; 16]) -> [S::u8s; 16] {
    for _ in 0..4 {
        let old = vectors;
        for pair in 0..8 {
            (vectors[pair], vectors[8 + pair]) = old[2 * pair].deinterleave(old[2 * pair + 1]);
        }
    }
    vectors
}

#[inline(always)]
pub(super) fn to_lanes<S: Simd>(mut vectors: [S::u8s; 16]) -> [S::u8s; 16] {
    for _ in 0..4 {
        let old = vectors;
        for pair in 0..8 {
            (vectors[2 * pair], vectors[2 * pair + 1]) = old[pair].interleave(old[8 + pair]);
        }
    }
    vectors
}
