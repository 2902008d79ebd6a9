//! What counts as a number, and what may stand between two. Bytes are read once, with no float and
//! no allocation.

use super::block::{ByteBlock, take_first};
use crate::board::{Board, BoardError};

/// Text with fewer numbers than this is not taken for a damaged board.
pub(super) const FEWEST_IN_BOARD: usize = 24;

/// What spreadsheets, NumPy, R and jq write in place of a value that they lack.
const MISSING_VALUES: [&str; 10] =
    ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#ERROR!", "NaN", "NA", "null"];

const POWERS_OF_TEN: [u32; 8] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000];

/// Where numbers stand. In a cell they may be a list in brackets, but the line `[3]` is a heading.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Within {
    Line,
    Cell,
}

/// Up to a board's worth of numbers. More are only counted.
#[derive(Clone, Copy, Default)]
pub(super) struct NumberList {
    first: [u32; 32],
    pub count: usize,
}

impl NumberList {
    /// The numbers that `text` starts with, and the rest from the first word that is none.
    #[inline]
    pub fn starting(text: &str, within: Within) -> (Self, &str) {
        let mut numbers = Self::default();
        let rest = for_each_number(text, within, |number| numbers.push(number));
        (numbers, rest)
    }

    #[inline]
    pub fn push(&mut self, number: u32) {
        if let Some(slot) = self.first.get_mut(self.count) {
            *slot = number;
        }
        self.count += 1;
    }

    /// Adds one of a board's four rows.
    pub fn extend(&mut self, row: &[u32; 8]) {
        self.first[self.count..][..8].copy_from_slice(row);
        self.count += 8;
    }

    pub fn kept(&self) -> &[u32] {
        &self.first[..self.count.min(32)]
    }

    pub fn board(&self) -> Result<Board, BoardError> {
        match self.count {
            32 => Board::from_numbers(&self.first),
            count => Err(BoardError::WrongCount { count }),
        }
    }
}

/// Gives `take` the numbers that `text` starts with. Returns the rest, from the first word that is
/// no number.
#[inline]
pub(super) fn for_each_number(text: &str, within: Within, mut take: impl FnMut(u32)) -> &str {
    let at = take_short_numbers(text.as_bytes(), within, &mut take);
    take_other_numbers(text, at, within, take)
}

/// Goes on from where [`take_short_numbers`] ended.
#[inline]
pub(super) fn take_other_numbers(
    text: &str,
    start: usize,
    within: Within,
    mut take: impl FnMut(u32),
) -> &str {
    let mut at = past_padding(text, start, within);
    while let Some((number, end)) = number_at(text.as_bytes(), at, b'.') {
        let next = past_padding(text, end, within);
        if next == end && !is_ended(&text[end..]) {
            break;
        }
        take(number);
        at = next;
    }
    &text[at..]
}

/// Takes numbers of one or two digits between the usual separators, and says where they end: in a
/// line, at its line end at the latest.
#[inline(always)]
pub(super) fn take_short_numbers(text: &[u8], within: Within, take: &mut impl FnMut(u32)) -> usize {
    /// A word that starts in a block's last two bytes may go on beyond it.
    const WHOLE_WORDS: usize = ByteBlock::BYTES - 2;
    let mut follows_padding = 1;
    for start in (0..text.len()).step_by(WHOLE_WORDS) {
        let block = ByteBlock::at(text, start);
        let brackets = if within == Within::Cell { block.any_of(*b"[]") } else { 0 };
        let gaps = block.any_of(*b" ,\"") | block.between(b'\t', b'\r') | brackets;
        let padding = if within == Within::Line { gaps & !block.any_of(*b"\n\r") } else { gaps };
        let digits = block.between(b'0', b'9');
        let short = digits & (gaps >> 1 | digits >> 1 & gaps >> 2);
        let mut words =
            (!padding & (padding << 1 | follows_padding) | gaps ^ padding) & u64::MAX >> 2;
        follows_padding = padding >> (WHOLE_WORDS - 1) & 1;
        while let Some(at) = take_first(&mut words) {
            if short >> at & 1 == 0 {
                return start + at;
            }
            let has_tens = (digits >> at >> 1 & 1) as usize;
            take(short_number(block.0[at], block.0[(at + has_tens) % ByteBlock::BYTES], has_tens));
        }
    }
    text.len()
}

/// The number of one or two digits, with no branch.
#[inline(always)]
fn short_number(first: u8, last: u8, has_tens: usize) -> u32 {
    10 * has_tens as u32 * u32::from(first & 15) + u32::from(last & 15)
}

/// A cell that is one number: `7`, and also `"7"`, `07`, `7.0`, `7,00` and `7.0e+00`.
#[inline(always)]
pub(super) fn whole_number(cell: &str) -> Option<u32> {
    let cell = cell.trim_ascii_start();
    let (first, last) = (*cell.as_bytes().first()?, *cell.as_bytes().last()?);
    if (cell.len() <= 2) & first.is_ascii_digit() & last.is_ascii_digit() {
        return Some(short_number(first, last, cell.len() - 1));
    }
    spelt_number(cell)
}

fn spelt_number(cell: &str) -> Option<u32> {
    match number_at(cell.as_bytes(), 0, b'.') {
        Some((number, end)) if end == cell.len() => Some(number),
        _ => padded_number(cell),
    }
}

