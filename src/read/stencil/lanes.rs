//! Reads the numbers of 32 records at once, one record to a byte lane, and checks every byte.
//!
//! A board always has seven two-digit fish, so in a file that a program wrote, its text has one
//! length. Transposed, row j holds byte j of every record. A lane is then out of step with the
//! pattern only by the number of tens digits that it has passed:
//!
//! ```text
//!   pattern    F , D , F , D , F …
//!   lane 0     7 , 6 , 2 , 3 , 1 5 …      in step, until its third fish
//!   lane 1     1 2 , 6 , 1 6 , 3 , …      one ahead after its first fish, two after its second
//! ```
//!
//! That number is at most 7, so three selections, by 4, by 2 and by 1, bring every lane into step.

use fearless_simd::{mask8x32, prelude::*, u8x16, u8x32};

use crate::board::Board;
use crate::solver::unroll;

pub(super) const LANES: usize = 32;

/// The text that is in sight from a record's first number on.
pub(in crate::read) const WINDOW_BYTES: usize = 1024;

/// Rows beyond the pattern's own that are looked at: seven for tens digits, and two to look ahead.
const SPARE_ROWS: usize = 9;

pub(super) type Window = [u8; WINDOW_BYTES];

/// Room for the transposed text.
pub(super) type Rows = [ByteRow; WINDOW_BYTES];

/// A byte for each lane. Aligned, it never lies in two cache lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
pub(super) struct ByteRow([u8; LANES]);

impl ByteRow {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> u8x32<S> {
        u8x32::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, vector: u8x32<S>) {
        vector.store_array(&mut self.0);
    }
}

/// The values that a byte of the pattern may have: `least`, and `span` more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Allowed {
    least: ByteRow,
    span: ByteRow,
}

impl Allowed {
    /// Zero in the lanes whose byte is allowed.
    #[inline(always)]
    fn excess<S: Simd>(&self, simd: S, bytes: u8x32<S>) -> u8x32<S> {
        (bytes - self.least.load(simd)).saturating_sub(self.span.load(simd))
    }
}

/// The text of a board's numbers, as it would be if every fish had one digit.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Pattern {
    bytes: Vec<Allowed>,
    /// Where the fish stand, in the order of the text.
    fish: Vec<usize>,
    /// Where each of the board's 32 numbers stands.
    numbers: [usize; 32],
    /// What stands before a fish of one digit, if every fish takes two bytes.
    pad: Option<u8>,
}

