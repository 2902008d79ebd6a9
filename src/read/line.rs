//! What a line of text is: a row, an answer, a comment or a heading.

use std::borrow::Cow;
use std::ops::Range;

use super::names::{Named, is_letter};
use super::numbers::{self, FEWEST_IN_BOARD, NumberList, Within, is_ended, is_space, words};

/// What marks an answer without a word.
const ARROWS: [&str; 4] = ["->", "=>", ">>>", "→"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum LineKind {
    #[default]
    Blank,
    /// `""`, which is how a table of one column spells an empty cell.
    EmptyCell,
    Comment,
    Row,
    Bare(u32),
    /// Such as `Answer: 33` and `=> 33`.
    Marked(u32),
    /// Such as `Output 1`: an answer, unless a bare number follows and makes it a heading.
    Numbered(u32),
    /// A label with several numbers behind it.
    Ambiguous,
    /// A negative number, or a label with what is no whole number behind it.
    Impossible,
    /// Digits too many for a number: a row or a board that has lost its spaces.
    RunTogether,
    /// Numbers that were appended to a UTF-16 file as single bytes.
    Misdecoded,
    Heading,
}

#[derive(Default)]
pub(super) struct Line<'a> {
    pub kind: LineKind,
    /// Those that it starts with, behind any label.
    pub numbers: NumberList,
    /// What follows them.
    pub rest: &'a str,
}

impl<'a> Line<'a> {
    #[inline(always)]
    pub fn scan(text: &'a str) -> Self {
        let mut line = Self::default();
        let end = line.begin(text.as_bytes());
        line.finish(text, end);
        line
    }

    /// Takes the plain numbers that it starts with, and says where they end. `unread` may go on past
    /// its end, which spares a short line a copy into a whole block.
    #[inline(always)]
    pub fn begin(&mut self, unread: &[u8]) -> usize {
        numbers::take_short_numbers(unread, Within::Line, &mut |number| self.numbers.push(number))
    }

    /// Reads on from `start`. The first rule that fits decides its kind.
    #[inline(always)]
    pub fn finish(&mut self, text: &'a str, start: usize) {
        let take = |number: u32| self.numbers.push(number);
        let rest = numbers::take_other_numbers(text, start, Within::Line, take);
        self.rest = rest;
        self.kind = match (self.numbers.kept(), rest) {
            ([], "") if text == "\"\"" => LineKind::EmptyCell,
            ([], "") => LineKind::Blank,
            // A Markdown heading may be a label, but `# 33` is commented out.
            ([], _) if rest.starts_with("##") => answer_label(rest).unwrap_or(LineKind::Comment),
            ([], _) if is_ended(rest) => LineKind::Comment,
            (&[number], _) if is_ended(rest) && digit_runs(rest) < 7 => LineKind::Bare(number),
            (&[number, 0], "") if numbers::whole_number(text).is_some() => LineKind::Bare(number),
            ([_, _, ..], _) if is_ended(rest) => LineKind::Row,
            _ => self.kind_with_words(text),
        };
    }

    /// For a line that is more than numbers. A row may have its numbers behind a label.
    fn kind_with_words(&mut self, text: &'a str) -> LineKind {
        let Census { runs, longest_run, words: names } = Census::of(text);
        // A date has a year and a sentence has words, but a damaged row has few of either.
        let is_row = runs >= FEWEST_IN_BOARD
            || (runs >= 4
                && (self.numbers.count >= 2 || (longest_run <= 2 && runs > 3 * names + 1)));
        let is_cell =
            |word: &str| numbers::whole_number(word).is_some() || numbers::starts_missing(word);
        let could_be_cells = self.rest.starts_with(['#', 'N', 'n']);
        let is_digits = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
        if is_row || (could_be_cells && words(text).all(is_cell)) {
            if let Some((label, tail)) = split_label(text)
                && Named::by(label) == Some(Named::Board)
            {
                (self.numbers, self.rest) = NumberList::starting(tail, Within::Cell);
            }
            LineKind::Row
        } else if longest_run >= 32 || (longest_run > 9 && words(text).all(is_digits)) {
            LineKind::RunTogether
        } else if is_misdecoded(text) {
            LineKind::Misdecoded
        } else {
            answer_label(text).unwrap_or(LineKind::Heading)
        }
    }
}

