//! Looks at 64 bytes at once, and answers with a bit for each. A loop over single bytes would
//! mispredict a branch at every other number, since a fish has one digit or two at random.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

pub(super) struct ByteBlock(pub [u8; Self::BYTES]);

impl ByteBlock {
    pub const BYTES: usize = 64;

    /// The text from `start` on, with spaces past its end.
    #[inline(always)]
    pub fn at(text: &[u8], start: usize) -> Self {
        let rest = &text[start..];
        Self(rest.first_chunk().copied().unwrap_or_else(|| {
            let mut bytes = [b' '; Self::BYTES];
            bytes[..rest.len()].copy_from_slice(rest);
            bytes
        }))
    }

    /// All of a text, each block with its start.
    #[inline(always)]
    pub fn over(text: &[u8]) -> impl Iterator<Item = (usize, Self)> {
        (0..text.len()).step_by(Self::BYTES).map(
            #[inline(always)]
            |start| (start, Self::at(text, start)),
        )
    }

    #[inline(always)]
    pub fn between(&self, least: u8, most: u8) -> u64 {
        dispatch!(Level::baseline(), simd => {
            (u8x64::load_array(simd, self.0) - least).simd_le(most - least).to_bitmask()
        })
    }

    #[inline(always)]
    pub fn any_of<const N: usize>(&self, wanted: [u8; N]) -> u64 {
        dispatch!(Level::baseline(), simd => {
            let bytes = u8x64::load_array(simd, self.0);
            let mut found = bytes.simd_eq(wanted[0]);
            for &byte in &wanted[1..] {
                found |= bytes.simd_eq(byte);
            }
            found.to_bitmask()
        })
    }
}

/// Removes the lowest bit, and gives its place.
#[inline(always)]
pub(super) fn take_first(bits: &mut u64) -> Option<usize> {
    let place = (*bits != 0).then(|| bits.trailing_zeros() as usize % ByteBlock::BYTES)?;
    *bits &= *bits - 1;
    Some(place)
}
