//! What a line of text is, and what counts as a number in it.

use std::ops::Range;

use crate::board::BoardError;

/// What may stand before an answer.
const MARKERS: [&str; 10] =
    ["->", "=>", ">>>", "→", "정답", "답", "answer", "ans", "output", "expected"];

/// What may stand between a marker and its answer, besides more markers.
const FILLERS: [&str; 8] = ["- ", ":", "：", "=", ")", "is", "은", "는"];

/// What spreadsheets, NumPy, R and jq write in place of a value that they lack.
const MISSING_VALUES: [&str; 10] =
    ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#ERROR!", "NaN", "NA", "null"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Line {
    Blank,
    Comment,
    Row,
    Bare(u32),
    Marked(u32),
    /// A marker with several numbers behind it.
    Ambiguous,
    /// A negative number, or a marker with a negative or an enormous number behind it.
    Impossible,
    /// Digits too many for a number: a row or a board that has lost its spaces.
    RunTogether,
    /// Numbers that were appended to a UTF-16 file as single bytes.
    Misdecoded,
    Heading,
}

impl Line {
    /// The first rule that fits decides.
    pub fn classify(line: &str) -> Self {
        let line = line.trim_matches(is_padding);
        if line.is_empty() {
            return Self::Blank;
        }
        if holds_only_missing_values(line) {
            return Self::Row;
        }
        if line.starts_with('#') {
            return Self::Comment;
        }
        let starts_with_number = line.starts_with(|c: char| c.is_ascii_digit() || c == '+');
        if starts_with_number && let Some(number) = whole_number(line) {
            return Self::Bare(number);
        }
        let runs = digit_runs(line);
        if runs >= 4
            || (runs >= 2
                && starts_with_number
                && words(line).all(|word| whole_number(word).is_some()))
        {
            return Self::Row;
        }
        let is_digits = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
        if (starts_with_number && words(line).all(is_digits)) || has_run_together_board(line) {
            return Self::RunTogether;
        }
        if line.parse::<i32>().is_ok() {
            return Self::Impossible;
        }
        if is_misdecoded(line) {
            return Self::Misdecoded;
        }
        let Some(rest) = behind_marker(line) else {
            return Self::Heading;
        };
        let digits = rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len());
        match (rest[..digits].parse(), runs) {
            (Err(_), 1) if rest.trim_start_matches('-').starts_with(char::is_numeric) => {
                Self::Impossible
            }
            (Err(_), _) => Self::Heading,
            (Ok(number), 1) => Self::Marked(number),
            (Ok(_), _) => whole_number(rest).map_or(Self::Ambiguous, Self::Marked),
        }
    }
}

/// Such a line stands in a board's place: skipping it would shift every later answer.
pub(super) fn holds_only_missing_values(line: &str) -> bool {
    let is_missing = |word: &str| MISSING_VALUES.iter().any(|mark| mark.eq_ignore_ascii_case(word));
    line.trim_start_matches(is_padding).starts_with(['#', 'N', 'n']) && words(line).all(is_missing)
}

/// Whether half a board's worth of its characters are each two bytes of a row, read as UTF-16.
fn is_misdecoded(line: &str) -> bool {
    let is_of_row = |byte: &u8| byte.is_ascii_digit() || b" ,\t".contains(byte);
    let is_two_bytes = |unit: &u16| unit.to_le_bytes().iter().all(is_of_row);
    line.len() >= 48 && line.encode_utf16().filter(is_two_bytes).count() >= 16
}

fn behind_marker(line: &str) -> Option<&str> {
    let mut rest = strip_any(line, &MARKERS)?;
    while let Some(shorter) = strip_any(rest, &MARKERS).or_else(|| strip_any(rest, &FILLERS)) {
        rest = shorter;
    }
    Some(rest)
}

fn strip_any<'a>(text: &'a str, prefixes: &[&str]) -> Option<&'a str> {
    let first = text.as_bytes().first()?.to_ascii_lowercase();
    prefixes.iter().filter(|prefix| prefix.as_bytes()[0] == first).find_map(|prefix| {
        let (start, rest) = text.split_at_checked(prefix.len())?;
        start.eq_ignore_ascii_case(prefix).then(|| rest.trim_start_matches(is_padding))
    })
}