#[inline(never)]
fn padded_number(cell: &str) -> Option<u32> {
    let start = past_padding(cell, 0, Within::Cell);
    for point in *b".," {
        let Some((number, end)) = number_at(cell.as_bytes(), start, point) else { continue };
        // Before three digits, a comma may be a thousands separator.
        let is_grouped = matches!(cell.as_bytes()[start..end], [.., b',', _, _, _]);
        if !is_grouped && is_ended(&cell[past_padding(cell, end, Within::Cell)..]) {
            return Some(number);
        }
    }
    None
}

/// The whole number that is spelt from `at` on, and where its spelling ends.
#[inline(always)]
pub(super) fn number_at(text: &[u8], at: usize, point: u8) -> Option<(u32, usize)> {
    let (number, end) = digits_at(text, at + usize::from(text.get(at) == Some(&b'+')))?;
    match text.get(end) {
        Some(&next) if next == point || next | 0x20 == b'e' => scaled(number, text, end, point),
        _ => Some((number, end)),
    }
}

#[inline(always)]
fn digits_at(text: &[u8], start: usize) -> Option<(u32, usize)> {
    let digit = |at: usize| char::from(*text.get(at)?).to_digit(10);
    let (mut number, mut end) = (digit(start)?, start + 1);
    while let Some(next) = digit(end) {
        number = number.checked_mul(10)?.checked_add(next)?;
        end += 1;
    }
    Some((number, end))
}

/// Goes on through a fraction and an exponent. The value so far is `digits` × 10 ^ `power`.
#[inline(always)]
fn scaled(mut digits: u32, text: &[u8], mut at: usize, point: u8) -> Option<(u32, usize)> {
    let mut power: i64 = 0;
    if text[at] == point {
        at += 1;
        // In `1.5e+01` and `7.0e+00` the first decimal is 0 or not at random: take it with no branch.
        if let Some(decimal @ b'0'..=b'9') = text.get(at) {
            digits = digits.checked_mul(10)?.checked_add(u32::from(decimal - b'0'))?;
            (power, at) = (-1, at + 1);
        }
        loop {
            let zeros = zeros_at(text, at);
            at += zeros;
            let Some(digit @ b'1'..=b'9') = text.get(at) else { break };
            let shifted = digits.checked_mul(*POWERS_OF_TEN.get(zeros + 1)?)?;
            digits = shifted.checked_add(u32::from(digit - b'0'))?;
            power -= zeros as i64 + 1;
            at += 1;
        }
    }
    // C's `%e` always spells a small exponent so.
    if let [b'e' | b'E', b'+', b'0', units @ b'0'..=b'9', ref rest @ ..] = text[at..]
        && !rest.first().is_some_and(u8::is_ascii_digit)
    {
        (power, at) = (power + i64::from(units - b'0'), at + 4);
    } else if let [b'e' | b'E', sign, ..] = text[at..] {
        let (exponent, end) = digits_at(text, at + 1 + usize::from(matches!(sign, b'+' | b'-')))?;
        power += if sign == b'-' { -i64::from(exponent) } else { exponent.into() };
        at = end;
    }
    let tenths = digits.checked_mul(*POWERS_OF_TEN.get(usize::try_from(power + 1).ok()?)?)?;
    tenths.is_multiple_of(10).then_some((tenths / 10, at))
}

/// NumPy writes eighteen zeros behind each number, so they are counted eight at a time.
#[inline(always)]
fn zeros_at(text: &[u8], start: usize) -> usize {
    let mut at = start;
    while let Some(eight) = text[at..].first_chunk() {
        let others = u64::from_le_bytes(*eight) ^ u64::from_le_bytes([b'0'; 8]);
        if others != 0 {
            return at - start + others.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    at - start + text[at..].iter().take_while(|&&byte| byte == b'0').count()
}

#[inline(always)]
fn past_padding(text: &str, mut at: usize, within: Within) -> usize {
    loop {
        match text.as_bytes().get(at) {
            Some(b'[' | b']') if within == Within::Cell => at += 1,
            Some(&byte) if byte.is_ascii() && is_padding(byte.into()) => at += 1,
            Some(0x80..) => match text[at..].chars().next().filter(|&c| is_space(c)) {
                Some(space) => at += space.len_utf8(),
                None => return at,
            },
            _ => return at,
        }
    }
}

/// White space, and the invisible characters that web pages and joined files leave behind.
#[inline]
pub(super) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}' | '\u{1a}')
}

/// What may stand around and between numbers. A spreadsheet adds all of these.
#[inline]
fn is_padding(c: char) -> bool {
    matches!(c, ' ' | ',' | ';' | '"' | '\'') || is_space(c)
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_padding).filter(|word| !word.is_empty())
}

/// Whether what is left of a row is nothing, or a comment.
#[inline(always)]
pub(super) fn is_ended(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with("//") || (rest.starts_with('#') && !starts_missing(rest))
}

pub(super) fn starts_missing(text: &str) -> bool {
    let is_mark = |word: &str| MISSING_VALUES.iter().any(|mark| mark.eq_ignore_ascii_case(word));
    words(text).next().is_some_and(is_mark)
}

/// Refuses what is left of a row, unless that is a comment.
pub(super) fn refuse_rest(rest: &str) -> Result<(), BoardError> {
    let word = || words(rest).next().unwrap_or(rest);
    if is_ended(rest) { Ok(()) } else { Err(BoardError::not_a_number(word())) }
}