impl Pattern {
    pub fn new(pad: Option<u8>) -> Self {
        Self { bytes: Vec::new(), fish: Vec::new(), numbers: [0; 32], pad }
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    pub fn fits_window(&self) -> bool {
        self.len() + SPARE_ROWS <= WINDOW_BYTES
    }

    /// How much longer than the pattern a record's text is.
    pub fn tens_digits(&self) -> usize {
        if self.pad.is_some() { 0 } else { 7 }
    }

    /// The fish that may lengthen the text, counted from `start` of the pattern.
    pub fn unpadded_fish_from(&self, start: usize) -> Vec<usize> {
        let fish = self.fish.iter().filter(|_| self.pad.is_none());
        fish.filter_map(|at| at.checked_sub(start)).collect()
    }

    fn push(&mut self, least: u8, span: u8) {
        self.bytes.push(Allowed { least: ByteRow([least; LANES]), span: ByteRow([span; LANES]) });
    }

    pub fn push_literal(&mut self, text: &[u8]) {
        for &byte in text {
            self.push(byte, 0);
        }
    }

    /// Adds the place of one of the board's 32 numbers, from 0.
    pub fn push_number(&mut self, index: usize) {
        self.numbers[index] = self.len();
        if index % 2 == 1 {
            return self.push(b'1', 7);
        }
        // A fish's row is checked after its text has been replaced with its number.
        self.fish.push(self.len());
        self.push(1, 15);
        if self.pad.is_some() {
            self.push(b'0', 9);
        }
    }

    /// Reads a board from each window, and says how many from the first on are good.
    // One copy for each instruction set, whose registers it has to itself.
    #[inline(never)]
    pub fn read<S: Simd>(
        &self,
        simd: S,
        windows: &[&Window; LANES],
        rows: &mut Rows,
        boards: &mut Vec<Board>,
        most: usize,
    ) -> usize {
        simd.vectorize(
            #[inline(always)]
            || {
                load_rows(simd, windows, rows, self.len() + self.tens_digits());
                let excess = match self.pad {
                    None => self.bring_into_step(simd, rows),
                    Some(pad) => self.read_padded_fish(simd, rows, pad),
                };
                let (cells, has_each_fish) = self.cells(simd, rows);
                let is_good = has_each_fish & excess.simd_eq(0);
                let good = most.min(is_good.to_bitmask().trailing_ones() as usize);
                let pairs = transpose(simd, cells);
                // Lanes 0 to 15 are the left halves of these, and the others the right.
                for (half, count) in [good.min(16), good.saturating_sub(16)].into_iter().enumerate()
                {
                    let cells =
                        pairs[..count].iter().map(|pair| pair.as_slice().as_chunks().0[half]);
                    boards.extend(cells.map(Board::from_checked_cells));
                }
                good
            },
        )
    }

    /// Takes the tens digits out of every lane, and leaves each fish's number in its row.
    #[inline(always)]
    fn bring_into_step<S: Simd>(&self, simd: S, rows: &mut Rows) -> u8x32<S> {
        let mut excess = self.excess(simd, &rows[..self.fish[0]]);
        let mut lead = Lead::new(simd);
        let mut first = rows[self.fish[0]].load(simd);
        let mut second = rows[self.fish[0] + 1].load(simd);
        for (index, &at) in self.fish.iter().enumerate() {
            let has_tens = (second - b'0').simd_le(9);
            let units = has_tens.select(second, first) - b'0';
            let is_number = units.simd_le(9) & (first.simd_eq(b'1') | !has_tens);
            let fish = fish_number(simd, units, has_tens, is_number);
            rows[at].store(fish);
            excess |= (fish - 1) & 0xf0;
            lead.add(has_tens);
            let next_fish = self.fish.get(index + 1).copied().unwrap_or(self.len());
            // This one check spares all those below.
            assert!(at < next_fish && next_fish <= WINDOW_BYTES - SPARE_ROWS);
            let mut in_step = InStep::new(simd, lead, &rows[at + 1..]);
            for (row, allowed) in (at + 1..next_fish).zip(&self.bytes[at + 1..next_fish]) {
                let vector = in_step.next(simd, &rows[row..]);
                excess |= allowed.excess(simd, vector);
                rows[row].store(vector);
            }
            first = in_step.next(simd, &rows[next_fish..]);
            second = in_step.next(simd, &rows[next_fish + 1..]);
        }
        excess
    }

    #[inline(always)]
    fn read_padded_fish<S: Simd>(&self, simd: S, rows: &mut Rows, pad: u8) -> u8x32<S> {
        for &at in &self.fish {
            let first = rows[at].load(simd);
            let units = rows[at + 1].load(simd) - b'0';
            let has_tens = first.simd_eq(b'1');
            rows[at].store(fish_number(simd, units, has_tens, has_tens | first.simd_eq(pad)));
        }
        self.excess(simd, rows)
    }

    /// Zero in the lanes where these rows fit the start of the pattern.
    #[inline(always)]
    fn excess<S: Simd>(&self, simd: S, rows: &[ByteRow]) -> u8x32<S> {
        let mut excess = u8x32::splat(simd, 0);
        for (row, allowed) in rows.iter().zip(&self.bytes) {
            excess |= allowed.excess(simd, row.load(simd));
        }
        excess
    }

    /// The packed cells, and the lanes that hold each fish once.
    #[inline(always)]
    fn cells<S: Simd>(&self, simd: S, rows: &Rows) -> ([u8x32<S>; 16], mask8x32<S>) {
        let zeros = u8x32::splat(simd, 0);
        // A bit for each fish, in two bytes. Sixteen cells can set them all only with no repeat.
        let low_bit = u8x32::block_splat(u8x16::from_fn(simd, |fish| (1_u16 << fish) as u8));
        let high_bit = u8x32::block_splat(u8x16::from_fn(simd, |fish| (1_u16 << fish >> 8) as u8));
        let mut seen = [zeros; 2];
        let mut cells = [zeros; 16];
        for (cell, &[fish, direction]) in cells.iter_mut().zip(self.numbers.as_chunks().0) {
            let fish = (rows[fish % WINDOW_BYTES].load(simd) - 1) & 15;
            let direction = rows[direction % WINDOW_BYTES].load(simd) - b'1';
            seen[0] |= low_bit.swizzle_dyn_within_blocks(fish);
            seen[1] |= high_bit.swizzle_dyn_within_blocks(fish);
            *cell = direction << 4 | fish;
        }
        (cells, (seen[0] & seen[1]).simd_eq(0xff))
    }
}

/// Zero, which is no fish, where the text is no number.
#[inline(always)]
fn fish_number<S: Simd>(
    simd: S,
    units: u8x32<S>,
    has_tens: mask8x32<S>,
    is_number: mask8x32<S>,
) -> u8x32<S> {
    is_number.select(has_tens.select(units + 10, units), u8x32::splat(simd, 0))
}

/// How many bytes each lane is ahead of the pattern, as three bits.
#[derive(Clone, Copy)]
struct Lead<S: Simd> {
    one: mask8x32<S>,
    two: mask8x32<S>,
    four: mask8x32<S>,
}

impl<S: Simd> Lead<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let none = mask8x32::splat(simd, false);
        Self { one: none, two: none, four: none }
    }

    /// Adds one in these lanes. A lane that gets to eight has repeated a fish, and fails for that.
    #[inline(always)]
    fn add(&mut self, lanes: mask8x32<S>) {
        let carry = self.one & lanes;
        self.four ^= self.two & carry;
        self.two ^= carry;
        self.one ^= lanes;
    }
}

