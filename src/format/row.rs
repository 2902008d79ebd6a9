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

use fearless_simd::{prelude::*, u8x16, u8x32};

use crate::board::Board;

/// Enough for the longest board and the vector loaded at its last row.
pub(super) const WINDOW: usize = 96;

/// A row is loaded as two overlapping halves, the second this many bytes on. Then the first holds
/// cells 0 and 1, the second cells 2 and 3, and no shuffle has to cross between them.
const OVERLAP: usize = 5;

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Shape {
    /// By lane: the least value allowed, and by how much it may be exceeded.
    least: [u8; 32],
    range: [u8; 32],
    /// By lane: what to subtract to get a fish's or a direction's index.
    zero: [u8; 32],
    /// In each half, four times over: the lanes of its two cells' fish and directions.
    gather: [u8; 32],
}

/// Every shape of row, for one way of separating numbers and rows.
pub(super) struct Pattern {
    inner_rows: [Shape; 16],
    last_row: [Shape; 16],
    between_rows: usize,
}

impl Pattern {
    pub const ROWS: &Self = &Self::new(b' ', b"\n");
    pub const CRLF_ROWS: &Self = &Self::new(b' ', b"\r\n");

    pub fn one_line(separator: u8) -> &'static Self {
        match separator {
            b',' => &const { Self::new(b',', b",") },
            b';' => &const { Self::new(b';', b";") },
            b'\t' => &const { Self::new(b'\t', b"\t") },
            _ => &const { Self::new(b' ', b" ") },
        }
    }

    /// The length of every board: 32 numbers, seven with a second digit, and what parts them.
    pub const fn bytes(&self) -> usize {
        32 + 7 + 28 + 3 * self.between_rows
    }

    const fn new(separator: u8, between_rows: &[u8]) -> Self {
        Self {
            inner_rows: Shape::all(separator, between_rows),
            last_row: Shape::all(separator, b""),
            between_rows: between_rows.len(),
        }
    }
}

impl Shape {
    const fn all(separator: u8, end: &[u8]) -> [Self; 16] {
        let anything = Self { least: [0; 32], range: [255; 32], zero: [0; 32], gather: [0; 32] };
        let mut shapes = [anything; 16];
        let mut index = 0;
        while index < 16 * 4 {
            let (tens, cell) = (index / 4, index % 4);
            let shape = &mut shapes[tens];
            let fish = 4 * cell + (tens & ((2 << cell) - 1)).count_ones() as usize;
            if tens >> cell & 1 == 1 {
                shape.allow(fish - 1, b'1', b'1', 0);
                shape.allow(fish, b'0', b'6', 9);
            } else {
                shape.allow(fish, b'1', b'9', 0);
            }
            shape.allow(fish + 1, separator, separator, 0);
            shape.allow(fish + 2, b'1', b'8', 0);
            let (after, mut at) = (if cell < 3 { &[separator] } else { end }, 0);
            while at < after.len() {
                shape.allow(fish + 3 + at, after[at], after[at], 0);
                at += 1;
            }
            let (half, mut lane) = (cell / 2, cell % 2 * 2);
            while lane < 16 {
                shape.gather[16 * half + lane] = (fish - OVERLAP * half) as u8;
                shape.gather[16 * half + lane + 1] = (fish - OVERLAP * half) as u8 + 2;
                lane += 4;
            }
            index += 1;
        }
        shapes
    }

    /// Lets the row's byte `at` run from `least`, which stands for `index`, to `most`.
    const fn allow(&mut self, at: usize, least: u8, most: u8, index: u8) {
        let mut half = 0;
        while half < 2 {
            if let Some(lane @ 0..16) = at.checked_sub(OVERLAP * half) {
                let lane = 16 * half + lane;
                (self.least[lane], self.range[lane], self.zero[lane]) =
                    (least, most - least, least - index);
            }
            half += 1;
        }
    }
}

/// The board at the start of `window`. What follows it is for the caller to check.
#[inline(always)]
pub(super) fn board<S: Simd>(simd: S, window: &[u8; WINDOW], pattern: &Pattern) -> Option<Board> {
    let mut digits = [0; 3];
    for (digits, bytes) in digits.iter_mut().zip(window.as_chunks::<32>().0) {
        *digits = (u8x32::from_slice(simd, bytes) - b'0').simd_le(9).to_bitmask();
    }
    // Three rows lie within the first 64 bytes, and the fourth within the last 64.
    let (early, late) = (digits[0] | digits[1] << 32, digits[1] | digits[2] << 32);

    let zeros = u8x32::splat(simd, 0);
    let row_of_lane = u8x32::from_fn(simd, |lane| lane as u8 % 16 / 4);
    let (mut indices, mut excess, mut start) = (zeros, zeros, 0);
    for row in 0..4 {
        let (digits, shapes) =
            if row < 3 { (early, &pattern.inner_rows) } else { (late, &pattern.last_row) };
        let tens =
            u32::from(((digits & digits >> 1) >> if row < 3 { start } else { start % 32 }) as u16);
        // Carry each group's bit to the top of its nibble, then multiply the four together.
        let shape = &shapes[((((tens + 0x7777) & 0x8888) * 0x249) >> 12 & 15) as usize];
        let first = u8x16::from_slice(simd, &window[start..][..16]);
        let bytes = first.combine(u8x16::from_slice(simd, &window[start + OVERLAP..][..16]));
        let above_least = bytes - u8x32::from_slice(simd, &shape.least);
        excess |= above_least.saturating_sub(u8x32::from_slice(simd, &shape.range));
        let values = bytes - u8x32::from_slice(simd, &shape.zero);
        let values = values.swizzle_dyn_within_blocks(u8x32::from_slice(simd, &shape.gather));
        indices = row_of_lane.simd_eq(row).select(values, indices);
        start = (start + 15 + pattern.between_rows + tens.count_ones() as usize) % 64;
    }
    if !excess.simd_eq(0).all_true() {
        return None;
    }
    let by_cell =
        |lane: usize| (lane % 4 / 2 * 16 + lane % 16 / 4 * 4 + lane % 2 * 2 + lane / 16) as u8;
    let (fish, directions) = indices.swizzle_dyn(u8x32::from_fn(simd, by_cell)).split();
    Board::from_lanes(fish, directions)
}
