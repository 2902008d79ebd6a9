//! The commonest board of all: 32 numbers in order, with one separator between each two.
//!
//! Seven fish have two digits, so such a board is always 70 bytes. No two neighbouring bytes both
//! end a number, so each pair of bytes folds into one value, and only three pairs are left empty:
//!
//! ```text
//!   bytes    7 _|6 _|1 5|_ 6|_ 1|2 _|8 _ …
//!   pairs     7 | 6 | 15| 6 | - | 12| 8  …     the hole is closed by one shuffle
//! ```
//!
//! Nothing else has to be checked. If the values make a legal board, they account for 32 last
//! digits, the 31 separators after them and 7 ones before them, which is every byte.

use fearless_simd::{i8x32, prelude::*, u8x16, u8x32, u8x64};

use crate::solver::is_wide;

pub(super) const BYTES: usize = 70;

/// The board's bytes, with the one before and the one after.
pub(super) type Window = [u8; BYTES + 2];

/// The first 64 bytes end this many numbers. The last three pairs are never empty.
const EARLY_NUMBERS: usize = 29;

/// A board's text, a byte for each pair of its bytes.
#[derive(Clone, Copy, Default)]
pub(super) struct Folded {
    /// The first 64 bytes. Where packing is one step, the holes are closed already.
    early: [u8; 32],
    /// The last sixteen bytes, with each pair's number in its first.
    late: [u8; 16],
}

/// For each byte of a vector from `$from`, the number that ends in it, or zero.
macro_rules! numbers {
    ($vector:ident, $simd:expr, $window:expr, $from:expr, $separator:expr) => {{
        let load = |at: usize| $vector::from_slice($simd, &$window[at..][..$vector::<S>::LEN]);
        let (before, digit, after) = (load($from), load($from + 1) - b'0', load($from + 2));
        let is_last = $vector::from_fn($simd, |lane| ($from + lane) as u8).simd_eq(BYTES as u8 - 1);
        let ends = (after.simd_eq($separator) | is_last) & digit.simd_le(9);
        let tens = before.simd_eq(b'1').to_vector().bitcast::<$vector<S>>() & 10;
        (digit + tens) & ends.to_vector().bitcast::<$vector<S>>()
    }};
}

#[inline(always)]
pub(super) fn fold_board<S: Simd>(simd: S, window: &Window, separator: u8) -> Folded {
    let early = if is_wide::<S>() {
        let numbers = numbers!(u8x64, simd, window, 0, separator);
        numbers.compress(!numbers.simd_eq(0)).split().0
    } else {
        let first = numbers!(u8x32, simd, window, 0, separator).pairwise_widening_add();
        first.relaxed_narrow(numbers!(u8x32, simd, window, 32, separator).pairwise_widening_add())
    };
    let late = numbers!(u8x16, simd, window, BYTES - 16, separator).pairwise_widening_add();
    Folded { early: early.to_array(), late: late.bitcast::<u8x16<S>>().to_array() }
}

/// The board's 32 numbers. They are a legal board only if the text is regular.
#[inline(always)]
pub(super) fn values<S: Simd>(simd: S, folded: &Folded) -> u8x32<S> {
    let (mut early, last) =
        (u8x32::from_slice(simd, &folded.early), u8x16::from_slice(simd, &folded.late));
    let numbers = i8x32::from_fn(simd, |lane| lane as i8);
    if !is_wide::<S>() {
        let (mut holes, mut places) = (early.simd_eq(0).to_bitmask() as u32, numbers);
        for earlier_holes in 0..3 {
            let last_before = holes.trailing_zeros() as i8 - earlier_holes - 1;
            places -= numbers.simd_gt(last_before).to_vector();
            holes &= holes.wrapping_sub(1);
        }
        early = early.swizzle_dyn(places.bitcast::<u8x32<S>>() & 31);
    }
    let low_byte_of_pair = u8x32::from_fn(simd, |number| (number.max(24) - 24) as u8 * 2);
    let late = u8x32::block_splat(last).swizzle_dyn_within_blocks(low_byte_of_pair);
    numbers.simd_lt(EARLY_NUMBERS as i8).select(early, late)
}
