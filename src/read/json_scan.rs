//! Where JSON values end. A record is scanned once, and its values stay text.
//!
//! Inside a record's lists and objects, only brackets and quotes are looked at: a board's numbers
//! are checked when they are read. `serde_json` judges whatever this scan does not accept.

use serde::de::{Deserialize, IgnoredAny};

use super::block::{ByteBlock, take_first};
use super::numbers::FEWEST_IN_BOARD;

/// Lists and objects are followed no deeper than this.
pub(super) const DEEPEST: usize = 32;

/// An item of a list that has more numbers than this is a board, not one of a board's rows.
pub(super) const MOST_IN_ROW: usize = 16;

/// An object's keys and values, each as the file spells it. A key that comes twice is there twice.
pub(super) type Members<'a> = Vec<(&'a str, &'a str)>;

/// The members and the length of the object that `text` starts with, if it starts with a good one.
pub(super) fn members(text: &[u8]) -> Option<(Members<'_>, usize)> {
    if !text.starts_with(b"{") {
        return None;
    }
    let mut places = Vec::with_capacity(32);
    let mut at = past_blanks(text, 1);
    let mut is_closed = text.get(at) == Some(&b'}');
    while !is_closed {
        let (key_end, value) = key_at(text, at)?;
        let end = value_end(text, value)?;
        places.push((at..key_end, value..end));
        at = past_blanks(text, end);
        match text.get(at)? {
            b',' => at = past_blanks(text, at + 1),
            b'}' => is_closed = true,
            _ => return None,
        }
    }
    let object = super::line::utf8(&text[..=at])?;
    Some((places.into_iter().map(|(key, value)| (&object[key], &object[value])).collect(), at + 1))
}

#[inline(always)]
pub(super) fn value_end(text: &[u8], start: usize) -> Option<usize> {
    match text.get(start)? {
        b'"' => string_end(text, start + 1),
        b'[' | b'{' => brackets_end(text, start),
        _ => scalar_end(text, start),
    }
}

/// Where the key at `start` ends, and where its value starts.
#[inline(always)]
pub(super) fn key_at(text: &[u8], start: usize) -> Option<(usize, usize)> {
    if *text.get(start)? != b'"' {
        return None;
    }
    // Keys repeat, so the processor foresees where this loop ends, and need not wait for a block.
    let letters = text[start + 1..].iter().position(|&byte| byte < b'0' || byte == b'\\')?;
    let end = string_end(text, start + 1 + letters)?;
    let colon = past_blanks(text, end);
    (*text.get(colon)? == b':').then(|| (end, past_blanks(text, colon + 1)))
}

/// Where a number, or a word such as `null`, ends.
#[inline(always)]
fn scalar_end(text: &[u8], start: usize) -> Option<usize> {
    let is_of_scalar =
        |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'+' | b'-');
    if !is_of_scalar(text.get(start)?) {
        return None;
    }
    // A fish has a second digit at random, so that is passed with no branch.
    let rest = start + 1 + usize::from(text.get(start + 1)?.is_ascii_digit());
    Some(rest + text[rest..].iter().position(|byte| !is_of_scalar(byte))?)
}

#[inline(always)]
fn past_blanks(text: &[u8], mut at: usize) -> usize {
    while matches!(text.get(at), Some(b' ' | b'\t' | b'\r' | b'\n')) {
        at += 1;
    }
    at
}

/// Where the string ends that `at` stands in, outside any escape.
#[inline(always)]
fn string_end(text: &[u8], mut at: usize) -> Option<usize> {
    loop {
        match text.get(at)? {
            b'"' => return Some(at + 1),
            b'\\' => at += 2,
            0..=0x1f => return None,
            _ => {
                let block = ByteBlock::at(text, at);
                at += (block.any_of(*b"\"\\") | block.between(0, 0x1f)).trailing_zeros() as usize;
            }
        }
    }
}

fn brackets_end(text: &[u8], mut start: usize) -> Option<usize> {
    let mut depth = 0;
    'blocks: while start < text.len() {
        let mut marks = ByteBlock::at(text, start).any_of(*b"[]{}\"");
        while let Some(at) = take_first(&mut marks) {
            match text[start + at] {
                b'"' => {
                    start = string_end(text, start + at + 1)?;
                    continue 'blocks;
                }
                b'[' | b'{' if depth == DEEPEST => return None,
                b'[' | b'{' => depth += 1,
                _ if depth == 1 => return Some(start + at + 1),
                _ => depth -= 1,
            }
        }
        start += ByteBlock::BYTES;
    }
    None
}

/// About how many numbers a value has, and never fewer.
pub(super) fn digit_runs(value: &[u8]) -> usize {
    let digits = ByteBlock::over(value).map(|(_, block)| block.between(b'0', b'9'));
    digits.map(|digits| (digits & !(digits << 1)).count_ones() as usize).sum()
}

/// The length of the value that `text` starts with.
pub(super) fn value_len(text: &[u8]) -> serde_json::Result<usize> {
    let mut deserializer = serde_json::Deserializer::from_slice(text);
    IgnoredAny::deserialize(&mut deserializer)?;
    Ok(deserializer.into_iter::<IgnoredAny>().byte_offset())
}

/// Whether a value has an object or several boards in it, and so is no cell of a record.
#[inline]
pub(super) fn is_nested(value: &str) -> bool {
    match value.as_bytes() {
        [b'{', ..] => true,
        [b'[', items @ ..] if !items.trim_ascii_start()[0].is_ascii_digit() => {
            (memchr::memchr(b'{', items).is_some()
                || digit_runs(value.as_bytes()) >= 2 * FEWEST_IN_BOARD)
                && is_list_of_records(value.as_bytes())
        }
        _ => false,
    }
}

/// Whether `text` starts a list of records, and not the list of one board's rows or numbers: it
/// has an object, or an item with over half a board's numbers. The list may be unfinished.
pub(super) fn is_list_of_records(text: &[u8]) -> bool {
    let (mut depth, mut is_in_string) = (0, false);
    let (mut in_item, mut bare, mut last) = (0, 0, b' ');
    for &byte in text {
        match byte {
            b'[' if !is_in_string && depth <= DEEPEST => depth += 1,
            _ if depth == 0 || depth > DEEPEST => return false,
            b'"' if last != b'\\' => is_in_string = !is_in_string,
            b'0'..=b'9' if !matches!(last, b'0'..=b'9' | b'.' | b'+' | b'-') => {
                in_item += 1;
                bare += usize::from(depth == 1 && !is_in_string);
                if in_item > MOST_IN_ROW || bare == 2 {
                    return bare < 2;
                }
            }
            b'\n' if is_in_string => return false,
            _ if is_in_string => {}
            b'{' => return true,
            b']' => depth -= 1,
            b',' if depth == 1 => in_item = 0,
            _ => {}
        }
        last = if last == b'\\' { b' ' } else { byte };
    }
    false
}