/// Gives row after row with each lane taken from as far ahead as it leads. Neighbouring rows share
/// most of their selections, so those are kept.
struct InStep<S: Simd> {
    lead: Lead<S>,
    /// The next row but one and the next but two, selected by four.
    by_four: [u8x32<S>; 2],
    /// The next row, selected by four and by two.
    by_two: u8x32<S>,
}

impl<S: Simd> InStep<S> {
    #[inline(always)]
    fn by_four(simd: S, lead: Lead<S>, rows: &[ByteRow], row: usize) -> u8x32<S> {
        lead.four.select(rows[row + 4].load(simd), rows[row].load(simd))
    }

    #[inline(always)]
    fn new(simd: S, lead: Lead<S>, rows: &[ByteRow]) -> Self {
        let by_four = [Self::by_four(simd, lead, rows, 1), Self::by_four(simd, lead, rows, 2)];
        let by_two = lead.two.select(by_four[1], Self::by_four(simd, lead, rows, 0));
        Self { lead, by_four, by_two }
    }

    /// `rows` start at the row to give.
    #[inline(always)]
    fn next(&mut self, simd: S, rows: &[ByteRow]) -> u8x32<S> {
        let by_four = Self::by_four(simd, self.lead, rows, 3);
        let by_two = self.lead.two.select(by_four, self.by_four[0]);
        let row = self.lead.one.select(by_two, self.by_two);
        self.by_four = [self.by_four[1], by_four];
        self.by_two = by_two;
        row
    }
}

/// Fills at least `count` rows, each with one byte of every window.
#[inline(always)]
fn load_rows<S: Simd>(simd: S, windows: &[&Window; LANES], rows: &mut Rows, count: usize) {
    let blocks = rows.as_chunks_mut::<16>().0;
    for (block, rows) in blocks.iter_mut().enumerate().take(count.div_ceil(16)) {
        // A board a line ends half way through a block, and half a block is half the work.
        if count <= 16 * block + 8 {
            load_block::<S, 8>(simd, windows, block, rows);
        } else {
            load_block::<S, 16>(simd, windows, block, rows);
        }
    }
}

#[inline(always)]
fn load_block<S: Simd, const ROWS: usize>(
    simd: S,
    windows: &[&Window; LANES],
    block: usize,
    rows: &mut [ByteRow; 16],
) {
    let mut pairs = [u8x32::splat(simd, 0); 16];
    unroll!(lane in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] {
        let low = u8x16::load_array(simd, windows[lane].as_chunks().0[block]);
        let high = u8x16::load_array(simd, windows[16 + lane].as_chunks().0[block]);
        pairs[lane] = low.combine(high);
    });
    let vectors = transpose(simd, pairs);
    unroll!(row in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] {
        if row < ROWS {
            rows[row].store(vectors[row]);
        }
    });
}

/// Transposes two squares of 16 × 16 bytes, which stand side by side.
#[inline(always)]
fn transpose<S: Simd>(simd: S, vectors: [u8x32<S>; 16]) -> [u8x32<S>; 16] {
    // As a loop, each round would go through memory.
    zip_halves(simd, zip_halves(simd, zip_halves(simd, zip_halves(simd, vectors))))
}

/// Zips each of the first eight vectors with its partner among the last eight, square by square.
#[inline(always)]
fn zip_halves<S: Simd>(simd: S, old: [u8x32<S>; 16]) -> [u8x32<S>; 16] {
    let mut new = old;
    unroll!(pair in [0 1 2 3 4 5 6 7] {
        (new[2 * pair], new[2 * pair + 1]) = zip_in_squares(simd, old[pair], old[8 + pair]);
    });
    new
}

/// Interleaves the left halves of two vectors, and apart from those the right halves.
#[inline(always)]
fn zip_in_squares<S: Simd>(simd: S, a: u8x32<S>, b: u8x32<S>) -> (u8x32<S>, u8x32<S>) {
    // AVX2 does just this in two instructions, but the compiler does not find them by itself.
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        let (low, high) = unpack(avx2, a.to_array(), b.to_array());
        return (u8x32::load_array(simd, low), u8x32::load_array(simd, high));
    }
    let (a_left, a_right) = simd.split_u8x32(a);
    let (b_left, b_right) = simd.split_u8x32(b);
    let left = a_left.interleave(b_left);
    let right = a_right.interleave(b_right);
    (left.0.combine(right.0), left.1.combine(right.1))
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn unpack(avx2: Avx2, a: [u8; 32], b: [u8; 32]) -> ([u8; 32], [u8; 32]) {
        use std::arch::x86_64::{_mm256_unpackhi_epi8, _mm256_unpacklo_epi8};
        let a = u8x32::load_array(avx2, a).into();
        let b = u8x32::load_array(avx2, b).into();
        let low: u8x32<_> = _mm256_unpacklo_epi8(a, b).simd_into(avx2);
        let high: u8x32<_> = _mm256_unpackhi_epi8(a, b).simd_into(avx2);
        (low.to_array(), high.to_array())
    }
);
