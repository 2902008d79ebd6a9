//! What a line of text is, and what counts as a number in it.

use crate::board::BoardError;

/// What may stand before an answer.
const MARKERS: [&str; 10] =
    ["->", "=>", ">>>", "→", "정답", "답", "answer", "ans", "output", "expected"];

/// What may stand between a marker and its answer, besides more markers.
const FILLERS: [&str; 8] = ["- ", ":", "：", "=", ")", "is", "은", "는"];

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Line {
    Blank,
    Comment,
    Row,
    Bare(u32),
    Marked(u32),
    /// A marker with several numbers behind it.
    Ambiguous,
    /// A marker with a negative or an enormous number behind it.
    Impossible,
    Heading,
}

impl Line {
    /// The first rule that fits decides.
    pub fn classify(line: &str) -> Self {
        let line = line.trim_matches(is_padding);
        if line.is_empty() {
            return Self::Blank;
        }
        if line.starts_with('#') {
            return Self::Comment;
        }
        if let Some(number) = whole_number(line) {
            return Self::Bare(number);
        }
        let runs = digit_runs(line);
        if runs >= 4 || (runs >= 2 && words(line).all(|word| whole_number(word).is_some())) {
            return Self::Row;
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

fn behind_marker(line: &str) -> Option<&str> {
    let mut rest = strip_any(line, &MARKERS)?;
    while let Some(shorter) = strip_any(rest, &MARKERS).or_else(|| strip_any(rest, &FILLERS)) {
        rest = shorter;
    }
    Some(rest)
}

fn strip_any<'a>(text: &'a str, prefixes: &[&str]) -> Option<&'a str> {
    prefixes.iter().find_map(|prefix| {
        let (start, rest) = text.split_at_checked(prefix.len())?;
        start.eq_ignore_ascii_case(prefix).then(|| rest.trim_start_matches(is_padding))
    })
}

/// White space, and the invisible characters that web pages and joined files leave behind.
pub(super) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}' | '\u{1a}')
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
    line.split(|c: char| !c.is_numeric()).filter(|run| !run.is_empty()).count()
}

/// Reads `7`, and also `"7"`, `07`, `7.0`, `7,00` and `7.0e+00`, with any padding.
pub(crate) fn whole_number(word: &str) -> Option<u32> {
    if let Ok(number) = word.parse() {
        return Some(number);
    }
    let word = Some(word.trim_matches(is_padding))
        .filter(|it| it.starts_with(|c: char| c.is_ascii_digit()))?;
    // Before three digits, a comma may be a thousands separator.
    if word.split_once(',').is_some_and(|(_, after)| after.len() == 3) {
        return None;
    }
    let number: f64 = word.replacen(',', ".", 1).parse().ok()?;
    (f64::from(number as u32) == number).then_some(number as u32)
}

/// A comment where a record could stand. An id or a column's name may start with `#` too.
pub(super) fn is_comment_among_records(line: &str) -> bool {
    line.trim_start_matches(is_space).strip_prefix('#').is_some_and(|rest| {
        !rest.starts_with([',', ';', '\t']) && (rest.starts_with(' ') || digit_runs(rest) < 16)
    })
}

/// The line around a block that was copied from a chat or a README.
pub(super) fn is_fence(line: &[u8]) -> bool {
    line.strip_prefix(b"```")
        .is_some_and(|rest| rest.trim_ascii().iter().all(u8::is_ascii_alphabetic))
}

pub(super) fn number(word: &str) -> Result<u32, BoardError> {
    whole_number(word).ok_or_else(|| BoardError::not_a_number(word))
}

/// The numbers of a board written in one field or string, perhaps as a list in brackets.
pub(super) fn numbers_in_cell(text: &str) -> Result<Vec<u32>, BoardError> {
    text.split(['[', ']']).flat_map(words).map(number).collect()
}
