//! Where the parts of a `lines` or `judge` board stand, for a stencil to be cut from it.

use std::borrow::Cow;

use super::grammar::Ahead;
use super::line::{self, Line};
use super::notes::StatedAnswer;
use super::stencil::{Hole, Meaning, Sample, Spelling};
use super::{Layout, ReadOptions};
use crate::board::Board;

/// A stencil covers no more lines than this from one board to the next.
const MOST_SAMPLE_LINES: usize = 20;

/// A good board, with the lines between it and the next. In those, only the numbers may change.
pub(super) fn sample_from(
    ahead: Ahead,
    forced: Option<Layout>,
    options: ReadOptions,
) -> Option<Sample> {
    let mut lines: Vec<(usize, Line, Cow<str>)> = Vec::new();
    let mut numbers: Vec<u32> = Vec::new();
    let mut rows: Vec<usize> = Vec::new();
    let mut len = 0;
    loop {
        let (bytes, next) = ahead.rest_of_line(len).filter(|_| lines.len() < MOST_SAMPLE_LINES)?;
        let text = String::from_utf8_lossy(bytes);
        let kind = Line::classify(&text);
        match (kind, numbers.len()) {
            (Line::Row, 32) => break,
            (Line::Row, before) => {
                for word in line::words(&text) {
                    numbers.push(line::whole_number(word)?);
                }
                if !matches!((before, numbers.len() - before), (0, 32) | (_, 8)) {
                    return None;
                }
                rows.push(lines.len());
            }
            (Line::Blank, 1..) => {}
            (Line::Comment | Line::Heading | Line::Bare(_) | Line::Marked(_), 32)
                if !bytes.contains(&0) && line::digit_runs(&text) < 4 => {}
            _ => return None,
        }
        // Offsets in the text must be those in the bytes, and a garbled marker is an error.
        options.text_in(bytes)?;
        lines.push((len, kind, text));
        len = next;
    }
    let layout = if rows.len() == 1 { Layout::Lines } else { Layout::Judge };
    let spacing = rows.get(1).copied().unwrap_or(0);
    let is_even = rows.iter().enumerate().all(|(row, &line)| line == row * spacing);
    if !is_even || forced.is_some_and(|forced| forced != layout) {
        return None;
    }
    let notes = &lines[rows[rows.len() - 1] + 1..];
    let board_len = notes.first().map_or(len, |(start, ..)| *start);
    let mut sample = Sample::new(Board::from_numbers(&numbers).ok()?, board_len, len);
    sample.holes.push((0..board_len, Hole::Numbers(0..32)));
    if notes.len() < spacing && notes.iter().all(|(_, kind, _)| *kind == Line::Blank) {
        sample.shape.unbroken_row_gap = Some(spacing as u64 - 1);
    }
    let mut stated = StatedAnswer::default();
    let is_number = |kind: Line| matches!(kind, Line::Bare(_) | Line::Marked(_));
    let answer_line = notes.iter().rposition(|(_, kind, _)| is_number(*kind));
    for (index, (start, kind, text)) in notes.iter().enumerate() {
        let runs = line::ascii_digit_runs(text.as_bytes());
        if is_number(*kind) {
            stated.add(*kind, text, 0);
        } else if *kind != Line::Blank {
            sample.shape.skipped_lines += 1;
        }
        // With other digits, `33.0` would stop being a number, and `1.5 2` become a row.
        let starts_as_word = text.starts_with(|c: char| c == '#' || c.is_alphabetic());
        if runs.len() > 1 && (is_number(*kind) || !starts_as_word) {
            return None;
        }
        let is_answer = answer_line == Some(index);
        let meaning = Meaning::of(false, is_answer, options.wanted)?;
        // Eight bare digits can be a row that has lost its spaces.
        let most = if matches!(kind, Line::Bare(_)) { 7 } else { 9 };
        for run in runs {
            let place = start + run.start..start + run.end;
            sample.holes.push((place, Hole::FreeText(meaning, Spelling::Digits(most))));
        }
    }
    stated.answer.is_ok().then_some(sample)
}
