//! A stretch of a record that holds some of a board's numbers, in any spelling and order.
//!
//! Only the widths of the numbers make two such stretches differ in shape. So each is *squeezed*
//! to one code for a number and one for any other byte, and compared with a squeezed sample:
//!
//! ```text
//!   text       " 1 5 " , " 6 " , " 9 "
//!   codes      " 15    " , " 6 " , " 9 "
//!   sample     " fish  " , " dir " , " fish "
//! ```
//!
//! Where blanks mean nothing, they are squeezed out too, so that any padding fits.

use std::ops::Range;

use fearless_simd::{Fallback, mask8x32, prelude::*, u8x16, u8x32};

use super::regular;

/// The most codes in a stretch. A JSON object with a key for each number has about 400.
const MOST_CODES: usize = 512;

/// Room for the codes, and for the last vector stored among them.
pub(super) type Codes = [u8; MOST_CODES + 32];

/// A number's code is its value, up to 19. These are added to a digit that is no such number, and
/// to a byte that is no digit. Bytes beyond ASCII all saturate to 255, which no sample may hold.
const LONG_NUMBER: u8 = 64;
const NO_DIGIT: u8 = 128;

/// What a layout allows around a number without a change of meaning.
#[derive(Clone, Copy)]
pub(in crate::format) struct Spacing {
    /// No two may share their low four bits.
    pub blanks: &'static [u8],
    pub leading_zeros: bool,
}

#[derive(Clone, Copy)]
struct Squeezer {
    /// By a byte's low four bits: the blank that has them, or a byte that has others.
    blanks: [u8; 16],
    /// The least byte that may be a tens digit. The greatest is `1`.
    least_tens: u8,
}

impl Squeezer {
    fn new(Spacing { blanks, leading_zeros }: Spacing) -> Self {
        let blank = |low: u8| blanks.iter().copied().find(|blank| blank & 15 == low);
        Self {
            blanks: std::array::from_fn(|low| blank(low as u8).unwrap_or(!(low as u8))),
            least_tens: if leading_zeros { b'0' } else { b'1' },
        }
    }

    /// The codes of the 32 bytes from `at`, and which of them are kept.
    #[inline(always)]
    fn codes<S: Simd>(&self, simd: S, text: &[u8], at: usize) -> Option<(u8x32<S>, mask8x32<S>)> {
        let window: &[u8; 34] = text.get(at.checked_sub(1)?..)?.first_chunk()?;
        let before = u8x32::from_slice(simd, &window[..32]);
        let bytes = u8x32::from_slice(simd, &window[1..33]);
        let after = u8x32::from_slice(simd, &window[2..]);
        let digit = bytes - b'0';
        let goes_on = (after - b'0').simd_le(9);
        let is_tens = (bytes - self.least_tens).simd_le(b'1' - self.least_tens)
            & goes_on
            & !(before - b'0').simd_le(9);
        let tens = before.simd_eq(b'1').to_vector().bitcast::<u8x32<S>>() & 10;
        let long = goes_on.to_vector().bitcast::<u8x32<S>>() & LONG_NUMBER;
        let codes = digit.simd_le(9).select((digit + tens) | long, bytes.saturating_add(NO_DIGIT));
        let blanks = u8x32::block_splat(u8x16::from_slice(simd, &self.blanks));
        let is_blank = blanks.swizzle_dyn_within_blocks(bytes & 15).simd_eq(bytes);
        let is_half_crlf = bytes.simd_eq(b'\r') & after.simd_eq(b'\n');
        Some((codes, !(is_tens | is_blank | is_half_crlf)))
    }
}

/// What 32 codes must be, and which of them are wanted.
struct Block {
    least: [u8; 32],
    /// By how much `least` may be exceeded.
    range: [u8; 32],
    /// For each of the board's numbers, its lane in this block, or 255.
    gather: [u8; 32],
}

pub(super) struct Numbers {
    squeezer: Squeezer,
    blocks: Vec<Block>,
    codes: usize,
    /// The sample's length. Unless the padding varies, it is that of every stretch.
    pub bytes: usize,
    /// The separator, if the sample is [`regular`].
    regular: Option<u8>,
}

