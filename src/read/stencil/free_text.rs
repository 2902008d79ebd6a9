//! A field whose text may change from record to record, such as an id.
//!
//! Only text that can mean nothing but itself is taken. All else is left to the layout's grammar.

use std::borrow::Cow;
use std::ops::Range;

use fearless_simd::{prelude::*, u8x32};

use crate::read::ReadOptions;
use crate::read::answers::answer_in;
use crate::read::columns::reorders_columns;
use crate::read::json_scan::{self, MOST_IN_ROW};
use crate::read::line::{self, Line, LineKind};

/// How a field is set off from its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::read) enum Spelling {
    /// Up to this delimiter, or in quotes.
    Csv(u8),
    /// What stands between the quotes.
    JsonString,
    JsonNumber,
    /// Any value on one line that cannot hold a record.
    JsonValue,
    /// A whole line that is skipped, and is of this kind.
    Line(LineKind),
    /// No more than so many.
    Digits(u8),
}

/// Finds where a field ends.
pub(super) struct Scanner<'a, S> {
    pub simd: S,
    pub text: &'a [u8],
    pub options: &'a ReadOptions,
    /// The field's length in the record before, up to 31.
    pub usual_len: &'a mut u32,
}

#[derive(Clone, Copy)]
pub(super) struct Field {
    /// Where its text starts, and how long that is, without quotes.
    start: u32,
    len: u32,
    escapes: u32,
}

/// A field, and where it ends with its quotes.
type FieldAndEnd = (Field, usize);

impl<S: Simd> Scanner<'_, S> {
    /// The field at `start`.
    #[inline(always)]
    pub fn field(&mut self, spelling: Spelling, start: usize) -> Option<FieldAndEnd> {
        let end = if let Spelling::Csv(delimiter) = spelling {
            match self.text.get(start..)?.first_chunk()? {
                [b'"', _] => return self.quoted(start + 1),
                // At a record's start it may be a comment.
                [b'#', b' '] => return None,
                _ => self.next_stop(start, delimiter)?.0,
            }
        } else {
            match spelling {
                Spelling::Digits(most) => {
                    self.digits_end(start).filter(|end| end - start <= most.into())?
                }
                Spelling::JsonNumber => self.json_number_end(start)?,
                Spelling::JsonValue => json_value_end(self.text, start, self.options)?,
                Spelling::Line(kind) => skipped_line_end(self.text, start, kind, self.options)?,
                _ => return self.json_string(start),
            }
        };
        Some((Field::new(start..end, 0), end))
    }

    /// The place of the lowest bit of `stops`. The next record cannot be found before this is known,
    /// so it is guessed: the processor then runs ahead, and checks the guess on the side.
    #[inline(always)]
    fn first_of(&mut self, stops: u32) -> u32 {
        if stops << (31 - *self.usual_len) == 1 << 31 {
            return *self.usual_len;
        }
        std::hint::cold_path();
        *self.usual_len = stops.trailing_zeros().min(31);
        stops.trailing_zeros()
    }

    #[inline(always)]
    fn load(&self, at: usize) -> Option<u8x32<S>> {
        Some(u8x32::load_array(self.simd, *self.text.get(at..)?.first_chunk()?))
    }

    /// The place of the first control character, quote or `special` from `at` on, and whether all
    /// before it is ASCII.
    #[inline(always)]
    fn next_stop(&mut self, mut at: usize, special: u8) -> Option<(usize, bool)> {
        let mut is_ascii = true;
        loop {
            let bytes = self.load(at)?;
            let stops = bytes.simd_le(0x1f) | bytes.simd_eq(b'"') | bytes.simd_eq(special);
            let len = self.first_of(stops.to_bitmask() as u32);
            is_ascii &= (bytes.simd_ge(0x80).to_bitmask() as u32).trailing_zeros() >= len;
            at += len as usize;
            if len < 32 {
                return Some((at, is_ascii));
            }
        }
    }

    /// A CSV field from just after its opening quote.
    #[inline(always)]
    fn quoted(&mut self, start: usize) -> Option<FieldAndEnd> {
        let mut at = start;
        let mut escapes = 0;
        loop {
            let (stop, _) = self.next_stop(at, b'"')?;
            match self.text.get(stop..)?.first_chunk()? {
                [b'"', b'"'] => at = stop + 2,
                [b'"', _] => return Some((Field::new(start..stop, escapes), stop + 1)),
                _ => return None,
            }
            escapes += 1;
        }
    }

    #[inline(always)]
    fn json_string(&mut self, start: usize) -> Option<FieldAndEnd> {
        let mut at = start;
        let mut escapes = 0;
        loop {
            let (end, is_ascii) = self.next_stop(at, b'\\')?;
            if !is_ascii {
                str::from_utf8(&self.text[at..end]).ok()?;
            }
            at = match &self.text[end..] {
                [b'"', ..] => return Some((Field::new(start..end, escapes), end)),
                [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => end + 2,
                [b'\\', b'u', code @ ..] if code.get(..4)?.iter().all(u8::is_ascii_hexdigit) => {
                    end + 6
                }
                _ => return None,
            };
            escapes += 1;
        }
    }

    /// `None` if no digit stands at `start`, or very many do.
    #[inline(always)]
    fn digits_end(&mut self, start: usize) -> Option<usize> {
        let len = self.first_of(!between(self.load(start)?, b'0', b'9') as u32) as usize;
        (1..32).contains(&len).then_some(start + len)
    }

    /// For a number with no exponent.
    #[inline(always)]
    fn json_number_end(&mut self, start: usize) -> Option<usize> {
        let text = self.text;
        let first = start + usize::from(*text.get(start)? == b'-');
        let end = self.digits_end(first).filter(|&end| end == first + 1 || text[first] != b'0')?;
        if text[end] == b'.' { self.digits_end(end + 1) } else { Some(end) }
    }
}

