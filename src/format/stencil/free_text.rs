//! A field whose text may change from record to record, such as an id.
//!
//! Only text that can mean nothing but itself is taken. All else is left to the layout's grammar.

use fearless_simd::{prelude::*, u8x32};

/// How a field is set off from its neighbours.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::format) enum Spelling {
    /// In CSV, up to this delimiter.
    Bare(u8),
    /// In CSV, inside quotes.
    Quoted,
    JsonString,
    JsonNumber,
}

pub(super) struct FreeText<'a> {
    pub bytes: &'a [u8],
    /// It is under 32 bytes of ASCII and Hangul, and needs neither decoding nor trimming.
    pub is_word: bool,
    pub end: usize,
}

impl Spelling {
    /// The field that starts at `start`. `unescaped` is room for one that is not spelt as it reads.
    #[inline(always)]
    pub(super) fn read<'a, S: Simd>(
        self,
        simd: S,
        text: &'a [u8],
        start: usize,
        unescaped: &'a mut Vec<u8>,
    ) -> Option<FreeText<'a>> {
        let special = match self {
            Self::Bare(delimiter) => delimiter,
            Self::Quoted => b'"',
            Self::JsonString => b'\\',
            Self::JsonNumber => return json_number(text, start),
        };
        let (mut end, mut is_word) = (start, false);
        loop {
            let bytes = u8x32::from_slice(simd, text.get(end..)?.first_chunk::<32>()?);
            let stops = bytes.simd_le(0x1f) | bytes.simd_eq(b'"') | bytes.simd_eq(special);
            let len = (stops.to_bitmask() as u32).trailing_zeros();
            if end == start && len < 32 {
                let visible = (bytes - b'!').simd_le(b'~' - b'!').to_bitmask();
                let inner_spaces = bytes.simd_eq(b' ').to_bitmask() & ((1 << len) - 1) >> 1 & !1;
                is_word = visible.trailing_ones() >= len
                    || (visible | inner_spaces | hangul(bytes)).trailing_ones() >= len;
            }
            end += len as usize;
            if len < 32 {
                break;
            }
        }
        let mut bytes = &text[start..end];
        if let (Self::JsonString, [b'\\', ..]) | (Self::Quoted, [b'"', b'"', ..]) =
            (self, &text[end..])
        {
            end = self.unescape(text, start, unescaped)?;
            (bytes, is_word) = (unescaped, false);
        }
        let is_text = is_word || self != Self::JsonString || str::from_utf8(bytes).is_ok();
        is_text.then_some(FreeText { bytes, is_word, end })
    }

    /// Copies a quoted field to `out`, and returns the place of its closing quote.
    fn unescape(self, text: &[u8], mut at: usize, out: &mut Vec<u8>) -> Option<usize> {
        out.clear();
        loop {
            let (byte, len) = match (self, text.get(at..)?) {
                (Self::Quoted, [b'"', b'"', ..]) => (b'"', 2),
                (_, [b'"', ..]) => return Some(at),
                (Self::JsonString, [b'\\', byte @ (b'"' | b'\\' | b'/'), ..]) => (*byte, 2),
                (Self::JsonString, [b'\\', b'n', ..]) => (b'\n', 2),
                (Self::JsonString, [b'\\', b'u', rest @ ..]) => {
                    let add =
                        |code: u32, &digit: &u8| Some(code * 16 + char::from(digit).to_digit(16)?);
                    let letter = char::from_u32(rest.first_chunk::<4>()?.iter().try_fold(0, add)?)?;
                    out.extend(letter.encode_utf8(&mut [0; 4]).bytes());
                    at += 6;
                    continue;
                }
                (Self::JsonString, [b'\\', ..]) | (_, [..0x20, ..] | []) => return None,
                (_, [byte, ..]) => (*byte, 1),
            };
            out.push(byte);
            at += len;
        }
    }
}

/// A number with no exponent.
#[inline(always)]
fn json_number(text: &[u8], start: usize) -> Option<FreeText<'_>> {
    let past_digits = |from: usize| {
        let len = text.get(from..)?.iter().position(|byte| !byte.is_ascii_digit())?;
        (len > 0).then_some(from + len)
    };
    let first = start + usize::from(*text.get(start)? == b'-');
    let mut end = past_digits(first).filter(|&end| end == first + 1 || text[first] != b'0')?;
    if text[end] == b'.' {
        end = past_digits(end + 1)?;
    }
    Some(FreeText { bytes: &text[start..end], is_word: true, end })
}

/// A bit for each byte of a whole Hangul syllable, from U+AC00 on. None is a space or a digit.
#[inline(always)]
fn hangul<S: Simd>(bytes: u8x32<S>) -> u64 {
    let between = |least: u8, most: u8| (bytes - least).simd_le(most - least).to_bitmask();
    let (later, high, low) = (between(0x80, 0xbf), between(0xb0, 0xbf), between(0x80, 0x9f));
    let leads = between(0xeb, 0xec) & later >> 1
        | between(0xea, 0xea) & high >> 1
        | between(0xed, 0xed) & low >> 1;
    (leads & later >> 2) * 0b111
}

/// The end of the line at `start`, if it is short and surely a heading, a comment or an answer: it
/// has too few numbers to be a row, and either starts as no number does or is one small number.
#[inline(always)]
pub(super) fn past_note<S: Simd>(simd: S, text: &[u8], start: usize) -> Option<usize> {
    let window = text.get(start..)?.first_chunk::<32>()?;
    let starts_as_word = matches!(window[0], b'#' | b'-' | b'='..=b'z' | 0xea..=0xed);
    if !starts_as_word && window[1..4].iter().all(|&byte| byte >= b' ') {
        return None;
    }
    let bytes = u8x32::from_slice(simd, window);
    let len = ((bytes - b' ').simd_le(b'~' - b' ').to_bitmask() | hangul(bytes)).trailing_ones();
    let digits = (bytes - b'0').simd_le(9).to_bitmask() & ((1 << len) - 1);
    let is_note = if starts_as_word {
        (digits & !(digits << 1)).count_ones() < 4
    } else {
        digits.count_ones() == len
    };
    (is_note && (1..32).contains(&len)).then_some(start + len as usize)
}