impl Numbers {
    /// From a sample at `span` of `text`. Each of `numbers` is the offset of a number's last digit,
    /// and its index among the board's 32. The stretch runs on over any blanks after `span`.
    pub fn learn(
        text: &[u8],
        span: Range<usize>,
        numbers: &[(usize, usize)],
        mut spacing: Spacing,
    ) -> Option<Self> {
        let sample = &text[span.clone()];
        let runs = sample.split(|byte| !byte.is_ascii_digit()).filter(|run| !run.is_empty());
        let is_plain = |byte: &u8| byte.is_ascii_digit() || b" \t\r\n,;'\"[]".contains(byte);
        let quotes_lines =
            sample.contains(&b'"') && sample.iter().any(|byte| b"\r\n".contains(byte));
        // A blank could break up a fraction or a name, or keep a quote from opening a field.
        if runs.count() > numbers.len() || !sample.iter().all(is_plain) || quotes_lines {
            spacing.blanks = &[];
        }
        let squeezer = Squeezer::new(spacing);
        let (mut blocks, mut count, mut at) = (Vec::<Block>::new(), 0, span.start);
        'bytes: loop {
            let (codes, kept) = squeezer.codes(Fallback::new(), text, at)?;
            for lane in (0..32).filter(|&lane| kept.test(lane)) {
                if at + lane >= span.end {
                    at += lane;
                    break 'bytes;
                }
                if count % 32 == 0 {
                    blocks.push(Block { least: [0; 32], range: [255; 32], gather: [255; 32] });
                }
                let (block, place) = (&mut blocks[count / 32], count % 32);
                (block.least[place], block.range[place]) =
                    match numbers.iter().find(|(last_digit, _)| *last_digit == at + lane) {
                        Some((_, index)) => {
                            block.gather[*index] = place as u8;
                            (1, 15)
                        }
                        None if codes[lane] == 255 => return None,
                        None => (codes[lane], 0),
                    };
                count += 1;
            }
            at += 32;
        }
        let bytes = at - span.start;
        let in_order = numbers.iter().map(|number| number.1).eq(0..32);
        let separator = sample.iter().copied().find(|byte| !byte.is_ascii_digit());
        let regular = separator.filter(|separator| {
            let parts = sample.split(|byte| byte == separator);
            in_order && bytes == regular::BYTES && parts.count() == 32
        });
        (count < MOST_CODES).then_some(Self { squeezer, blocks, codes: count, bytes, regular })
    }

    pub fn regular(&self) -> Option<u8> {
        self.regular
    }

    /// The board's numbers that the stretch at `start` holds, with zeros for those
    /// that it does not, and where it ends.
    #[inline(always)]
    pub fn read<S: Simd>(
        &self,
        simd: S,
        text: &[u8],
        start: usize,
        room: &mut Codes,
    ) -> Option<(u8x32<S>, usize)> {
        // A heading between boards is common, and is told by its first letter.
        text.get(start).filter(|&&first| first <= b';' || first == b'[')?;
        let (mut at, mut count) = (start, 0);
        let mut kept = loop {
            let (codes, kept) = self.squeezer.codes(simd, text, at)?;
            codes.compress(kept).store_slice(&mut room[count % MOST_CODES..][..32]);
            let kept = kept.to_bitmask();
            if count + kept.count_ones() as usize > self.codes {
                break kept;
            }
            (at, count) = (at + 32, count + kept.count_ones() as usize);
        };
        // It ends at the first code too many. Checking the usual length first lets the processor
        // start on the next record without waiting for this one.
        let mut end = start + self.bytes;
        let rest = kept.checked_shr(end.wrapping_sub(at) as u32).unwrap_or(0);
        if rest & 1 == 0 || count + (kept.count_ones() - rest.count_ones()) as usize != self.codes {
            (count..self.codes).for_each(|_| kept &= kept - 1);
            end = at + kept.trailing_zeros() as usize;
        }
        let (mut values, mut excess) = (u8x32::splat(simd, 0), u8x32::splat(simd, 0));
        for (block, codes) in self.blocks.iter().zip(room.as_chunks::<32>().0) {
            let codes = u8x32::from_slice(simd, codes);
            let above_least = codes - u8x32::from_slice(simd, &block.least);
            excess |= above_least.saturating_sub(u8x32::from_slice(simd, &block.range));
            values |= codes.swizzle_dyn_precise(u8x32::from_slice(simd, &block.gather));
        }
        excess.simd_eq(0).all_true().then_some((values, end))
    }
}