/// `None` for a brace, for many numbers or lists, or for what the grammar would refuse.
#[inline(never)]
fn json_value_end(text: &[u8], start: usize, options: &ReadOptions) -> Option<usize> {
    let value = &text[start..json_scan::value_end(text, start)?];
    let is_strict_json = || json_scan::value_len(value).is_ok_and(|len| len == value.len());
    let is_small = || {
        json_scan::digit_runs(value).max(memchr::memchr_iter(b'[', value).count()) <= MOST_IN_ROW
    };
    let is_plain = value.iter().all(|&byte| byte >= b' ' && byte != b'{')
        && (value.len() <= 2 * MOST_IN_ROW || is_small())
        && line::utf8(value).is_some()
        && (!options.wanted.rows || is_strict_json());
    is_plain.then_some(start + value.len())
}

#[inline(never)]
fn skipped_line_end(
    text: &[u8],
    start: usize,
    kind: LineKind,
    options: &ReadOptions,
) -> Option<usize> {
    let end = start + memchr::memchr3(b'\n', b'\r', 0, text.get(start..)?)?;
    let line = options.text_in(&text[start..end])?;
    (Line::scan(line).kind == kind && !reorders_columns(line)).then_some(end)
}

impl Field {
    #[inline(always)]
    fn new(place: Range<usize>, escapes: u32) -> Self {
        Self { start: place.start as u32, len: (place.end - place.start) as u32, escapes }
    }

    /// Copies it as an id to the start of `to`, and says how long that is, unless it is garbled.
    #[inline(always)]
    pub fn copy_id<S: Simd>(
        self,
        simd: S,
        text: &[u8],
        spelling: Spelling,
        options: &ReadOptions,
        to: &mut [u8],
    ) -> Option<usize> {
        let bytes = u8x32::load_array(simd, *text.get(self.start as usize..)?.first_chunk()?);
        if self.escapes == 0 && is_word(bytes, self.len as usize) {
            // Copying too much spares a call.
            bytes.store_array(to.first_chunk_mut()?);
            return Some(self.len as usize);
        }
        self.copy_odd_id(text, spelling, options, to)
    }

    #[cold]
    #[inline(never)]
    fn copy_odd_id(
        self,
        text: &[u8],
        spelling: Spelling,
        options: &ReadOptions,
        to: &mut [u8],
    ) -> Option<usize> {
        let id = self.unescaped(text, spelling)?;
        options.text_in(id.as_bytes())?;
        let id = if spelling == Spelling::JsonString { &id } else { line::trim(&id) };
        to.get_mut(..id.len())?.copy_from_slice(id.as_bytes());
        Some(id.len())
    }

    /// The answer that it states, if any. The outer `None` is for text that is no answer.
    #[inline(always)]
    pub fn answer(self, text: &[u8], spelling: Spelling) -> Option<Option<u32>> {
        answer_in(&self.unescaped(text, spelling)?).ok()
    }

    #[inline(always)]
    fn unescaped(self, text: &[u8], spelling: Spelling) -> Option<Cow<'_, str>> {
        let start = self.start as usize;
        let end = start + self.len as usize;
        let spelt = str::from_utf8(&text[start..end]).ok()?;
        Some(match spelling {
            _ if self.escapes == 0 => spelt.into(),
            Spelling::JsonString => {
                serde_json::from_slice::<String>(&text[start - 1..=end]).ok()?.into()
            }
            _ => spelt.replace("\"\"", "\"").into(),
        })
    }
}

/// Whether the first `len` bytes are ASCII and Hangul that need neither decoding nor trimming.
#[inline(always)]
fn is_word<S: Simd>(bytes: u8x32<S>, len: usize) -> bool {
    let visible = between(bytes, b'!', b'~');
    if (visible as u32).trailing_ones() as usize >= len {
        return true;
    }
    let inner_spaces = between(bytes, b' ', b' ') & ((1 << len.min(32)) - 1) >> 1 & !1;
    // A bit for the first byte of each whole syllable, from U+AC00 on.
    let later = between(bytes, 0x80, 0xbf);
    let syllables = between(bytes, 0xeb, 0xec) & later >> 1
        | between(bytes, 0xea, 0xea) & between(bytes, 0xb0, 0xbf) >> 1
        | between(bytes, 0xed, 0xed) & between(bytes, 0x80, 0x9f) >> 1;
    let hangul = (syllables & later >> 2) * 0b111;
    (visible | inner_spaces | hangul).trailing_ones() as usize >= len
}

/// A bit for each byte from `least` to `most`.
#[inline(always)]
fn between<S: Simd>(bytes: u8x32<S>, least: u8, most: u8) -> u64 {
    (bytes - least).simd_le(most - least).to_bitmask()
}
