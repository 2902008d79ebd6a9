//! What counts as a number, and what may stand between two. Bytes are read once, with no float and
//! no allocation.

use crate::board::{Board, BoardError};

/// Text with fewer numbers than this is not taken for a damaged board.
pub(super) const FEWEST_IN_BOARD: usize = 24;

/// What spreadsheets, NumPy, R and jq write in place of a value that they lack.
const MISSING_VALUES: [&str; 10] =
    ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#ERROR!", "NaN", "NA", "null"];

/// Where numbers stand. In a cell they may be a list in brackets, but the line `[3]` is a heading.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Within {
    Line,
    Cell,
}

/// Up to a board's worth of numbers. More are only counted.
#[derive(Clone, Copy, Default)]
pub(super) struct Numbers {
    first: [u32; 32],
    pub count: usize,
}

impl Numbers {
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
    let mut at = past_padding(text, 0, within);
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

/// A cell that is one number: `7`, and also `"7"`, `07`, `7.0`, `7,00` and `7.0e+00`.
#[inline]
pub(super) fn whole_number(cell: &str) -> Option<u32> {
    let start = past_padding(cell, 0, Within::Cell);
    let with_point = |point: u8| {
        let (number, end) = number_at(cell.as_bytes(), start, point)?;
        // Before three digits, a comma may be a thousands separator.
        let is_grouped =
            point == b',' && matches!(cell.as_bytes()[start..end], [.., b',', _, _, _]);
        (!is_grouped && is_ended(&cell[past_padding(cell, end, Within::Cell)..])).then_some(number)
    };
    with_point(b'.').or_else(|| with_point(b','))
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
fn scaled(mut digits: u32, text: &[u8], mut at: usize, point: u8) -> Option<(u32, usize)> {
    let mut power: i64 = 0;
    if text[at] == point {
        at += 1;
        loop {
            let zeros = zeros_at(text, at);
            at += zeros;
            let Some(digit @ b'1'..=b'9') = text.get(at) else { break };
            let shifted = digits.checked_mul(10_u32.checked_pow(zeros as u32 + 1)?)?;
            digits = shifted.checked_add(u32::from(digit - b'0'))?;
            power -= zeros as i64 + 1;
            at += 1;
        }
    }
    if let [b'e' | b'E', sign, ..] = text[at..] {
        let (exponent, end) = digits_at(text, at + 1 + usize::from(matches!(sign, b'+' | b'-')))?;
        power += if sign == b'-' { -i64::from(exponent) } else { exponent.into() };
        at = end;
    }
    Some((digits.checked_mul(10_u32.checked_pow(power.try_into().ok()?)?)?, at))
}

/// NumPy writes eighteen zeros behind each number, so they are counted eight at a time.
#[inline]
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
#[inline]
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