/// White space, and the invisible characters that web pages and joined files leave behind.
pub(super) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}' | '\u{1a}')
}

#[inline]
pub(super) fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

/// What may stand around and between numbers. A spreadsheet adds all of these.
fn is_padding(c: char) -> bool {
    matches!(c, ',' | ';' | '"' | '\'') || is_space(c)
}

pub(super) fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_padding).filter(|word| !word.is_empty())
}

/// Digits of any script count, so that a row typed in full-width digits is refused, not skipped.
pub(super) fn digit_runs(line: &str) -> usize {
    // Unicode's table is slow, and Korean headings are common.
    let is_digit = |c: char| {
        c.is_ascii_digit() || (!c.is_ascii() && !('가'..='힣').contains(&c) && c.is_numeric())
    };
    line.split(|c| !is_digit(c)).filter(|run| !run.is_empty()).count()
}

/// Where the runs of the digits 0 to 9 stand.
pub(super) fn ascii_digit_runs(text: &[u8]) -> Vec<Range<usize>> {
    let mut runs = Vec::new();
    let mut start = 0;
    for run in text.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            runs.push(start..start + run.len());
        }
        start += run.len();
    }
    runs
}

/// Whether it holds as many digits in a row as a board that has lost its spaces.
pub(super) fn has_run_together_board(line: &str) -> bool {
    line.len() >= 32 && line.split(|c: char| !c.is_ascii_digit()).any(|run| run.len() >= 32)
}

/// Whether a number's digits are those of one row: four fish, each with its direction.
pub(super) fn spells_a_row(number: u32) -> bool {
    fn spells(number: u32, cells: u32) -> bool {
        let before = number / 10;
        let direction = number % 10;
        let fish = |base: u32| {
            (base / 10..=16).contains(&(before % base)) && spells(before / base, cells - 1)
        };
        if cells == 0 {
            number == 0
        } else {
            (1..=8).contains(&direction) && (fish(10) || fish(100))
        }
    }
    spells(number, 4)
}

/// Reads `7`, and also `"7"`, `07`, `7.0`, `7,00` and `7.0e+00`, with any padding.
#[inline]
pub(super) fn whole_number(word: &str) -> Option<u32> {
    if let Ok(number) = word.parse() {
        return Some(number);
    }
    let word = word.trim_matches(is_padding);
    if !word.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    // Before three digits, a comma may be a thousands separator.
    if word.split_once(',').is_some_and(|(_, after)| after.len() == 3) {
        return None;
    }
    let number: f64 = word.replacen(',', ".", 1).parse().ok()?;
    (f64::from(number as u32) == number).then_some(number as u32)
}

/// Whether a line is more than a title: it has half a board's digits, or little else but numbers.
pub(super) fn holds_data(line: &str) -> bool {
    let numbers = words(line).filter_map(whole_number).count();
    digit_runs(line) >= 16 || (numbers >= 4 && words(line).count() <= numbers + 1)
}

pub(super) fn holds_only_numbers(text: &str) -> bool {
    numbers_in_cell(text).is_ok_and(|numbers| !numbers.is_empty())
}

/// The line around a block that was copied from a chat or a README.
pub(super) fn is_fence(line: &str) -> bool {
    line.strip_prefix("```").is_some_and(|rest| rest.trim().chars().all(char::is_alphabetic))
}

/// The delimiter that a line such as Excel's `sep=;` declares.
pub(super) fn declared_delimiter(line: &str) -> Option<u8> {
    match line.trim_matches('"').as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', delimiter, padding @ ..]
            if b",;\t|:^~".contains(delimiter) && padding.iter().all(|byte| byte == delimiter) =>
        {
            Some(*delimiter)
        }
        _ => None,
    }
}

/// The start of a user's text, short enough for a message.
pub(super) fn excerpt(text: &str) -> String {
    const MOST_CHARS: usize = 40;
    let text = trim(text);
    match text.char_indices().nth(MOST_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

pub(super) fn number(word: &str) -> Result<u32, BoardError> {
    whole_number(word).ok_or_else(|| BoardError::not_a_number(word))
}

/// The numbers of a board written in one field or string, perhaps as a list in brackets.
pub(super) fn numbers_in_cell(text: &str) -> Result<Vec<u32>, BoardError> {
    text.split(['[', ']']).flat_map(words).map(number).collect()
}