/// The text before the first digit, and the rest.
fn split_label(text: &str) -> Option<(&str, &str)> {
    Some(text.split_at(text.bytes().position(|byte| byte.is_ascii_digit())?))
}

/// What a line states, if the text before its first number marks an answer.
fn answer_label(text: &str) -> Option<LineKind> {
    let (label, tail) = split_label(text)?;
    let is_marked = if label.contains(is_letter) {
        Named::by(label) == Some(Named::Answer)
    } else {
        ARROWS.iter().any(|arrow| label.contains(arrow)) || trim(text).parse::<i32>().is_ok()
    };
    if !is_marked {
        return None;
    }
    let number = numbers::number_at(tail.as_bytes(), 0, b'.').filter(|_| !label.ends_with('-'));
    let Some((number, end)) = number else { return Some(LineKind::Impossible) };
    let after = &tail[end..];
    Some(match digit_runs(&after[..after.find('#').or(after.find("//")).unwrap_or(after.len())]) {
        0 if label.contains([':', '：', '=', '>', '→']) => LineKind::Marked(number),
        0 => LineKind::Numbered(number),
        _ => LineKind::Ambiguous,
    })
}

/// The runs of digits and of letters in a text.
#[derive(Default)]
pub(super) struct Census {
    runs: usize,
    pub longest_run: usize,
    words: usize,
}

impl Census {
    /// Digits of any script count, so that a row typed in full-width digits is refused, not skipped.
    pub fn of(text: &str) -> Self {
        let mut census = Self::default();
        let (mut run, mut was_letter) = (0, false);
        for c in text.chars() {
            let (is_letter, is_digit) = match c.is_ascii() {
                true => (c.is_ascii_alphabetic(), c.is_ascii_digit()),
                false => (is_letter(c), !is_letter(c) && c.is_numeric()),
            };
            run = (run + 1) * usize::from(is_digit);
            census.runs += usize::from(run == 1);
            census.longest_run = census.longest_run.max(run);
            census.words += usize::from(is_letter & !was_letter);
            was_letter = is_letter;
        }
        census
    }
}

pub(super) fn digit_runs(text: &str) -> usize {
    Census::of(text).runs
}

/// Whether a line is more than a title or an answer.
pub(super) fn holds_data(text: &str) -> bool {
    Line::scan(text).kind == LineKind::Row && digit_runs(text) >= 4
}

/// Such a line stands in a board's place: skipping it would shift every later answer.
pub(super) fn holds_only_missing_values(text: &str) -> bool {
    numbers::starts_missing(text) && words(text).all(numbers::starts_missing)
}

/// Whether half a board's worth of its characters are each two bytes of a row, read as UTF-16.
fn is_misdecoded(line: &str) -> bool {
    let is_of_row = |byte: &u8| byte.is_ascii_digit() || b" ,\t".contains(byte);
    let is_two_bytes = |unit: &u16| unit.to_le_bytes().iter().all(is_of_row);
    line.len() >= 48 && line.encode_utf16().filter(is_two_bytes).count() >= 16
}

/// The text, with replacement characters where it is not UTF-8.
#[inline]
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode_without_bom_handling(bytes).0
}

/// As `str::from_utf8`, but twice as fast on lines.
#[inline]
pub(super) fn utf8(bytes: &[u8]) -> Option<&str> {
    if let Cow::Borrowed(text) = decode(bytes) { Some(text) } else { None }
}

#[inline]
pub(super) fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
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
