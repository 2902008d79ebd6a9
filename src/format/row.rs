//! The vector parser for one regular board: single separators and nothing else.
//!
//! A row of four cells has one of sixteen shapes, by which of its fish have two digits. A cell takes
//! four bytes or five, so the tens digit of cell `j`, if any, lies in the row's `j`th group of four:
//!
//! ```text
//!   bytes              1 2 _ 6|_ 1 6 _|3 _ 9 _|5 _ 1 4|_ 7
//!   digit then digit   ^      |  ^    |       |    ^  |        shape 0b1011
//! ```
//!
//! The shape is only a guess. Every byte is then checked against that shape's pattern, so text that
//! misleads the guess is refused and left to the general parser.

use fearless_simd::{prelude::*, u8x32};

use crate::board::Board;

/// Enough for the longest board and the vector loaded at its last row.
pub(super) const WINDOW: usize = 96;

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Shape {
    /// By byte: the least value allowed, and by how much it may be exceeded.
    least: [u8; 32],
    range: [u8; 32],
    /// By byte: what to subtract to get a fish's or a direction's index.
    zero: [u8; 32],
    /// The places of the four fish, four times over, then those of the directions likewise.
    gather: [u8; 32],
}

pub(super) struct Shapes([Shape; 16]);

impl Shapes {
    pub fn for_separator(separator: u8) -> &'static Self {
        match separator {
            b',' => &const { Self::new(b',') },
            b';' => &const { Self::new(b';') },
            b'\t' => &const { Self::new(b'\t') },
            _ => &const { Self::new(b' ') },
        }
    }

    const fn new(separator: u8) -> Self {
        let anything = Shape { least: [0; 32], range: [255; 32], zero: [0; 32], gather: [0; 32] };
        let mut shapes = [anything; 16];
        let mut index = 0;
        while index < 16 * 4 {
            let (tens, cell) = (index / 4, index % 4);
            let shape = &mut shapes[tens];
            let fish = 4 * cell + (tens & ((2 << cell) - 1)).count_ones() as usize;
            if tens >> cell & 1 == 1 {
                shape.allow(fish - 1, b'1', b'1');
                shape.allow(fish, b'0', b'6');
                shape.zero[fish] = b'1' - 10;
            } else {
                shape.allow(fish, b'1', b'9');
            }
            shape.allow(fish + 1, separator, separator);
            shape.allow(fish + 2, b'1', b'8');
            if cell < 3 {
                shape.allow(fish + 3, separator, separator);
            }
            let mut lane = cell;
            while lane < 16 {
                (shape.gather[lane], shape.gather[16 + lane]) = (fish as u8, fish as u8 + 2);
                lane += 4;
            }
            index += 1;
        }
        Self(shapes)
    }
}

impl Shape {
    const fn allow(&mut self, at: usize, least: u8, most: u8) {
        (self.least[at], self.range[at], self.zero[at]) = (least, most - least, least);
    }
}

/// The board at the start of `window`, whose rows have `between` between them. It takes 67 bytes
/// and three times `between`; what follows is for the caller to check.
#[inline(always)]
pub(super) fn board<S: Simd, const N: usize>(
    simd: S,
    window: &[u8; WINDOW],
    shapes: &Shapes,
    between: [u8; N],
) -> Option<Board> {
    let mut digits = 0;
    for (part, bytes) in window.as_chunks::<32>().0.iter().enumerate() {
        let is_digit = (u8x32::from_slice(simd, bytes) - b'0').simd_le(9);
        digits |= u128::from(is_digit.to_bitmask()) << (32 * part);
    }
    let tens = digits & digits >> 1;

    let zeros = u8x32::splat(simd, 0);
    let row_of_lane = u8x32::from_fn(simd, |lane| lane as u8 % 16 / 4);
    let (mut indices, mut excess, mut joined, mut start) = (zeros, zeros, true, 0);
    for row in 0..4 {
        // Carry each group's bit to the top of its nibble, then multiply the four together.
        let groups = ((tens >> start) as u32 & 0xffff) + 0x7777;
        let two_digits = ((groups & 0x8888) * 0x249) >> 12 & 15;
        let shape = &shapes.0[two_digits as usize];
        let bytes = u8x32::from_slice(simd, &window[start..start + 32]);
        let above_least = bytes - u8x32::from_slice(simd, &shape.least);
        excess |= above_least.saturating_sub(u8x32::from_slice(simd, &shape.range));
        let values = bytes - u8x32::from_slice(simd, &shape.zero);
        let values = values.swizzle_dyn(u8x32::from_slice(simd, &shape.gather));
        indices = row_of_lane.simd_eq(row).select(values, indices);
        if row < 3 {
            let end = start + 15 + two_digits.count_ones() as usize;
            joined &= window[end..end + N] == between;
            start = (end + N) % 64;
        }
    }
    if !(joined & excess.simd_eq(0).all_true()) {
        return None;
    }
    let (fish, directions) = indices.split();
    Board::from_lanes(fish, directions)
}
